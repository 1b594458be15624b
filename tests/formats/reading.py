"""Reads a file's content the way an import does."""

from pathlib import Path

from ingest.cleaning import clean_record
from ingest.formats import read_paths, read_text
from ingest.records import Failure, Feed, Record

FIRST = (
    "We measure how fast moss grows on the north side of stone walls. Growth rose by 50% in the wet season, and the "
    "effect held on granite, slate and brick (p<0.05). Shade mattered more than the kind of stone did. We conclude "
    "that moisture, not mineral content, sets the pace at which moss spreads."
)
SECOND = (
    "Sorting networks waste comparisons on input that is nearly in order. We describe a network that skips them, and "
    "prove that it needs at most half as many on such input. On random input it is as fast as the best known design. "
    "A circuit for 64 values fits on a small chip and draws 2.5 W."
)
THIRD = (
    "Tides in narrow bays are hard to predict from the open sea alone. We fit a simple model to ten years of gauge "
    "readings from three bays. Its error is 4 cm, a third of that of the published tables. The remaining error follows "
    "the wind, which suggests that a forecast could remove it."
)


def items_of(feed: Feed) -> list[Record | Failure]:
    return [clean_record(item) if isinstance(item, Record) else item for item in feed.items]


def from_text(text: str) -> list[Record | Failure]:
    return items_of(read_text(text, "pasted"))


def feed_from_bytes(folder: Path, content: bytes, **options: str) -> Feed:
    path = folder / "export"
    path.write_bytes(content)
    (feed,) = read_paths([path], **options)
    return feed


def texts(items: list[Record | Failure]) -> list[tuple[str | None, str | None] | Failure]:
    return [(item.title, item.abstract) if isinstance(item, Record) else item for item in items]


def only_failure(feed: Feed) -> str:
    (failure,) = feed.items
    assert isinstance(failure, Failure)
    return failure.reason
