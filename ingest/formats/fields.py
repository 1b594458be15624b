"""One vocabulary for the names that columns, JSON keys and BibTeX fields go by, and the Record made from them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from ingest.formats.limits import MAX_ABSTRACT_CHARACTERS
from ingest.records import Failure, Record

Value = str | Sequence[str]

# For each field, its names in lower case without punctuation, the most trusted first.
_NAMES = {
    "source_id": "ut id sourceid paperid key bibtexkey citationkey eid utuniquewosid lensid publicationid centralid "
    "recordid docid articleid corpusid uid accessionnumber an",
    "title": "title articletitle documenttitle itemtitle papertitle primarytitle publicationtitle ti atl displayname "
    "titel titre título titulo titolo 标题 题名 篇名 paper",
    "abstract": "abstract abstractnote abstracttext abstracts paperabstract articleabstract ab notesabstract abs "
    "summary resumen resumo résumé zusammenfassung 摘要 description text content contents body",
    "authors": "authors author authorfullnames authornames authorlist authorstring authorships af au creators creator "
    "contributors firstauthor autor autoren autores auteurs 作者",
    "year": "year publicationyear pubyear yearpublished publishedyear yearofpublication py issued published "
    "publicationdate datepublished dateofpublication publisheddate pubdate date coverdate publishedprint "
    "publishedonline firstpublicationdate earlyaccessdate ea created jahr année año ano 年份 发表时间",
    "venue": "venue journal journaltitle journalname sourcetitle publicationtitle containertitle booktitle journalbook "
    "publicationname publishedsource secondarytitle proceedingstitle so publication conference conferencename "
    "journalref source",
    "doi": "doi itemdoi articledoi di doilink doiurl",
    "arxiv_id": "arxivid arxiv eprint",
    "pmid": "pmid pubmedid medlinepmid pubmed pm",
    "url": "url link articleurl externalurl fulltextlink plink pdflink urls sourceurls ee",
    "categories": "categories category primarycategory primaryclass fieldsofstudy",
    "type": "type documenttype publicationtype publicationtypes pubtype itemtype dt",
    "retracted": "retracted isretracted",
    "sample": "modelwrittensample",
}
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:(?!\d)|(?=[01]\d[0-3]\d(?!\d)))")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,.' ]\d{3})+")
_DECIMAL_NUMBER = re.compile(r"\d\.\d{3,9}E\+?0?\d|\d{4,9}\.0+", re.I)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}")  # a spreadsheet's date, counted from the end of 1899
_RETRACTED_TYPE = re.compile(r"\b(?:retracted|withdrawn)\b", re.I)
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]{0,2}){1,4}|[JS]r\.?|I{2,3}")
_YES = ("true", "yes", "y", "1")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return re.sub(r"^(?:dc|dcterms|prism)[:.]|[\W_]+", "", name.lower())


@lru_cache(maxsize=256)
def match_names(names: tuple[str, ...], abstract_name: str | None = None) -> Mapping[str, tuple[int, ...]]:
    """For each field, the positions of the names that can supply it, the most trusted first."""
    plain = [plain_name(name) for name in names]
    wanted = _NAMES | ({"abstract": plain_name(abstract_name)} if abstract_name else {})
    found = {
        field: tuple(position for alias in aliases.split() for position, name in enumerate(plain) if name == alias)
        for field, aliases in wanted.items()
    }
    if not abstract_name and not any("abstract" in plain[position] for position in found["abstract"]):
        found["abstract"] = _qualified(names, "abstract") or found["abstract"]
    found["title"] = found["title"] or _qualified(names, "title")
    # A vaguer column never stands in for an empty cell: "Publication Title" beside "Title" is the journal's.
    for field in ("title", "abstract"):
        found[field] = found[field][:1]
    found["venue"] = tuple(position for position in found["venue"] if position not in found["title"])
    found["title"] = tuple(position for position in found["title"] if position not in found["abstract"])
    return {field: positions for field, positions in found.items() if positions}


def _qualified(names: Sequence[str], word: str) -> tuple[int, ...]:
    """Names such as "Abstract (English)" or "Study title", but not "Abstract URL" or "Source title"."""
    before = r"(?:full|original|english|study|clean|cleaned|raw|the)[ _:.-]"
    pattern = rf"(?:{before})?{word}(?: ?\(.*\)|[ _.-](?:en|eng|english|raw|clean|of .*))?"
    return tuple(position for position, name in enumerate(names) if re.fullmatch(pattern, name.strip(), re.I))


def named_record(values: Mapping[str, Value], where: str, abstract_name: str | None = None) -> Record | Failure:
    """The record that these named values describe."""
    return positional_record(list(values.values()), match_names(tuple(values), abstract_name), where)


def positional_record(values: Sequence[Value], positions: Mapping[str, Sequence[int]], where: str) -> Record | Failure:
    def candidates(field: str) -> list[Value]:
        found = (values[position] for position in positions.get(field, ()) if position < len(values))
        return [value for value in found if _joined(value)]

    def first(field: str) -> Value:
        return next(iter(candidates(field)), "")

    def text(field: str) -> str | None:
        value = first(field)
        return (value if isinstance(value, str) else value[0]).strip() or None

    authors, categories = first("authors"), first("categories")
    record = Record(
        source_id=text("source_id"),
        title=text("title"),
        abstract=_joined(first("abstract")) or None,
        authors=split_authors(authors) if isinstance(authors, str) else tuple(authors),
        year=_year_in(*map(_joined, candidates("year"))),
        venue=text("venue"),
        doi=text("doi"),
        arxiv_id=text("arxiv_id"),
        pmid=_plain_number(text("pmid") or "") or None,
        url=text("url"),
        categories=_split_categories(categories) if isinstance(categories, str) else tuple(categories),
        retracted=says_retracted(map(_joined, candidates("type"))) or _joined(first("retracted")).lower() in _YES,
        sample=_joined(first("sample")).lower() in _YES,
    )
    return _checked(record, where)


def _checked(record: Record, where: str) -> Record | Failure:
    if not (record.title or record.abstract or record.doi or record.pmid or record.arxiv_id):
        return Failure(where, "It has no title, abstract or identifier. If it has one, see --abstract-column.")
    if max(len(record.abstract or ""), len(record.title or "")) > MAX_ABSTRACT_CHARACTERS:
        reason = (
            f"It is longer than the limit of {MAX_ABSTRACT_CHARACTERS:,} characters. Add abstracts, not full texts."
        )
        return Failure(where, reason)
    return record


def _year_in(*dates: str | None) -> int | None:
    """The year of the first date that has one."""
    for date in filter(None, dates):
        if year := _YEAR.search(number := _plain_number(date)):
            return int(year[1])
        if _DAY_NUMBER.fullmatch(number):
            return (datetime(1899, 12, 30) + timedelta(days=int(number))).year
    return None


def _plain_number(text: str) -> str:
    """Undoes a spreadsheet's number format: 2,019 or 2019.0 or 2.019E+03. A rounded number is left as it is."""
    text = unicodedata.normalize("NFKC", text)
    if _GROUPED_NUMBER.fullmatch(text):
        return re.sub(r"\D", "", text)
    if _DECIMAL_NUMBER.fullmatch(text) and len((number := Decimal(text)).as_tuple().digits) > number.adjusted():
        return str(int(number))
    return text


def says_retracted(types: Iterable[str]) -> bool:
    """A "Retracted Publication" is; a "Retraction of Publication" is only the notice."""
    return any(map(_RETRACTED_TYPE.search, types))


def split_authors(text: str) -> tuple[str, ...]:
    """Names from one cell, whether it reads "Doe, J.; Roe, R.", "Doe J., Roe R." or "J. Doe, R. Roe and P. Poe"."""
    text = re.sub(r" ?\(\d{6,}\)", "", " ".join(text.split()))  # Scopus adds each author's number
    if text.startswith(("['", '["')):  # a list that pandas wrote into a cell
        return tuple(name for _, name in re.findall(r"""(['"])(.+?)\1[,\]]""", text))
    if len(names := re.split(r"(?<!&amp);|[|；]", text)) > 1:
        return tuple(filter(None, map(str.strip, names)))
    return tuple(name for group in re.split(r",? (?:and|&) ", text) for name in _split_at_commas(group))


def _split_at_commas(text: str) -> list[str]:
    parts = list(filter(None, map(str.strip, text.split(","))))
    if len(parts) == 2 and " " not in parts[0]:
        return [", ".join(parts)]
    names: list[str] = []
    for part in parts:
        if names and (_INITIALS.fullmatch(part) or (len(parts) == 2 and " " not in part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _split_categories(text: str) -> tuple[str, ...]:
    are_codes = re.fullmatch(r"(?:[a-z]+[.-][\w.-]+(?: +|$))+", text)  # arXiv's: "cs.CL hep-th"
    return tuple(filter(None, map(str.strip, text.split() if are_codes else text.split(";" if ";" in text else ","))))


def _joined(value: Value) -> str:
    return (value if isinstance(value, str) else " ".join(value)).strip()
