"""What the chain gives back. `dataclasses.asdict` of each is its JSON."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.papers import Paper


class Status(StrEnum):
    ANSWERED = "answered"
    NOT_STATED = "not_stated"  # the paper is here, but its abstract doesn't say
    NOT_FOUND = "not_found"
    ABOUT_LIBRARY = "about_library"  # from the catalog, with no statements


class Support(StrEnum):
    QUOTED = "quoted"
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    REJECTED = "rejected"  # only in a verdict: an answer withholds such a sentence


class Writer(StrEnum):
    QUOTES = "quotes"
    LLM = "llm"


class Layout(StrEnum):
    PROSE = "prose"
    LIST = "list"  # an item for each paper
    COMPARISON = "comparison"  # a column for each paper


@dataclass(frozen=True)
class Citation:
    """`paper.abstract[start:end] == quote`, in code points, for the source with this number."""

    source: int
    start: int
    end: int
    quote: str


@dataclass(frozen=True)
class Statement:
    text: str
    citations: tuple[Citation, ...]
    support: Support
    cut_off: bool = False  # a quote of the broken last sentence of an abstract
    translation: str | None = None  # into the question's language; `text` is what was checked


@dataclass(frozen=True)
class Source:
    number: int
    paper: Paper


@dataclass(frozen=True)
class Withheld:
    """A sentence that the LLM wrote and the check rejected."""

    text: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str
    status: Status
    writer: Writer = Writer.QUOTES
    short_answer: str | None = None
    message: str | None = None  # in the product's own words: a refusal, a count, a fact from the catalog
    layout: Layout = Layout.PROSE
    statements: tuple[Statement, ...] = ()
    sources: tuple[Source, ...] = ()  # the papers cited; on a refusal, the nearest ones
    withheld: tuple[Withheld, ...] = ()
    notes: tuple[str, ...] = ()
    text: str = ""  # all of the above but `sources` and `withheld`, with [n] marks


@dataclass(frozen=True)
class Turn:
    """An earlier question, with its answer's status, text and sources' ids."""

    question: str
    status: str | None = None
    text: str | None = None
    papers: tuple[str, ...] = ()

    @classmethod
    def of(cls, answer: Answer) -> "Turn":
        return cls(answer.question, answer.status, answer.text, tuple(source.paper.id for source in answer.sources))


@dataclass(frozen=True)
class Verdict:
    support: Support
    reason: str
    citations: tuple[Citation, ...] = ()
    sources: tuple[Source, ...] = ()
