"""Records from rows under a header, whether they come from delimited text or a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ingest.formats.document import Items
from ingest.formats.fields import Value, match_names, named_record, plain_name, positional_record
from ingest.formats.limits import UnreadableError
from ingest.records import Failure, Record

Row = tuple[str, list[str] | None]  # its place, and its cells unless they can't be told apart

ROWS_TO_JUDGE_BY = 60
_LONGEST_NAME = 80
_PROSE = re.compile(r"(?:\b[a-z]{2,} ){4}")
_TOTALS = re.compile(r"(?:grand |sub)?totals?:?|sum", re.I)
_FORMULA_GUARD = re.compile(r"^'(?='*[=+@-])")


def header_position(rows: Sequence[Sequence[str]], abstract_column: str | None) -> int | None:
    """The row that names the most fields. Dimensions, Embase and people put notices above it."""

    def known_fields(position: int) -> int:
        names = tuple(cell if len(cell) <= _LONGEST_NAME else "" for cell in rows[position])
        fields = match_names(names, abstract_column).keys()
        return len(fields) if fields & {"title", "abstract"} else 0

    best = max(range(len(rows)), key=known_fields, default=None)
    return best if best is not None and known_fields(best) else None


def has_fields_in_rows(rows: Sequence[Sequence[str]]) -> bool:
    """Embase can write one field to a row, its name first."""
    return {"TITLE", "AUTHOR NAMES"} <= {row[0] for row in rows if row}


def read_rows(rows: Iterator[Row], abstract_column: str | None, notes: list[str]) -> Items:
    filled = (row for row in rows if row[1] is None or any(re.search(r"\w", cell) for cell in row[1]))
    opening = list(islice(filled, ROWS_TO_JUDGE_BY))
    cells = [row or [] for _, row in opening]
    if has_fields_in_rows(cells):
        yield from _read_fields_in_rows(chain(opening, filled))
        return
    position = header_position(cells, abstract_column)
    if position is None:
        raise UnreadableError(_no_abstract_column(cells, abstract_column))
    header = [name.strip() for name in cells[position]]
    columns = match_names(tuple(header), abstract_column)
    if "abstract" not in columns:
        if abstract_column or _has_unclaimed_prose(cells[position + 1 :], {*chain(*columns.values())}):
            raise UnreadableError(_no_abstract_column(cells[position:], abstract_column))
        names = ", ".join(filter(None, header[:40]))
        notes.append(
            f"It has no column of abstracts. Export it again with them, or name one with --abstract-column: {names}."
        )
    width = _width(header, cells[position + 1 :])
    if width > len(header) and "abstract" in columns:
        notes.append("Its rows have one cell more than its header, so the columns after the abstract were left out.")
        columns = {field: tuple(at for at in found if at <= columns["abstract"][0]) for field, found in columns.items()}
    for where, row in chain(opening[position + 1 :], filled):
        if row is None:
            yield Failure(where, "A quotation mark is not closed, so its cells can't be told apart. Mend the row.")
        elif any(map(str.strip, row[width:])):
            yield Failure(where, f"It has {len(row)} cells under {len(header)} headings. Put long texts in quotes.")
        elif [*map(plain_name, filter(None, row[:3]))] != [*map(plain_name, filter(None, header[:3]))]:
            item = positional_record([_FORMULA_GUARD.sub("", cell) for cell in row], columns, where)
            if _is_remark(row, item):
                notes.append(f'Left out as a remark, not a record: {where}, "{next(filter(None, row))[:60]}"')
            else:
                yield item


def _is_remark(row: Sequence[str], item: Record | Failure) -> bool:
    """A footer, or a spreadsheet's row of totals."""
    first, *others = filter(None, row)
    if isinstance(item, Failure) and not others:
        return len(first) < 200
    return bool(_TOTALS.fullmatch(first)) and not any(map(str.isalpha, "".join(others)))


def _width(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Some Scopus exports lack one of their last headings. In a narrow table, a stray comma is the likelier cause."""
    wider = sum(len(row) == len(header) + 1 and bool(row[-1].strip()) for row in rows)
    return len(header) + (len(header) > 20 and 2 * wider > len(rows))


def _has_unclaimed_prose(rows: Sequence[Sequence[str]], claimed: set[int]) -> bool:
    cells = (cell for row in rows for position, cell in enumerate(row) if position not in claimed)
    return 2 * sum(len(cell) > 150 and len(_PROSE.findall(cell)) > 2 for cell in cells) >= max(1, len(rows))


def _no_abstract_column(rows: Sequence[Sequence[str]], wanted: str | None) -> str:
    header = max(rows, key=lambda row: sum(map(bool, row)), default=())
    if any(len(name) > _LONGEST_NAME for name in header):
        return 'The table has no header row. Add one that names the columns, such as "title" and "abstract".'
    problem = f'It has no column "{wanted}".' if wanted else "It is not clear which column holds the abstracts."
    return f"{problem} Name one with --abstract-column: {', '.join(filter(None, header[:40]))}."


def _read_fields_in_rows(rows: Iterable[Row]) -> Items:
    values: dict[str, Value] = {}
    start = ""
    for where, row in rows:
        name, *cells = row or [""]
        if name == "TITLE":
            if start:
                yield named_record(values, start)
            values, start = {}, where
        values[name] = list(filter(None, cells))
    yield named_record(values, start)
