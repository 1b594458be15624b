import io
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from ingest.formats import read_text
from ingest.formats.fields import split_authors
from tests.formats.reading import FIRST, SECOND, feed_from_bytes, from_text, items_of, only_failure, texts


@pytest.mark.parametrize("first_column", ["Title", "Thing"])
def test_unknown_column_is_asked_for_and_then_read(first_column: str, tmp_path: Path) -> None:
    content = f'{first_column},Gist\nMoss,"{FIRST}"\nSorting,"{SECOND}"\n'.encode()
    assert f"--abstract-column: {first_column}, Gist" in only_failure(feed_from_bytes(tmp_path, content))
    assert 'no column "Nope"' in only_failure(feed_from_bytes(tmp_path, content, abstract_column="Nope"))
    records = items_of(feed_from_bytes(tmp_path, content, abstract_column="gist"))
    assert [record.abstract for record in records] == [FIRST, SECOND]


def test_table_without_a_header_is_refused() -> None:
    assert "no header row" in only_failure(read_text(f"Moss\t{FIRST}\nSorting\t{SECOND}\n", "pasted"))


def test_export_without_abstracts_keeps_its_records_and_says_so() -> None:
    feed = read_text('PMID,Title,Authors,Journal/Book\n12,Moss,"Author A, Writer B.",J Walls\n', "pasted")
    assert [(record.pmid, record.venue, record.abstract) for record in items_of(feed)] == [("12", "J Walls", None)]
    assert "no column of abstracts" in feed.notes()[0]


def test_single_column() -> None:
    assert texts(from_text(f'Abstract\n"{FIRST}"\n"{SECOND}"\n')) == [(None, FIRST), (None, SECOND)]


def test_cells_that_are_long_broken_over_lines_or_hold_bare_quotes() -> None:
    text = f'Title,Abstract,References\n"A","One.\n\nTwo.","{"x" * 200_000}"\n"B","The "best", by far.",""\n'
    assert texts(from_text(text)) == [("A", "One. Two."), ("B", 'The "best", by far.')]


@pytest.mark.parametrize(
    ("written", "pmid"),
    [("31,234,567", "31234567"), ("31234567.0", "31234567"), ("3.1234567E+07", "31234567"), ("3.123E+07", None)],
)
def test_numbers_as_spreadsheets_format_them(written: str, pmid: str | None) -> None:
    (record,) = from_text(f"title;abstract;pmid;date\nA;B;{written};43904\n")
    assert (record.pmid, record.year) == (pmid, 2020)


def test_every_sheet_of_a_workbook(tmp_path: Path) -> None:
    workbook = openpyxl.Workbook()
    workbook.active.append(["Searched today"])
    for name, abstract in [("Moss", FIRST), ("Sorting", SECOND)]:
        sheet = workbook.create_sheet(name)
        for row in (["A notice"], [], [None, "Title", "Abstract", "Date"], [None, name, abstract, date(2020, 3, 1)]):
            sheet.append(row)
    content = io.BytesIO()
    workbook.save(content)
    feed = feed_from_bytes(tmp_path, content.getvalue())
    assert [(r.title, r.abstract, r.year) for r in items_of(feed)] == [("Moss", FIRST, 2020), ("Sorting", SECOND, 2020)]
    assert feed.notes() == ("Sheets with no column of abstracts were left out: Sheet.",)


def test_old_workbook(tmp_path: Path) -> None:
    (record,) = items_of(feed_from_bytes(tmp_path, (Path(__file__).parent / "moss.xls").read_bytes()))
    assert (record.title, record.abstract, record.year, record.pmid) == ("Moss", "Moss grows in shade.", 2020, "123")


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Author, Ann", ("Author, Ann",)),
        ("Author, A.B., Writer, C.", ("Author, A.B.", "Writer, C.")),
        ("Author AB, Writer C", ("Author AB", "Writer C")),
        ("A. Author, B. Writer, and C. Editor", ("A. Author", "B. Writer", "C. Editor")),
        ("Author, A. (1234567890); Writer, B. (1234567891)", ("Author, A.", "Writer, B.")),
        ("['A. Author', \"B. O'Writer\"]", ("A. Author", "B. O'Writer")),
    ],
)
def test_authors_in_one_cell(cell: str, names: tuple[str, ...]) -> None:
    assert split_authors(cell) == names
