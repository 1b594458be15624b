"""A table of answers as CSV, each answer beside the sentence that backs it."""

import csv
import io
from collections.abc import Iterable, Sequence

from assistant.papers import flags
from assistant.surveys.table import Cell, Row
from ingest.formats.export import csv_cell

NOT_STATED = "not stated"


def quoted(cell: Cell) -> str:
    return cell.citation.quote + "… (cut off)" * cell.cut_off if cell.citation else ""


def table_csv(rows: Iterable[Row], questions: Sequence[str]) -> str:
    lines = [["Paper", "Authors", "Year", "Link", "Flags", *(c for q in questions for c in (q, f"{q} (quote)"))]]
    for row in rows:
        paper = row.paper
        about = [paper.label, "; ".join(paper.authors), str(paper.year or ""), paper.url or "", ", ".join(flags(paper))]
        lines.append(
            about + [c for cell in row.cells for c in (cell.short_answer or quoted(cell) or NOT_STATED, quoted(cell))]
        )
    text = io.StringIO()
    csv.writer(text).writerows([csv_cell(value) for value in line] for line in lines)
    return text.getvalue()
