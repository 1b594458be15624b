"""Saving what a command made."""

from collections.abc import Iterable
from pathlib import Path

from assistant.errors import InputError


def write_file(path: Path, chunks: Iterable[str]) -> None:
    """An existing file is replaced only once the new one is whole."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it.")
    draft = path.with_name(f".{path.name}.part")
    try:
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(chunks)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} can't be written ({error.strerror}). Choose another place.") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {path} can't be made ({error.strerror}). Choose another place.") from error
