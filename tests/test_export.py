import csv
import io
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from assistant.papers import Paper
from ingest.formats import read_paths
from ingest.formats.export import ExportFormat, bibtex_key, csv_cell, export_papers
from ingest.records import Record
from tests.formats.reading import from_text, items_of

FULL = Paper(
    id="p1",
    label="Moss & R_2: 50% of {walls}",
    title="Moss & R_2: 50% of {walls}",
    abstract='It costs $5 or $10 (p<0.05) for "L^p" at ~3 ms; see #1, --fast, A\\B and a lone { brace, 10² times.',
    authors=("Áuthor, A.", "Walls and Moss Group"),
    year=2020,
    venue="J. Walls & Roofs",
    doi="10.1000/a_b",
    arxiv_id="2001.00001",
    pmid="123",
    url="https://example.org/a_b?c=1%20d&e=~f",
    categories=("cs.CL", "Biology, general"),
    retracted=True,
)
BARE = Paper(id="p2", label="A sum", abstract="=1+1 is two.", authors=("Walls and Moss Group",), sample=True)


def described(paper: Paper | Record) -> dict[str, object]:
    return {name: getattr(paper, name) for name in asdict(Record()) if name != "source_id"}


def reimported(papers: list[Paper], format: ExportFormat) -> list[dict[str, object]]:
    return [described(record) for record in from_text("".join(export_papers(papers, format)))]


@pytest.mark.parametrize("format", ExportFormat)
@pytest.mark.parametrize("papers", [[FULL, BARE], [BARE]], ids=["two", "one without a title"])
def test_imports_back_the_same(papers: list[Paper], format: ExportFormat) -> None:
    assert reimported(papers, format) == [described(paper) for paper in papers]


@pytest.mark.parametrize("format", ExportFormat)
def test_real_papers_import_back_the_same(shared_data: Path, format: ExportFormat) -> None:
    files = [shared_data / "exports" / name for name in ("arxiv-1.xml", "pubmed-3.xml", "scopus-2.bib", "lens-1.csv")]
    records = [record for feed in read_paths(files) for record in items_of(feed) if record.abstract]
    papers = [Paper(id=str(number), label="", **described(record)) for number, record in enumerate(records)]
    assert reimported(papers, format) == [described(paper) for paper in papers]


def test_formulas_stay_text() -> None:
    (row,) = csv.DictReader(io.StringIO("".join(export_papers([BARE], ExportFormat.csv))))
    assert row["abstract"] == "'=1+1 is two."
    assert [csv_cell(text) for text in ("@a", "-1", "'=a", "a=b", "'a'")] == ["'@a", "'-1", "''=a", "a=b", "'a'"]


def test_bibtex_keys_are_stable_and_tell_like_papers_apart() -> None:
    assert bibtex_key(FULL) == bibtex_key(replace(FULL, abstract="Longer now.")) == "author2020moss-f64551"
    assert bibtex_key(replace(FULL, id="p3")) != bibtex_key(FULL)
