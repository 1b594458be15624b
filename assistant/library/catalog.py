"""Reading the catalog, the library's only truth."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.library.database import Database
from assistant.papers import Filter, Paper
from assistant.words import fold

Position = tuple[int, int]  # a step of the change log, and its random stamp
START: Position = (0, 0)
AMONG = "(SELECT value FROM json_each(?))"
_PAGE = 1000


@dataclass(frozen=True)
class About:
    uuid: str
    generation: int
    embedder: str | None  # set by the first paper


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    format: str
    started: str
    finished: bool
    records: int
    added: int


@dataclass(frozen=True)
class Changes:
    """A stretch of the log. Applying it twice does no harm."""

    position: Position
    papers: list[int]
    removed_passages: list[tuple[int, int]]  # paper, passage


@dataclass(frozen=True)
class PassageVectors:
    passages: NDArray[np.int64]
    papers: NDArray[np.int64]
    matrix: NDArray[np.float32]


def decode_paper(data: str) -> Paper:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(data).items()}
    return Paper(**fields)


def read_about(db: sqlite3.Connection) -> About:
    return About(*db.execute("SELECT uuid, generation, embedder FROM about").fetchone())


class Catalog:
    """A paper has a public `id`, and a `number` that the indexes use."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self.database.reading() as db:
            return db.execute(sql, values).fetchall()

    def about(self) -> About:
        with self.database.reading() as db:
            return read_about(db)

    def count(self, *, has_abstract: bool = True) -> int:
        return int(self._rows("SELECT count(*) FROM papers WHERE has_abstract = ?", has_abstract)[0][0])

    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM papers WHERE has_abstract = 1 LIMIT 1")

    def papers(self, numbers: Iterable[int], *, has_abstract: bool = True) -> dict[int, Paper]:
        """In the order asked for. A number that an index still holds, but the catalog doesn't, is left out."""
        wanted = list(numbers)
        sql = f"SELECT number, data FROM papers WHERE number IN {AMONG} AND +has_abstract = ?"
        found = dict(self._rows(sql, json.dumps(wanted), has_abstract))
        return {number: decode_paper(found[number]) for number in wanted if number in found}

    def stream(self, numbers: list[int], *, has_abstract: bool = True) -> Iterator[Paper]:
        for at in range(0, len(numbers), _PAGE):
            yield from self.papers(numbers[at : at + _PAGE], has_abstract=has_abstract).values()

    def numbers(self, ids: Iterable[str]) -> dict[str, int]:
        """An id that was merged away still finds its paper."""
        sql = (
            f"SELECT id, number FROM papers WHERE id IN {AMONG} UNION SELECT id, paper FROM aliases WHERE id IN {AMONG}"
        )
        wanted = list(ids)
        found = dict(self._rows(sql, *[json.dumps(wanted)] * 2))
        return {id_: found[id_] for id_ in wanted if id_ in found}

    def ids(self, numbers: list[int]) -> dict[int, str]:
        return dict(self._rows(f"SELECT number, id FROM papers WHERE number IN {AMONG}", json.dumps(numbers)))

    def select(self, only: Filter, *, has_abstract: bool = True) -> list[int]:
        """The numbers of the papers that pass the filter, oldest first."""
        author = fold(only.author or "").split()
        conditions: list[tuple[str, object]] = [("has_abstract = ?", has_abstract)]
        conditions += [("year >= ?", only.year_from), ("year <= ?", only.year_to)]
        conditions += [("instr(author_words, ?)", f" {word}") for word in author[:8]]
        if only.papers is not None:
            conditions.append((f"number IN {AMONG}", json.dumps(list(self.numbers(only.papers).values()))))
        given = [(sql, value) for sql, value in conditions if value is not None]
        rows = self._rows(
            f"SELECT number, {'author_words' if author else 'NULL'} FROM papers "
            f"WHERE {' AND '.join(sql for sql, _ in given)} ORDER BY number",
            *(value for _, value in given),
        )
        return [number for number, authors in rows if not author or _has_author(authors, author)]

    def years(self, numbers: list[int] | None = None) -> dict[int, int]:
        """Papers a year."""
        among, values = (f"AND number IN {AMONG}", [json.dumps(numbers)]) if numbers is not None else ("", [])
        sql = f"SELECT year, count(*) FROM papers WHERE has_abstract = 1 AND year IS NOT NULL {among} GROUP BY year"
        return dict(self._rows(sql, *values))

    def named(self, keys: Iterable[str]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for key, number in self._rows(f"SELECT key, paper FROM names WHERE key IN {AMONG}", json.dumps(list(keys))):
            found.setdefault(key, []).append(number)
        return found

    def name_keys(self) -> list[str]:
        return [key for (key,) in self._rows("SELECT DISTINCT key FROM names")]

    def imports(self) -> list[Import]:
        rows = self._rows(
            "SELECT id, name, format, started, finished, count(record), count(nullif(outcome = 'added', 0)) "
            "FROM imports LEFT JOIN imported ON import = id GROUP BY id ORDER BY id"
        )
        return [Import(row[0], row[1], row[2], row[3], bool(row[4]), row[5], row[6]) for row in rows]

    def brought_by(self, import_id: int) -> list[int]:
        """The papers that an import added or updated, and its records without an abstract."""
        sql = "SELECT DISTINCT paper FROM imported JOIN records ON id = record WHERE import = ? AND outcome != ?"
        return sorted(number for (number,) in self._rows(sql, import_id, "duplicates"))

    def vectors(self, papers: list[int]) -> PassageVectors:
        sql = f"SELECT id, paper, vector FROM passages JOIN vectors USING (digest) WHERE paper IN {AMONG}"
        rows = self._rows(sql, json.dumps(papers))
        passages, owners = (np.array([row[column] for row in rows], np.int64) for column in (0, 1))
        flat = np.frombuffer(b"".join(row[2] for row in rows), "<f2").astype(np.float32)
        return PassageVectors(passages, owners, flat.reshape(len(rows), -1 if rows else 0))

    def head(self) -> Position:
        rows = self._rows("SELECT step, stamp FROM changes ORDER BY step DESC LIMIT 1")
        return (rows[0][0], rows[0][1]) if rows else START

    def is_on_log(self, position: Position) -> bool:
        """False for an index of another library, of an older generation, or ahead of a restored backup."""
        return position == START or bool(self._rows("SELECT 1 FROM changes WHERE step = ? AND stamp = ?", *position))

    def changes(self, since: Position, size: int = _PAGE) -> Iterator[Changes]:
        sql = "SELECT step, stamp, paper, removed_passages FROM changes WHERE step > ? ORDER BY step LIMIT ?"
        while rows := self._rows(sql, since[0], size):
            since = (rows[-1][0], rows[-1][1])
            removed = [(row[2], int(passage)) for row in rows for passage in row[3].split()]
            yield Changes(since, list(dict.fromkeys(row[2] for row in rows)), removed)


def _has_author(authors: str, words: list[str]) -> bool:
    """All the words are in one author's name, in any order; a single letter is an initial."""
    wanted = [f" {word}" if len(word) == 1 else f" {word} " for word in words]
    return any(all(word in author for word in wanted) for author in authors.split("|"))
