"""Bounds far above any real export, so that a damaged or hostile file can't exhaust memory or the disk."""

MAX_ABSTRACT_CHARACTERS = 100_000
MAX_RECORD_CHARACTERS = 16_000_000  # a physics paper can list thousands of authors, each with affiliations
MAX_NESTING = 100
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 20_000_000_000  # four times the whole arXiv snapshot
MAX_WORKBOOK_BYTES = 1_000_000_000  # a workbook can't be streamed
MAX_PACKING_RATIO = 200  # text packs about four to one
_ALWAYS_UNPACKED_BYTES = 50_000_000


class UnreadableError(Exception):
    """The file, or the rest of it, can't be read. The message names the cause and the next step."""


def check_record_size(characters: int) -> None:
    if characters > MAX_RECORD_CHARACTERS:
        raise UnreadableError(
            f"One record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters. "
            "Check that the file is a complete export of abstracts."
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(f"It is nested more than {MAX_NESTING} levels deep, the limit. Export it again.")


def check_unpacked_size(unpacked: int, packed: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED_BYTES, packed * MAX_PACKING_RATIO))
    if unpacked > limit:
        raise UnreadableError(
            f"It unpacks to more than the limit of {limit:,} bytes for an archive of its size. "
            "If you trust it, unpack it yourself and add the files."
        )
