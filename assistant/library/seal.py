"""A seal says that an index's files are just as a finished write left them.

Both index engines can crash the process on a damaged file, so a folder with no valid seal is never opened:
it is deleted and built again from the catalog.
"""

import json
import shutil
from pathlib import Path

from assistant.library.catalog import Position

_SEAL = ".seal"


def _fingerprint(folder: Path) -> dict[str, list[int]]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != _SEAL and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): [path.stat().st_size, path.stat().st_mtime_ns] for path in files}


def seal(folder: Path, position: Position) -> None:
    (folder / _SEAL).write_text(json.dumps({"position": position, "files": _fingerprint(folder)}))


def unseal(folder: Path) -> None:
    (folder / _SEAL).unlink(missing_ok=True)


def sealed_position(folder: Path) -> Position | None:
    try:
        stated = json.loads((folder / _SEAL).read_text())
        step, stamp = stated["position"]
        return (step, stamp) if stated["files"] == _fingerprint(folder) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def empty(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)
    folder.mkdir()
