"""From the paths that a user names to the files in them: folders, archives and standard input."""

import atexit
import gzip
import io
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from assistant.errors import InputError
from ingest.formats.limits import MAX_ARCHIVE_DEPTH, MAX_ARCHIVE_MEMBERS, UnreadableError, check_unpacked_size

READ_ERRORS = (UnreadableError, OSError, EOFError, zlib.error, zipfile.BadZipFile)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin"}
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True)
class File:
    """Bytes that can be opened more than once: first to tell their format, then to read them."""

    name: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    packed_size: int | None = None  # of the outermost archive that holds it


@dataclass(frozen=True)
class Refusal:
    name: str
    error: Exception


def files_at(path: str | Path) -> list[File]:
    """The file, or the files of the folder. Raises InputError if there is nothing to read."""
    name, location = str(path), Path(path).expanduser()
    try:
        if name == "-":
            files = [_spooled("standard input", sys.stdin.buffer)]
        elif not name or not location.exists():
            raise InputError(f"There is no file or folder at {name}. Check the path.")
        elif location.is_dir():
            inside = (found for found in location.rglob("*") if not _is_hidden(found.relative_to(location)))
            files = [_on_disk(found) for found in sorted(inside) if found.is_file()]
        elif location.is_file():
            files = [_on_disk(location)]
        else:
            with location.open("rb") as pipe:
                files = [_spooled(name, pipe)]
    except OSError as error:
        raise InputError(f"{name} can't be read: {error.strerror}. Check the path and its permissions.") from error
    if not any(file.size for file in files):
        raise InputError(f"{'Standard input' if name == '-' else name} is empty. Give a file that holds abstracts.")
    return files


def unpacked(file: File, depth: int = 0) -> Iterator[File | Refusal]:
    """The file itself or, if it is an archive, the files in it."""
    try:
        members = _members(file)
        if members is not None and depth >= MAX_ARCHIVE_DEPTH:
            raise UnreadableError(
                f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep, the limit. Unpack it first."
            )
    except (*READ_ERRORS, NotImplementedError) as error:
        yield Refusal(file.name, error)
        return
    if members is None:
        yield file
    for member in members or ():
        yield from unpacked(member, depth + 1)


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) or part in ("Thumbs.db", "desktop.ini") for part in path.parts)


def _on_disk(path: Path) -> File:
    return File(str(path), path.stat().st_size, lambda: path.open("rb"))


def _spooled(name: str, pipe: IO[bytes]) -> File:
    spool = tempfile.TemporaryFile()  # noqa: SIM115 - read long after this returns
    atexit.register(spool.close)
    shutil.copyfileobj(pipe, spool)

    @contextmanager
    def rewound() -> Iterator[IO[bytes]]:
        spool.seek(0)
        yield spool

    return File(name, spool.tell(), rewound)


def _members(file: File) -> list[File] | None:
    with file.open() as stream:
        magic = stream.read(4)
        if magic.startswith(b"\x1f\x8b"):
            stream.seek(-4, io.SEEK_END)
            # Only a hint: it wraps at 4 GB and is noise in a cut file, so the reader counts for itself.
            size = int.from_bytes(stream.read(4), "little")
            return [File(file.name, size, partial(_gunzipped, file), file.packed_size or file.size)]
    return _zip_members(file) if magic in (b"PK\x03\x04", b"PK\x05\x06") else None


@contextmanager
def _gunzipped(file: File) -> Iterator[IO[bytes]]:
    with file.open() as stream, gzip.GzipFile(fileobj=stream, mode="rb") as plain:
        yield cast(IO[bytes], plain)


def _zip_members(file: File) -> list[File] | None:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        entries = archive.infolist()
    packed_size = file.packed_size or file.size
    check_unpacked_size(sum(entry.file_size for entry in entries), packed_size)
    if len(entries) > MAX_ARCHIVE_MEMBERS:
        raise UnreadableError(f"It holds more than {MAX_ARCHIVE_MEMBERS:,} files, the limit. Unpack it first.")
    if any(entry.flag_bits & 1 for entry in entries):
        raise UnreadableError("It is protected by a password. Unpack it yourself and add the files.")
    if any(entry.filename in _WORKBOOK_PARTS | _DOCUMENT_PARTS for entry in entries):
        return None
    entries = [entry for entry in entries if not entry.is_dir() and not _is_hidden(PurePath(entry.filename))]
    if not entries:
        raise UnreadableError("The archive holds no files. Give one that holds abstracts.")
    return [
        File(f"{file.name}/{entry.filename}", entry.file_size, partial(_unzipped, file, entry), packed_size)
        for entry in entries
    ]


@contextmanager
def _unzipped(file: File, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with file.open() as stream, zipfile.ZipFile(stream) as archive, archive.open(entry) as member:
        yield member
