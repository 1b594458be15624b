"""Joins a file to the reader for its format, and turns whatever stops that reader into a Failure."""

from collections.abc import Iterator
from dataclasses import dataclass

from ingest.formats import workbooks
from ingest.formats.decoding import choose_encoding, decode
from ingest.formats.detection import EXPORT_INSTEAD, detect, is_workbook, refuse_other_kinds
from ingest.formats.document import Document, Items
from ingest.formats.files import READ_ERRORS, File
from ingest.formats.limits import UnreadableError, check_unpacked_size
from ingest.records import Failure, Feed

_BLOCK_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 19
_WHOLE_FILE = "the whole file"


@dataclass
class _Progress:
    file: File
    bytes_read: int = 0

    def blocks(self) -> Iterator[bytes]:
        with self.file.open() as stream:
            while block := stream.read(_BLOCK_BYTES):
                self.bytes_read += len(block)
                if self.file.packed_size is not None:
                    check_unpacked_size(self.bytes_read, self.file.packed_size)
                yield block

    def fraction(self) -> float | None:
        return self.bytes_read / self.file.size if self.bytes_read <= self.file.size > 0 else None


def feed_of(file: File, encoding: str | None, abstract_column: str | None) -> Feed:
    notes: list[str] = []
    progress = _Progress(file)
    try:
        sample = _sample(file)
        refuse_other_kinds(sample)
        if is_workbook(sample):
            rows = workbooks.read(file, abstract_column, notes)
            return Feed(file.name, "Excel", _guarded(rows), notes=lambda: tuple(notes))
        encoding = encoding or choose_encoding(sample, notes)
        head = "".join(decode([sample], encoding, []))
        format = detect(head, abstract_column)
    except READ_ERRORS as error:
        return refused(file.name, error)
    items = format.read(Document(head, decode(progress.blocks(), encoding, notes), abstract_column, notes))
    return Feed(file.name, format.name, _guarded(items), progress.fraction, lambda: tuple(notes))


def refused(name: str, error: Exception) -> Feed:
    return Feed(name, "unknown", iter([Failure(_WHOLE_FILE, _reason(error))]))


def _sample(file: File) -> bytes:
    sample = b""
    try:
        for block in _Progress(file).blocks():
            sample += block
            if len(sample) >= _SAMPLE_BYTES:
                break
    except READ_ERRORS:
        if not sample:  # otherwise the reader meets the damage in its turn, after the records before it
            raise
    return sample


def _guarded(items: Items) -> Items:
    count = 0
    try:
        for item in items:
            count += 1
            yield item
    except READ_ERRORS as error:
        yield Failure(f"after record {count}" if count else _WHOLE_FILE, _reason(error))
    else:
        if not count:
            yield Failure(_WHOLE_FILE, f"No records were found in it. {EXPORT_INSTEAD}")


def _reason(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"It can't be read: {error.strerror}. Check the file and its permissions."
    return f"The archive is damaged or cut short ({error}). Download or pack it again."
