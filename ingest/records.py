"""What every reader and search service yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    """One entry as its file gave it, markup and all. Stored like this, so a better cleaner can run again.

    Fields may be added, with a default; a stored library names the existing ones, so they never change.
    """

    source_id: str | None = None
    title: str | None = None
    abstract: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    pmid: str | None = None
    url: str | None = None
    categories: tuple[str, ...] = ()
    retracted: bool = False
    sample: bool = False


@dataclass(frozen=True)
class Failure:
    """A record that could not be read."""

    where: str
    reason: str


@dataclass(frozen=True)
class Feed:
    """The records of one file or search, read as they are asked for."""

    name: str
    format: str
    items: Iterator[Record | Failure]
    fraction_read: Callable[[], float | None] = lambda: None
    notes: Callable[[], tuple[str, ...]] = tuple  # asked for after the last item: a guessed encoding, "first N of M"
