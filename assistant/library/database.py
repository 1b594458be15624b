"""The catalog's file: its format, and connections that threads and processes can share safely."""

import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

from assistant.errors import LibraryError

FORMAT = 1
_APPLICATION = 0x41425354  # "ABST"
_WAIT_FOR_WRITER = 600  # seconds; a rebuild of a large library writes for minutes
_SCHEMA = """
CREATE TABLE about (uuid TEXT NOT NULL, generation INTEGER NOT NULL, embedder TEXT);
CREATE TABLE imports (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, format TEXT NOT NULL,
    started TEXT NOT NULL, finished INTEGER NOT NULL DEFAULT 0);
CREATE TABLE papers (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    has_abstract INTEGER NOT NULL, year INTEGER, author_words TEXT NOT NULL, data TEXT NOT NULL);
CREATE INDEX papers_listed ON papers (has_abstract, number, year, author_words);
CREATE INDEX papers_year ON papers (has_abstract, year);
CREATE TABLE records (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, data BLOB NOT NULL);
CREATE INDEX records_paper ON records (paper);
CREATE TABLE imported (import INTEGER REFERENCES imports ON DELETE CASCADE,
    record INTEGER REFERENCES records ON DELETE CASCADE, outcome TEXT NOT NULL,
    PRIMARY KEY (import, record)) WITHOUT ROWID;
CREATE INDEX imported_record ON imported (record);
CREATE TABLE aliases (id TEXT PRIMARY KEY, paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE) WITHOUT ROWID;
CREATE INDEX aliases_paper ON aliases (paper);
CREATE TABLE identities (key INTEGER, paper INTEGER REFERENCES papers ON DELETE CASCADE,
    PRIMARY KEY (key, paper)) WITHOUT ROWID;
CREATE INDEX identities_paper ON identities (paper);
CREATE TABLE names (key TEXT, paper INTEGER REFERENCES papers ON DELETE CASCADE,
    PRIMARY KEY (key, paper)) WITHOUT ROWID;
CREATE INDEX names_paper ON names (paper);
CREATE TABLE vectors (digest BLOB NOT NULL UNIQUE, vector BLOB NOT NULL);
CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    start INTEGER NOT NULL, stop INTEGER NOT NULL, digest BLOB NOT NULL);
CREATE INDEX passages_paper ON passages (paper);
CREATE TABLE changes (step INTEGER PRIMARY KEY AUTOINCREMENT, stamp INTEGER NOT NULL, paper INTEGER NOT NULL,
    removed_passages TEXT NOT NULL)
"""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: SimpleQueue[sqlite3.Connection] = SimpleQueue()
        with self.reading() as db:
            is_new = self._is_new(db)
        if is_new:
            self._create()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, whatever others write meanwhile."""
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            db.execute(begin)
            yield db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.get_nowait()
            except Empty:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                db = sqlite3.connect(self.path, _WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False)
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = FAST")
        except (OSError, sqlite3.Error) as error:
            raise LibraryError(
                f"The library folder {self.path.parent} can't be opened ({error}). Choose another with --library."
            ) from error
        try:
            yield db
        except sqlite3.DatabaseError as error:
            raise LibraryError(self._explain(error)) from error
        finally:
            self._idle.put(db)

    def _is_new(self, db: sqlite3.Connection) -> bool:
        if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return True
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise LibraryError(f"{self.path} is not a library of abstracts. Choose another folder with --library.")
        if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise LibraryError(
                f"The library in {self.path.parent} was made by a newer version (format {found}; this version reads "
                f"{FORMAT}). Upgrade ask-abstracts, or choose another folder with --library."
            )
        return False

    def _create(self) -> None:
        with self._connection() as db:
            db.execute("PRAGMA page_size = 16384")  # an abstract is about 2 KB, which wastes a third of a 4 KB page
            for patience in reversed(range(50)):
                try:
                    db.execute("PRAGMA journal_mode = WAL")
                    break
                except sqlite3.OperationalError:  # SQLite doesn't wait for this one when two processes start together
                    if not patience:
                        raise
                    time.sleep(0.05)
        with self.writing() as db:
            if self._is_new(db):
                for statement in _SCHEMA.split(";"):
                    db.execute(statement)
                db.execute("INSERT INTO about VALUES (?, 1, NULL)", (uuid.uuid4().hex,))
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {FORMAT}")

    def _explain(self, error: sqlite3.DatabaseError) -> str:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return f"The disk is full or failing ({error}). Free some space and run the command again; nothing is lost."
        if code.startswith("SQLITE_BUSY"):
            return "Another program keeps the library busy. Wait for it to finish, then try again."
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return f"{self.path} can't be written. Check its permissions, or choose another folder with --library."
        return f"{self.path} is damaged ({error}). Restore it from a backup, or choose another folder with --library."
