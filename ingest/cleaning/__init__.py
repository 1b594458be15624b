"""From a record as its file gave it to text that can be read, searched and quoted."""

import re
from dataclasses import replace

from ingest.cleaning.boilerplate import is_retracted, without_boilerplate
from ingest.cleaning.identifiers import with_clean_identifiers
from ingest.cleaning.text import clean_text
from ingest.cleaning.truncation import is_truncated
from ingest.records import Record

__all__ = ["clean_record", "clean_text", "is_truncated"]

_NO_VALUE = re.compile(
    r"\W*+(?:n/a|nan|null|untitled|no (?:title|author)(?: name)?s?(?: available| listed)?)?\W*", re.I
)


def clean_record(record: Record) -> Record:
    """The same record with one-line readable text, normal identifiers, and None for whatever is only a placeholder."""
    title = _value(record.title)
    abstract = clean_text(record.abstract or "")
    return replace(
        with_clean_identifiers(record),
        title=title,
        abstract=without_boilerplate(abstract),
        authors=tuple(filter(None, map(_value, record.authors))),
        venue=_value(record.venue),
        categories=tuple(dict.fromkeys(filter(None, map(_value, record.categories)))),
        retracted=record.retracted or is_retracted(title or "", abstract),
    )


def _value(raw: str | None) -> str | None:
    text = clean_text(raw or "")
    return None if _NO_VALUE.fullmatch(text) else text
