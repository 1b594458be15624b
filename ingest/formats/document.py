"""What every reader is given."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ingest.formats.limits import check_record_size
from ingest.records import Failure, Record

Items = Iterator[Record | Failure]

_LONGEST_BLOCK = 1_000_000  # a file with one abstract to a line has no blank line at all


@dataclass(frozen=True)
class Document:
    """A file's text, which can be read once."""

    head: str  # a copy of its beginning, to judge the layout by
    chunks: Iterator[str]
    abstract_column: str | None = None
    notes: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        """Without their line feeds. Not `splitlines`, which also breaks at separators inside a JSON string."""
        unfinished = ""
        for chunk in self.chunks:
            *lines, unfinished = (unfinished + chunk).split("\n")
            yield from lines
            check_record_size(len(unfinished))
        if unfinished:
            yield unfinished

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines between blank ones, with the number of its first line."""
        block: list[str] = []
        start = size = 0
        for number, line in enumerate(self.lines(), 1):
            if line.strip():
                start = start if block else number
                block.append(line.strip())
                size += len(line)
            if block and (not line.strip() or size > _LONGEST_BLOCK):
                yield start, block
                block, size = [], 0
        if block:
            yield start, block
