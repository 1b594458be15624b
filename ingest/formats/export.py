"""Writes papers in formats that reference managers and spreadsheets open, and that read back the same."""

import csv
import hashlib
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from assistant.papers import Paper

_COLUMNS = ("id", "title", "authors", "year", "venue", "doi", "arxiv_id", "pmid", "url", "categories", "abstract")
_FLAGS = ("retracted", "model_written_sample")
_TEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "$%&#_"}
    | {"\\": r"{\textbackslash}", "^": r"{\textasciicircum}", "~": r"{\textasciitilde}"}
    | {"{": r"{\textbraceleft}", "}": r"{\textbraceright}"}  # BibTeX counts \{ as a brace, and one may be unpaired
)


class ExportFormat(StrEnum):
    bibtex = "bibtex"
    ris = "ris"
    csv = "csv"
    jsonl = "jsonl"


def export_papers(papers: Iterable[Paper], format: ExportFormat) -> Iterator[str]:
    """The file's text, a paper at a time, line ends included."""
    if format == ExportFormat.csv:
        yield _csv_row(_COLUMNS + _FLAGS)
    write = {ExportFormat.bibtex: _bibtex, ExportFormat.ris: _ris, ExportFormat.csv: _csv, ExportFormat.jsonl: _jsonl}
    yield from map(write[format], papers)


def csv_cell(text: str) -> str:
    """Guards text that a spreadsheet would run as a formula. The table reader takes the apostrophe off again."""
    return f"'{text}" if re.match(r"'*[=+@\t\r-]", text) else text


def bibtex_key(paper: Paper) -> str:
    """Such as "author2020sparse-3fa9c1". It depends on this paper alone, not on what else is exported."""
    name = paper.authors[0] if paper.authors else ""
    words = name.partition(",")[0].split() or [""]
    family = words[0] if len(words[-1]) <= 3 and words[-1].isupper() else words[-1]  # "Author AB" or "A. B. Author"
    topic = next((word for word in map(_ascii, paper.label.split()) if len(word) > 3), "paper")
    return f"{_ascii(family)}{paper.year or ''}{topic}-{hashlib.sha256(paper.id.encode()).hexdigest()[:6]}"


def _ascii(word: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", word).lower())


def _fields(paper: Paper) -> dict[str, object]:
    return {name: getattr(paper, name) for name in _COLUMNS} | dict(
        zip(_FLAGS, (paper.retracted, paper.sample), strict=True)
    )


def _jsonl(paper: Paper) -> str:
    return json.dumps(_fields(paper), ensure_ascii=False) + "\n"


def _csv(paper: Paper) -> str:
    return _csv_row([csv_cell(_cell(value)) for value in _fields(paper).values()])


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        is_ambiguous = len(value) == 1 and re.search(r",| and | & ", value[0])  # would be read as several
        return "; ".join(value) + (";" if is_ambiguous else "")
    return "yes" if value is True else str(value or "")


def _csv_row(cells: Sequence[str]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="\n").writerow(cells)
    return row.getvalue()


def _ris(paper: Paper) -> str:
    notes = {
        "PMID": paper.pmid,
        "arXiv": paper.arxiv_id,
        "Categories": _cell(paper.categories),
        "Model-written sample": _cell(paper.sample),
    }
    lines = [
        ("TY", "JOUR"),
        ("ID", paper.id),
        ("TI", paper.title),
        *(("AU", author) for author in paper.authors),
        ("PY", paper.year),
        ("T2", paper.venue),
        ("DO", paper.doi),
        ("UR", paper.url),
        ("M3", "Retracted Publication" if paper.retracted else None),
        *(("N1", f"{label}: {value}") for label, value in notes.items() if value),
        ("AB", paper.abstract),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in lines if value) + "ER  - \n\n"


def _bibtex(paper: Paper) -> str:
    names = (f"{{{_tex(name)}}}" if " and " in name.lower() else _tex(name) for name in paper.authors)
    fields = {
        "title": paper.title and f"{{{_tex(paper.title)}}}",  # the inner braces keep its capitals
        "author": " and ".join(names),
        "year": paper.year,
        "journal": _tex(paper.venue or ""),
        "doi": paper.doi,
        "eprint": paper.arxiv_id,
        "archiveprefix": paper.arxiv_id and "arXiv",
        "pmid": paper.pmid,
        "url": paper.url,
        "categories": _tex(_cell(paper.categories)),
        "retracted": _cell(paper.retracted),
        "model_written_sample": _cell(paper.sample),
        "abstract": _tex(paper.abstract),
    }
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'article' if paper.venue else 'misc'}{{{bibtex_key(paper)},\n{body}}}\n\n"


def _tex(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", text.translate(_TEX_ESCAPES))
