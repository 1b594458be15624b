"""Writing the catalog. A paper is never stored without its vectors, or changed without a line in the log."""

import hashlib
import json
import random
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from assistant.library import Library
from assistant.library.catalog import AMONG, decode_paper, read_about
from assistant.papers import Paper, Passage
from assistant.words import fold, name_key

Result = TypeVar("Result")
RecordData = Mapping[str, Any]


def record_digest(data: RecordData) -> bytes:
    return _digest(json.dumps(data, sort_keys=True))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def _identity_keys(identities: Iterable[str]) -> list[int]:
    return [int.from_bytes(_digest(identity)[:8], signed=True) for identity in identities]


class Edit:
    """One write transaction."""

    def __init__(self, db: sqlite3.Connection, embedder: str) -> None:
        self.db, self.embedder = db, embedder
        self._passages: dict[int, dict[bytes, str]] = {}
        self._stamp = random.SystemRandom().getrandbits(62)

    def _column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, values)]

    def begin_import(self, name: str, format_: str) -> int:
        """An import that was interrupted goes on where it stopped."""
        unfinished = self._column("SELECT id FROM imports WHERE name = ? AND NOT finished", name)
        sql = "INSERT INTO imports (name, format, started) VALUES (?, ?, ?) RETURNING id"
        return int((unfinished or self._column(sql, name, format_, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"))[0])

    def finish_import(self, import_id: int) -> int:
        """An import that only repeats an earlier one of the same name is that import."""
        earlier = self._column(
            "SELECT id FROM imports AS earlier WHERE id < ?1 AND name = (SELECT name FROM imports WHERE id = ?1) "
            "AND NOT EXISTS (SELECT record FROM imported WHERE import = ?1 "
            "EXCEPT SELECT record FROM imported WHERE import = earlier.id) ORDER BY id DESC",
            import_id,
        )
        self.db.execute("DELETE FROM imports WHERE id = ? AND ?", (import_id, bool(earlier)))
        self.db.execute("UPDATE imports SET finished = 1 WHERE id = ?", (import_id,))
        return int(earlier[0]) if earlier else import_id

    def imports_of_format(self, format_: str) -> list[int]:
        return self._column("SELECT id FROM imports WHERE format = ?", format_)

    def drop_import(self, import_id: int) -> list[int]:
        """Deletes the records that no other import gave, and returns the papers that lost one."""
        papers = self._column(
            "DELETE FROM records WHERE id IN (SELECT record FROM imported WHERE import = ?1) "
            "AND NOT EXISTS (SELECT 1 FROM imported WHERE record = records.id AND import != ?1) RETURNING paper",
            import_id,
        )
        self.db.execute("DELETE FROM imports WHERE id = ?", (import_id,))
        return sorted(set(papers))

    def find_record(self, digest: bytes) -> int | None:
        return next(iter(self._column("SELECT id FROM records WHERE digest = ?", digest)), None)

    def add_record(self, paper: int, data: RecordData) -> int:
        sql = "INSERT INTO records (digest, paper, data) VALUES (?, ?, ?) RETURNING id"
        return int(self._column(sql, record_digest(data), paper, zlib.compress(json.dumps(data).encode(), 3))[0])

    def link(self, import_id: int, record: int, outcome: str) -> None:
        self.db.execute("INSERT OR IGNORE INTO imported VALUES (?, ?, ?)", (import_id, record, outcome))

    def outcomes_of(self, record: int) -> list[str]:
        return self._column("SELECT outcome FROM imported WHERE record = ?", record)

    def records_of(self, paper: int) -> dict[int, RecordData]:
        rows = self.db.execute("SELECT id, data FROM records WHERE paper = ? ORDER BY id", (paper,))
        return {record: json.loads(zlib.decompress(data)) for record, data in rows}

    def move_records(self, records: Iterable[int], paper: int) -> None:
        self.db.executemany("UPDATE records SET paper = ? WHERE id = ?", [(paper, record) for record in records])

    def all_papers(self) -> list[int]:
        return self._column("SELECT number FROM papers ORDER BY number")

    def paper(self, number: int) -> Paper | None:
        return next(map(decode_paper, self._column("SELECT data FROM papers WHERE number = ?", number)), None)

    def candidates(self, identities: Iterable[str]) -> list[int]:
        """Bounded for each key, as thousands of records may be titled "Editorial"."""
        sql = "SELECT paper FROM identities WHERE key = ? ORDER BY paper DESC LIMIT 50"
        return sorted({number for key in _identity_keys(identities) for number in self._column(sql, key)})

    def new_paper(self, first_record: RecordData, *, split_from: int | None = None) -> int:
        """The id comes from the first record, so a paper that is split off again gets its old id back."""
        digest = record_digest(first_record).hex()
        self.db.execute("DELETE FROM aliases WHERE id = ? AND paper = ?", (digest[:10], split_from))
        taken = "SELECT 1 FROM papers WHERE id = ?1 UNION SELECT 1 FROM aliases WHERE id = ?1"
        id_ = next(digest[:size] for size in range(10, 33) if not self._column(taken, digest[:size]))
        sql = "INSERT INTO papers (id, has_abstract, author_words, data) VALUES (?, 0, '', ?) RETURNING number"
        return int(self._column(sql, id_, json.dumps({"id": id_, "label": "", "abstract": ""}))[0])

    def save_paper(self, number: int, paper: Paper, identities: Iterable[str], passages: Sequence[Passage]) -> None:
        """The stored id stays, whatever `paper.id` says."""
        paper = replace(paper, id=self._column("SELECT id FROM papers WHERE number = ?", number)[0])
        data = {name: value for name, value in vars(paper).items() if value or name in ("label", "abstract")}
        authors = "|".join(f" {fold(author)} " for author in paper.authors)
        self.db.execute(
            "UPDATE papers SET has_abstract = ?, year = ?, author_words = ?, data = ? WHERE number = ?",
            (bool(paper.abstract), paper.year, authors, json.dumps(data, ensure_ascii=False), number),
        )
        names = [name_key(name) for name in paper.names] if paper.abstract else []
        for table, keys in (("identities", _identity_keys(identities)), ("names", names)):
            self.db.execute(f"DELETE FROM {table} WHERE paper = ?", (number,))
            self.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", [(key, number) for key in keys])
        self._replace_passages(number, passages)

    def merge_paper(self, number: int, *, into: int) -> None:
        self.move_records(self.records_of(number), into)
        self.db.execute("UPDATE aliases SET paper = ? WHERE paper = ?", (into, number))
        self.db.execute("INSERT INTO aliases SELECT id, ? FROM papers WHERE number = ?", (into, number))
        self.delete_paper(number)

    def delete_paper(self, number: int) -> None:
        self._replace_passages(number, ())
        self.db.execute("DELETE FROM papers WHERE number = ?", (number,))

    def _replace_passages(self, number: int, passages: Sequence[Passage]) -> None:
        removed = self._column("DELETE FROM passages WHERE paper = ? RETURNING id", number)
        digests = [_digest(f"{self.embedder}\n{passage.text}") for passage in passages]
        self.db.executemany(
            "INSERT INTO passages (paper, start, stop, digest) VALUES (?, ?, ?, ?)",
            [(number, passage.start, passage.end, digest) for passage, digest in zip(passages, digests, strict=True)],
        )
        self._passages[number] = {digest: passage.text for passage, digest in zip(passages, digests, strict=True)}
        if removed or passages:
            self.db.execute("UPDATE about SET embedder = ?1 WHERE embedder IS NOT ?1", (self.embedder,))
            sql = "INSERT INTO changes (stamp, paper, removed_passages) VALUES (?, ?, ?)"
            self.db.execute(sql, (self._stamp, number, " ".join(map(str, removed))))

    def begin_generation(self, embedder: str) -> None:
        """Every paper must then be saved again, since the indexes replay the log from its start."""
        self.embedder = embedder
        self.db.execute("UPDATE about SET generation = generation + 1, embedder = ?", (embedder,))
        self.db.execute("DELETE FROM changes")

    def drop_unused_vectors(self) -> None:
        self.db.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)")

    def missing_vectors(self) -> dict[bytes, str]:
        sql = f"SELECT digest FROM passages WHERE paper IN {AMONG} AND digest NOT IN (SELECT digest FROM vectors)"
        missing = set(self._column(sql, json.dumps(list(self._passages))))
        return {d: text for texts in self._passages.values() for d, text in texts.items() if d in missing}


def edit(
    library: Library, change: Callable[[Edit], Result], on_embedded: Callable[[int, int], None] | None = None
) -> Result:
    """Run `change` in one transaction.

    If it needs vectors that aren't stored, it is rolled back, they are embedded with the catalog unlocked, and it
    runs again. So no writer waits for a model, and the duplicate check always sees what others wrote meanwhile.
    """
    database = library.catalog.database
    while True:
        with database.writing() as db:
            draft = Edit(db, read_about(db).embedder or library.default_embedder)
            result = change(draft)
            missing = list(draft.missing_vectors().items())
            if not missing:
                return result
            db.rollback()
        embedder = library.embedder(draft.embedder)
        for at in range(0, len(missing), embedder.batch):
            digests, texts = zip(*missing[at : at + embedder.batch], strict=True)
            vectors = embedder.vectors(texts).astype("<f2")
            with database.writing() as db:
                db.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(digests, map(bytes, vectors), strict=True)
                )
            if on_embedded:
                on_embedded(at + len(texts), len(missing))
