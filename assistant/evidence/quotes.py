"""What the chain has found, for either writer to put into words."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answers import Layout, Status
from assistant.papers import Paper
from assistant.questions.inquiry import Inquiry
from assistant.sentences import sentence_spans
from assistant.words import fold

MAX_WORDS = 100  # beyond this, an answer is the abstract pasted back


@dataclass(frozen=True)
class Quote:
    """One sentence of an abstract."""

    paper: Paper
    index: int

    @property
    def span(self) -> tuple[int, int]:
        return sentence_spans(self.paper.abstract)[self.index]

    @property
    def text(self) -> str:
        return self.paper.abstract[slice(*self.span)]

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def cut_off(self) -> bool:
        return self.paper.truncated and self.index == len(sentence_spans(self.paper.abstract)) - 1


@dataclass(frozen=True)
class Evidence:
    inquiry: Inquiry
    status: Status
    quotes: tuple[Quote, ...] = ()  # the most direct first
    papers: tuple[Paper, ...] = ()  # sources of an answer that has no quotes
    short_answer: str | None = None
    message: str | None = None
    layout: Layout = Layout.PROSE
    notes: tuple[str, ...] = ()


def quotes_of(paper: Paper) -> list[Quote]:
    """Without the stub of a sentence that was cut off after a few words."""
    every = [Quote(paper, index) for index in range(len(sentence_spans(paper.abstract)))]
    return [quote for quote in every if not (quote.cut_off and quote.index and quote.words < 8)]


def within_budget(quotes: Sequence[Quote], max_words: int = MAX_WORDS) -> tuple[Quote, ...]:
    chosen: list[Quote] = []
    for quote in quotes:
        repeats = any(fold(quote.text) == fold(other.text) for other in chosen)
        if not chosen or (not repeats and sum(other.words for other in chosen) + quote.words <= max_words):
            chosen.append(quote)
    return tuple(chosen)
