"""CSV and its kin: cells between commas, semicolons, tabs or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from ingest.formats.document import Document, Items
from ingest.formats.fields import match_names
from ingest.formats.limits import MAX_RECORD_CHARACTERS
from ingest.formats.tables import ROWS_TO_JUDGE_BY, Row, has_fields_in_rows, header_position, read_rows

_ONE_COLUMN = "\x1f"  # a delimiter that no text holds


def delimiter_of(head: str, abstract_column: str | None) -> str | None:
    """What separates the cells, or None if this is no table. Prose has commas too, but no header or steady width."""
    lines = head.split("\n")
    samples = {mark: _sample(lines, mark) for mark in "\t,;|" if mark in head}
    fits = {mark: _fit(rows, abstract_column) for mark, rows in samples.items()}
    if any(fits.values()):
        return max(fits, key=fits.__getitem__)
    if _is_one_column(lines, abstract_column):
        return _ONE_COLUMN
    return next((mark for mark, rows in samples.items() if _is_steady(rows, mark, head)), None)


def read(document: Document, delimiter: str) -> Items:
    return read_rows(_rows(document.lines(), delimiter), document.abstract_column, document.notes)


def _sample(lines: list[str], delimiter: str) -> list[list[str]]:
    return list(islice((cells for _, cells in _rows(lines, delimiter) if cells and any(cells)), ROWS_TO_JUDGE_BY))


def _fit(rows: list[list[str]], abstract_column: str | None) -> int:
    """How many fields the header names, if the rows under it are as wide as it is."""
    if has_fields_in_rows(rows):
        return len(rows)
    position = header_position(rows, abstract_column)
    if position is None:
        position = header_position(rows, None)  # a table still, though the column asked for is not in it
    if position is None or len(header := rows[position]) < 2:
        return 0
    known, below = len(match_names(tuple(header))), rows[position + 1 :]
    is_steady = 2 * sum(0 <= len(row) - len(header) <= 1 for row in below) > len(below)
    is_wordy = any(len(name.split()) > 4 for name in header)
    is_plain_header = known > 2 or (known == 2 and position == 0 and not is_wordy)
    return known + 1 if is_plain_header or (is_steady and not is_wordy) else 0


def _is_one_column(lines: list[str], abstract_column: str | None) -> bool:
    """A heading such as "Abstract" above prose is no column's name; above cells in quotes, it is."""
    heading, *rest = islice(filter(str.strip, lines), ROWS_TO_JUDGE_BY)
    if len(heading) > 80 or "abstract" not in match_names((heading,), abstract_column):
        return False
    return abstract_column is not None or heading.islower() or any(line.startswith('"') for line in rest)


def _is_steady(rows: list[list[str]], delimiter: str, head: str) -> bool:
    """A table whose columns have unknown names, or none."""
    whole = rows[:-1] if len(rows) > 3 else rows  # the last may be cut off with the sample
    if len(whole) < 2 or len({len(row) for row in whole}) > 1 or sum(map(bool, whole[0])) < 2:
        return False
    has_names = all(len(cell.split()) <= 3 and not cell.startswith(" ") for cell in whole[0])
    return delimiter == "\t" or has_names or bool(re.search(rf'{re.escape(delimiter)}"\w', head))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Parsed strictly, so that one stray quotation mark spoils one line instead of swallowing the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    numbered = enumerate(lines, 1)
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def supply() -> Iterator[str]:
        while entry := put_back.popleft() if put_back else next(numbered, None):
            taken.append(entry)
            yield entry[1] + "\n"

    width = 0
    while True:
        taken.clear()
        try:
            cells: list[str] | None = next(
                csv.reader(supply(), delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            put_back.extendleft(reversed(taken[1:]))
            cells = _with_stray_quotes(taken[0][1], delimiter, width)
        width = len(cells) if cells and len(cells) > 1 else width
        yield f"line {taken[0][0]}", cells


def _with_stray_quotes(line: str, delimiter: str, width: int) -> list[str] | None:
    """Web of Science never quotes a cell and IEEE doesn't double the quotes inside one."""
    mark = re.escape(delimiter)
    quoted_or_bare = re.findall(rf'(?:^|{mark})(?:"(.*?)"(?={mark}(?:"|{mark}|[^ ]|$)|$)|([^{mark}]*))', line)
    readings = [line.split(delimiter), [quoted.replace('""', '"') or bare for quoted, bare in quoted_or_bare]]
    if delimiter != "\t":
        readings = (
            [] if any(bare.startswith('"') and bare.count('"') % 2 for _, bare in quoted_or_bare) else readings[1:]
        )
    return next((cells for cells in readings if len(cells) - (not cells[-1]) <= width <= len(cells)), None)
