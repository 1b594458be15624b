"""DOIs, arXiv ids and PMIDs in the one spelling by which duplicates are found."""

import html
import re
from dataclasses import replace
from urllib.parse import quote, unquote

from ingest.records import Record

_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_DOI_ALONE = re.compile(r"(?:doi: ?|https?://(?:dx\.|www\.)?doi\.org/)?10\.\d{4,9}(?:/|%2F)\S+", re.I)
_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d\d(?:0[1-9]|1[0-2])\d{3})(?:v\d+)?"
_ARXIV = re.compile(
    rf"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/|oai:arxiv\.org:|10\.48550/arxiv\.|arxiv: ?|abs/)?"
    rf"{_ARXIV_ID}(?:\.pdf)?/?(?: ?\[[\w.-]+\])?",
    re.I,
)
_PUBMED = r"(?:pmid:? ?|medline:|https?://(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)"
_PMID = re.compile(rf"{_PUBMED}?0*([1-9]\d{{0,8}})/?", re.I)
_MARKED_PMID = re.compile(rf"{_PUBMED}([1-9]\d{{0,8}})/?", re.I)
_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+", re.I)
_TEX_ESCAPE = re.compile(r"\\(?=[_&%#~])|[{}]")


def with_clean_identifiers(record: Record) -> Record:
    """Identifiers come from their own fields, the link or the id. Those in an abstract belong to other papers."""
    source_id = _printable(record.source_id)
    address = _WEB_ADDRESS.match(_TEX_ESCAPE.sub("", _printable(record.url)))
    url = address[0].rstrip(";,") if address else ""
    doi = _doi(_printable(record.doi)) or next((_doi(x) for x in (url, source_id) if _DOI_ALONE.fullmatch(x)), None)
    arxiv_id = _first(_ARXIV, _printable(record.arxiv_id), doi or "", url, source_id)
    pmid = _first(_PMID, _printable(record.pmid)) or _first(_MARKED_PMID, url, source_id)
    return replace(
        record,
        source_id=source_id or None,
        doi=doi,
        arxiv_id=arxiv_id,
        pmid=pmid,
        url=url or _address(doi, arxiv_id, pmid),
    )


def _printable(text: str | None) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split()))) if text else ""


def _first(pattern: re.Pattern[str], *texts: str) -> str | None:
    return next((found[1] for text in texts if (found := pattern.fullmatch(text))), None)


def _doi(text: str) -> str | None:
    found = _DOI.search(_TEX_ESCAPE.sub("", unquote(html.unescape(text) if ";" in text else text)))
    if found is None:
        return None
    doi = found[0].lower().rstrip(".,;\"'")
    return doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi


def _address(doi: str | None, arxiv_id: str | None, pmid: str | None) -> str | None:
    if doi:
        return f"https://doi.org/{quote(doi, safe='/:;')}"
    if arxiv_id:
        return f"https://arxiv.org/abs/{arxiv_id}"
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else None
