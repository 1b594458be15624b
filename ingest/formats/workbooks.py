"""Excel workbooks, old and new. Every sheet that has a table of papers is read."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator

from ingest.formats.document import Items
from ingest.formats.files import File
from ingest.formats.limits import MAX_WORKBOOK_BYTES, UnreadableError
from ingest.formats.tables import Row, read_rows

_Sheets = Iterator[tuple[str, Iterable[Iterable[object]]]]

_LAST_ROW = 1_048_576
_SAVE_AS = "Save a table as .xlsx or CSV, or a document as plain text, and add that."


def read(file: File, abstract_column: str | None, notes: list[str]) -> Items:
    with file.open() as stream:
        content = stream.read(MAX_WORKBOOK_BYTES + 1)
    passed_over: dict[str, UnreadableError] = {}
    has_records = False
    for name, rows in _sheets(content):
        count = 0
        try:
            for item in read_rows(_text_rows(name, rows), abstract_column, notes):
                count, has_records = count + 1, True
                yield item
        except UnreadableError as error:
            if count:
                raise
            passed_over[name] = error
    if passed_over and not has_records:
        raise next(iter(passed_over.values()))
    if passed_over:
        notes.append(f"Sheets with no column of abstracts were left out: {', '.join(passed_over)}.")


def _sheets(content: bytes) -> _Sheets:
    is_zip = content.startswith(b"PK")
    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) if is_zip else len(content)
    if max(size, len(content)) > MAX_WORKBOOK_BYTES:
        raise UnreadableError(f"The workbook is larger than the limit of {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    try:
        yield from _new_sheets(content) if is_zip else _old_sheets(content)
    except Exception as error:  # the libraries raise whatever their parsers happen to meet
        raise UnreadableError(f"It is an office file, but no Excel workbook that can be opened. {_SAVE_AS}") from error


def _new_sheets(content: bytes) -> _Sheets:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not used
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some exporters state a size of one cell
        yield sheet.title, sheet.iter_rows(values_only=True)


def _old_sheets(content: bytes) -> _Sheets:
    import xlrd

    workbook = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())

    def value(cell: xlrd.sheet.Cell) -> object:
        return xlrd.xldate_as_datetime(cell.value, workbook.datemode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value

    for sheet in workbook.sheets():
        yield sheet.name, (map(value, row) for row in sheet.get_rows())


def _text_rows(sheet: str, rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    try:
        for number, row in zip(range(1, _LAST_ROW + 1), rows, strict=False):
            yield f"sheet {sheet}, row {number}", [_text(cell) for cell in row]
    except Exception as error:  # as above
        raise UnreadableError(f"The sheet {sheet} is damaged. {_SAVE_AS}") from error


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).replace("_x000D_", " ")
