"""What a library holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    """One paper, merged from all the records that describe it. Every offset refers to `abstract`."""

    id: str
    label: str
    abstract: str
    title: str | None = None
    source_ids: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    pmid: str | None = None
    url: str | None = None
    categories: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # what the paper calls the thing that it introduces
    truncated: bool = False
    retracted: bool = False
    sample: bool = False  # a model-written summary from the built-in sample, not the authors' words


@dataclass(frozen=True)
class Passage:
    """A run of whole sentences that fits the embedder's window."""

    start: int
    end: int
    text: str  # as embedded: the title, then abstract[start:end]


@dataclass(frozen=True)
class Filter:
    """Narrows a question or search to the papers that meet every condition given."""

    year_from: int | None = None
    year_to: int | None = None
    author: str | None = None
    papers: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Hit:
    paper: Paper
    score: float


def quoted_label(paper: Paper) -> str:
    """To stand inside a sentence of ours."""
    return paper.label if paper.label in paper.names else f"“{paper.label.rstrip('.')}”"


def flags(paper: Paper) -> list[str]:
    """Warnings that go with a paper wherever it is shown."""
    marks = {"retracted": paper.retracted, "cut off": paper.truncated, "model-written sample": paper.sample}
    return [name for name, applies in marks.items() if applies]
