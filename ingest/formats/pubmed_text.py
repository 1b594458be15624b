"""PubMed's "Abstract (text)": unlabelled paragraphs in a fixed order, from the citation down to the PMID."""

import re

from ingest.formats.document import Document, Items
from ingest.formats.fields import Value, named_record
from ingest.records import Failure, Record

_NUMBER = re.compile(r"\d+[.:] ")
_CITATION = re.compile(r"(?:\d+[.:] )?(?P<venue>.{2,150}?)\. (?P<year>(?:19|20)\d\d)(?:[;:.]| [A-Z][a-z]{2})")
_IDENTIFIERS = re.compile(r"(?:DOI|PMCID|PMID): ")
_PMID = re.compile(r"^PMID: (\d+)", re.M)
_DOI = re.compile(r"\bdoi: (10\.\S+)", re.I)
_REMARK = re.compile(
    r"\[Article in |Author information:|Collaborators:|Contributors:|©|Copyright\b|Conflict of interest statement:"
    r"|Plain Language Summary:|In: |RETRACTED ARTICLE$"
)
_LINKED_ARTICLE = re.compile(r"[A-Z][\w ]{4,40} (?:in|on|of|for|from)$")  # "Comment in", "Erratum for", on a line alone
_FOOTNOTE_MARKS = re.compile(r"\((?:\d+|#)\)")


def is_pubmed_text(head: str) -> bool:
    openings = (" ".join(block.split()) for block in re.split(r"\n\s*\n", head, maxsplit=6)[:6])
    return bool(_PMID.search(head)) and any(len(text) < 400 and _CITATION.match(text) for text in openings)


def read(document: Document) -> Items:
    blocks: list[list[str]] = []
    start = 0
    for number, lines in document.blocks():
        text = " ".join(lines)
        if _NUMBER.match(text) and len(text) < 400 and _CITATION.match(text) and not _LINKED_ARTICLE.match(lines[0]):
            if len(blocks) > 2:  # the record before lost its last lines
                yield _record(blocks, start)
            blocks = []
        if blocks or _NUMBER.match(text) or (len(text) < 400 and _CITATION.match(text) and not _REMARK.match(text)):
            start = start if blocks else number
            blocks.append(lines)
        if blocks and _PMID.search("\n".join(lines)):
            yield _record(blocks, start)
            blocks = []
    if blocks:
        yield _record(blocks, start)


def _record(blocks: list[list[str]], line: int) -> Record | Failure:
    identifiers = "\n".join(line for lines in blocks if _IDENTIFIERS.match(lines[0]) for line in lines)
    texts = [
        " ".join(lines)
        for lines in blocks
        if not (_REMARK.match(lines[0]) or _IDENTIFIERS.match(lines[0]) or _LINKED_ARTICLE.match(lines[0]))
    ]
    values: dict[str, Value] = {}
    if doi := _DOI.search(f"{identifiers} {texts[0] if texts else ''}"):
        values["doi"] = doi[1]
    if pmid := _PMID.search(identifiers):
        values["id"] = values["pmid"] = pmid[1]
    if texts and (citation := _CITATION.match(texts[0])):
        values |= citation.groupdict()
        del texts[0]
    elif texts:  # a book's chapter begins with its title
        texts[0] = _NUMBER.sub("", texts[0], count=1)
    title, authors, *abstract = [*texts, "", ""]
    values |= {"title": title, "abstract": abstract}
    if authors != "[No authors listed]":
        values["authors"] = list(filter(None, re.split(r"[,;] ", _FOOTNOTE_MARKS.sub("", authors).rstrip("."))))
    if any(lines[0] in ("Retraction in", "RETRACTED ARTICLE") for lines in blocks):
        values["retracted"] = "yes"
    return named_record(values, f"line {line}")
