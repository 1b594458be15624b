"""The same questions put to many papers: a row for each paper, a column for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.answers import Citation
from assistant.errors import InputError
from assistant.evidence.facts import is_stated
from assistant.evidence.parts import Found, part_of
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
        columns = [_column(library, question, batch) for question in questions]
        for row, candidate in enumerate(batch, at + 1):
            found = (column.get(candidate.number) for column in columns)
            yield Row(candidate.paper, tuple(_cell(q, own, row) for q, own in zip(questions, found, strict=True)))


def _column(library: Library, question: str, batch: list[Candidate]) -> dict[int, Found]:
    column = {c.number: found for c in batch if (found := part_of(c.paper, question))}
    unread = [candidate for candidate in batch if candidate.number not in column]
    options = weigh(library, question, question, unread, ALL_STAGES) if unread else []
    for candidate in unread:
        order = ranked([option for option in options if option.candidate is candidate], "sentence")
        if is_stated(library, question, order) and not _is_an_echo(order[0][0]):
            column[candidate.number] = order[0][0].quote, short_answer(order, question)
    return column


def _is_an_echo(option: Option) -> bool:
    """To "which models?", an opening "Language models are costly" has the word, and nothing about this paper."""
    return all(option.features[name] for name in ("background", "has_thing", "span_echoes"))


def _cell(question: str, found: Found | None, row: int) -> Cell:
    if found is None:
        return Cell(question)
    quote, short = found
    return Cell(question, short, Citation(row, *quote.span, quote.text), quote.cut_off)
