"""The same questions put to many papers: a row for each paper, a column for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.answers import Citation
from assistant.errors import InputError
from assistant.evidence.facts import is_stated
from assistant.evidence.short_answers import short_answer
from assistant.evidence.weighing import Option, ranked, weigh
from assistant.library import Library
from assistant.limits import MAX_TABLE_PAPERS, MAX_TABLE_QUESTIONS, checked_text
from assistant.models.cores import usable_cores
from assistant.papers import Paper
from assistant.retrieval import ALL_STAGES, Candidate


@dataclass(frozen=True)
class Cell:
    question: str
    short_answer: str | None = None
    citation: Citation | None = None  # None: not stated. Its source is the row's number
    cut_off: bool = False


@dataclass(frozen=True)
class Row:
    paper: Paper
    cells: tuple[Cell, ...]


def table_rows(library: Library, paper_ids: Sequence[str], questions: Sequence[str]) -> Iterator[Row]:
    """Checks its arguments at once, and works out the rows as they are asked for."""
    for what, count, limit in (
        ("papers", len(paper_ids), MAX_TABLE_PAPERS),
        ("questions", len(questions), MAX_TABLE_QUESTIONS),
    ):
        if not 1 <= count <= limit:
            raise InputError(f"A table takes from 1 to {limit} {what}, and this one has {count}. Choose again.")
    candidates = [Candidate(number, paper) for number, paper in library.require(paper_ids).items()]
    return _rows(library, candidates, [checked_text(question, "question") for question in questions])


def _rows(library: Library, candidates: list[Candidate], questions: list[str]) -> Iterator[Row]:
    for at in range(0, len(candidates), usable_cores()):
        batch = candidates[at : at + usable_cores()]
        columns = [weigh(library, question, question, batch, ALL_STAGES) for question in questions]
        for row, candidate in enumerate(batch, at + 1):
            own = ([option for option in options if option.candidate is candidate] for options in columns)
            yield Row(
                candidate.paper,
                tuple(_cell(library, q, options, row) for q, options in zip(questions, own, strict=True)),
            )


def _cell(library: Library, question: str, options: list[Option], row: int) -> Cell:
    order = ranked(options, "sentence")
    if not is_stated(library, question, order):
        return Cell(question)
    quote = order[0][0].quote
    return Cell(question, short_answer(order, question), Citation(row, *quote.span, quote.text), quote.cut_off)
