"""Formats that put a short tag before each value: RIS, MEDLINE, Web of Science, EndNote, RefWorks and Cochrane."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ingest.formats.document import Document, Items
from ingest.formats.fields import Value, named_record, plain_name
from ingest.formats.limits import check_record_size

_Tags = dict[str, list[str]]

_FILLER = re.compile(r"\d+\.|<\d+\.? ?>|Record #?\d+ of \d+|Link to the .*|[-=_*]{3,}", re.I)
_NOTED_FIELD = re.compile(r"(PMID|arXiv|Categories|Model-written sample): ?(.+)", re.I)
_MARKED_DOI = re.compile(r"(\S+) \[doi\]")
_NAME_TAGS = ("AU", "AF", "A1", "A")
_FILE_TAGS = {"FN", "VR", "EF", "ER"}


@dataclass(frozen=True)
class Dialect:
    name: str
    line: re.Pattern[str]  # gives the tag and the value
    opening: str  # the tag that begins a record
    fields: Mapping[str, str]  # for each field its tags, the most trusted first

    def tag_of(self, line: str) -> tuple[str, str] | None:
        found = self.line.match(line)
        return (found[1].upper(), line[found.end() :].strip()) if found else None


_MEDLINE = Dialect(
    "PubMed (MEDLINE)",
    re.compile(r"(?=.{4}[-–—])([A-Z]{2,4}) *[-–—](?: |$)"),
    "PMID",
    {"id": "PMID", "pmid": "PMID", "title": "TI BTI TT", "abstract": "AB OAB", "authors": "FAU AU CN", "year": "DP DEP"}
    | {"venue": "JT TA BTI", "type": "PT"},
)
_RIS = Dialect(
    "RIS",
    re.compile(r"\s*([A-Z][A-Z0-9](?=\s{1,3}[-–—])|[A-Za-z][A-Za-z0-9](?=  -))\s+[-–—](?:\s|$|(?<=  -))"),
    "TY",
    {"id": "ID AN UI", "title": "TI T1 CT BT ST", "abstract": "AB N2", "authors": "AU A1", "year": "PY Y1 DA YR DP"}
    | {"venue": "JF T2 JO JA J2 SO", "doi": "DO DI M3 L3", "url": "UR L2 LK", "pmid": "PM", "type": "M3 PT"},
)
_WEB_OF_SCIENCE = Dialect(
    "Web of Science",
    re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    "PT",
    {"id": "UT", "title": "TI", "abstract": "AB", "authors": "AF AU CA", "year": "PY EA PD", "venue": "SO"}
    | {"doi": "DI", "pmid": "PM", "type": "DT"},
)
_REFWORKS = Dialect(
    "RefWorks",
    _WEB_OF_SCIENCE.line,
    "RT",
    {"id": "ID", "title": "T1", "abstract": "AB", "authors": "A1", "year": "YR FD", "venue": "JF JO T2"}
    | {"doi": "DO", "url": "UL LK"},
)
_ENDNOTE = Dialect(
    "EndNote tagged",
    re.compile(r"%([A-Z0-9@!#$&()*+^<>=?~\[\]])(?:\s|$)"),
    "0",
    {"id": "F M", "title": "T", "abstract": "X", "authors": "A", "year": "D 8", "venue": "J B", "doi": "R"}
    | {"url": "U", "type": "9"},
)
_COCHRANE = Dialect(
    "Cochrane",
    re.compile(r"([A-Z]{2,3}):(?: |$)"),
    "ID",
    {"id": "ID", "title": "TI", "abstract": "AB", "authors": "AU", "year": "YR", "venue": "SO", "doi": "DOI"}
    | {"url": "US", "pmid": "PM", "type": "PT"},
)


def dialect_of(head: str) -> Dialect | None:
    """The dialect whose opening tag comes first among those that also find other fields of theirs."""
    lines = head[:60_000].split("\n")
    ranked = []
    for dialect in (_RIS, _MEDLINE, _WEB_OF_SCIENCE, _REFWORKS, _ENDNOTE, _COCHRANE):
        tags = {found[0]: number for number, line in reversed([*enumerate(lines)]) if (found := dialect.tag_of(line))}
        known = {field for field, names in dialect.fields.items() if tags.keys() & set(names.split())}
        has_text = bool(known & {"title", "abstract"})
        if dialect.opening in tags and has_text:
            ranked.append((tags[dialect.opening], dialect))
        elif dialect is _RIS and has_text and len(known) > 2:  # Ovid writes RIS tags with no TY
            ranked.append((len(lines), dialect))
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def read(document: Document, dialect: Dialect) -> Items:
    for line, tags in _entries(document, dialect):
        values = _values(tags, dialect)
        if values or dialect.opening in tags:  # Ovid leaves stray tags after ER
            yield named_record(values, f"line {line}")


def _entries(document: Document, dialect: Dialect) -> Iterator[tuple[int, _Tags]]:
    """A record ends at ER or, where that is missing, when the next one begins."""
    tags: _Tags = {}
    start, size, tag, after_blank = 0, 0, "", False
    for number, line in enumerate(document.lines(), 1):
        if found := dialect.tag_of(line):
            tag, value = found
            begins_again = tag in tags and (
                tag == dialect.opening or (after_blank and dialect.opening not in tags and tag == next(iter(tags)))
            )
            if begins_again or tag == "ER":
                yield start, tags
                tags, size = {}, 0
            if tag not in _FILE_TAGS:
                start = start if tags else number
                tags.setdefault(tag, []).append(value)
        elif tag in tags and line.strip() and not (after_blank and _FILLER.fullmatch(line.strip())):
            if tag in _NAME_TAGS and dialect is not _MEDLINE:
                tags[tag].append(line.strip())
            else:
                tags[tag][-1] += f" {line.strip()}"
        after_blank = not line.strip()
        check_record_size(size := size + len(line))
    yield start, tags


def _values(tags: _Tags, dialect: Dialect) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for field, names in dialect.fields.items():
        given = [found for name in names.split() if (found := list(filter(None, tags.get(name, ()))))]
        if field == "doi":
            given = [[value] for found in given for value in found if "10." in value]
        if given:
            values[field] = list(dict.fromkeys(given[0])) if field == "abstract" else given[0]
    for value in tags.get("LID", []) + tags.get("AID", []):
        if doi := _MARKED_DOI.fullmatch(value):
            values.setdefault("doi", doi[1])
    for note in tags.get("N1", ()):
        if noted := _NOTED_FIELD.fullmatch(note):
            values.setdefault(plain_name(noted[1]), noted[2])
    if pmid := _pmid(tags):
        values.setdefault("pmid", pmid)
    return values


def _pmid(tags: _Tags) -> str | None:
    """An accession number is a PMID only if the database says so; taken wrongly, it would merge two papers."""
    database = " ".join(value for tag in ("DB", "DP", "W", "~") for value in tags.get(tag, ())).lower()
    if "scopus" in database:
        return next(iter(tags.get("C2", ())), None)
    if re.search(r"pubmed|\bnlm\b|medline", database) and "embase" not in database:
        return next(iter(tags.get("AN") or tags.get("M") or ()), None)
    return None
