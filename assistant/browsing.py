"""A library a page at a time. No model runs."""

from dataclasses import dataclass

from assistant.library import Library
from assistant.papers import Filter, Paper


@dataclass(frozen=True)
class Page:
    total: int
    papers: tuple[Paper, ...]


def browse(
    library: Library, query: str = "", *, offset: int = 0, limit: int = 25, filter: Filter | None = None
) -> Page:
    """Papers that have every word of the query in their title, abstract or authors, best first; else all, in order."""
    only = filter or Filter()
    if query.strip():
        numbers, allowed = library.keywords.with_all_words(query), library.allowed(only)
        if allowed is not None:
            passing = set(allowed.tolist())
            numbers = [number for number in numbers if number in passing]
    else:
        numbers = library.catalog.select(only)
    return Page(len(numbers), tuple(library.catalog.papers(numbers[offset : offset + limit]).values()))
