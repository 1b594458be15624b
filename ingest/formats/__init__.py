"""Reads whatever a literature search exports, as one Feed of records for each file."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from assistant.errors import InputError
from ingest.formats.feeds import feed_of, refused
from ingest.formats.files import File, files_at, unpacked
from ingest.records import Feed

__all__ = ["read_paths", "read_text"]


def read_paths(
    paths: Sequence[str | Path], *, encoding: str | None = None, abstract_column: str | None = None
) -> Iterator[Feed]:
    """A Feed for each file, be it named, in a folder or archive, or on standard input ("-").

    A missing or empty path raises InputError at once. A file that can't be read gives a Feed with one Failure.
    """
    if encoding is not None:
        _check_encoding(encoding)
    files = [file for path in paths for file in files_at(path)]
    return (
        feed_of(member, encoding, abstract_column) if isinstance(member, File) else refused(member.name, member.error)
        for file in files
        for member in unpacked(file)
    )


def read_text(text: str, name: str) -> Feed:
    """The records in pasted text, in any of the text formats."""
    if not text.strip():
        raise InputError("There is no text to add. Paste one or more abstracts.")
    content = text.encode("utf-8", "replace")
    return feed_of(File(name, len(content), lambda: io.BytesIO(content)), "utf-8", None)


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError:
        raise InputError(f"The encoding {encoding} is unknown. Try utf-8, utf-16, cp1252 or gb18030.") from None
