"""One search, and how far it has got."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ingest.records import Failure, Feed, Record


class ServiceError(Exception):
    """The search can't go on. The message names the cause and the next step, and never holds a key or a URL."""


@dataclass
class Search:
    query: str
    limit: int
    base_url: str
    total: int | None = None  # how many results the service has, once it has said
    delivered: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def wanted(self) -> int:
        return self.limit if self.total is None else min(self.limit, self.total)

    def found(self, total: int, reachable: int | None = None) -> None:
        self.total = total
        if reachable is not None and self.wanted > reachable:
            self.limit = reachable
            self.notes.append(f"The service gives only the first {reachable:,} results. Split the search, say by year.")


def feed_of(search: Search, service: str, results: Iterator[Record | Failure]) -> Feed:
    def items() -> Iterator[Record | Failure]:
        try:
            for item in islice(results, search.limit):
                search.delivered += 1
                yield item
        except ServiceError as error:
            yield Failure(f"after result {search.delivered}" if search.delivered else "the search", str(error))

    def fraction_read() -> float | None:
        return min(1.0, search.delivered / search.wanted) if search.total else None

    def notes() -> tuple[str, ...]:
        if search.total is None:
            return ()
        if search.delivered < search.total:
            return (f"Fetched the first {search.delivered:,} of {search.total:,} results.", *search.notes)
        return (f"Fetched all {search.delivered:,} results." if search.delivered else "The search found nothing.",)

    return Feed(f"{service}: {search.query}", service, items(), fraction_read, notes)
