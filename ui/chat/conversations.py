"""Saved conversations, in a file of their own. Each keeps its own copy of the papers that it cites."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from assistant.answers import Answer, Citation, Source, Verdict
from assistant.errors import LibraryError, NotFoundError
from assistant.papers import Filter

FORMAT = 1
_APPLICATION = 0x41425343  # "ABSC"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, visitor TEXT NOT NULL, title TEXT NOT NULL,
    scope TEXT NOT NULL, changed REAL NOT NULL, opened REAL NOT NULL);
CREATE INDEX IF NOT EXISTS conversations_visitor ON conversations (visitor);
CREATE TABLE IF NOT EXISTS exchanges (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE, data TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS exchanges_conversation ON exchanges (conversation);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def _new_id() -> str:
    return secrets.token_hex(12)


@dataclass(frozen=True)
class Scope:
    """The papers that questions are put to."""

    filter: Filter = field(default_factory=Filter)
    papers_label: str | None = None  # names `filter.papers`

    def labels(self) -> dict[str, str]:
        """Each condition in force, in words."""
        first, last = self.filter.year_from, self.filter.year_to
        years = f"{first}–{last}" if first and last else f"From {first}" if first else last and f"Up to {last}"
        author = self.filter.author and f"By {self.filter.author}"
        return {k: v for k, v in {"papers": self.papers_label, "years": years, "author": author}.items() if v}


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """A question and its answer, or a user's own sentence and its verdict. Stored as JSON: new fields need defaults."""

    id: str = field(default_factory=_new_id)
    prompt: str
    is_check: bool = False
    scope: tuple[str, ...] = ()  # its labels at the time
    answer: Answer | None = None
    verdict: Verdict | None = None
    error: str | None = None
    complete: bool = False

    @property
    def sources(self) -> tuple[Source, ...]:
        return reply.sources if (reply := self.answer or self.verdict) else ()

    @property
    def claims(self) -> list[tuple[Citation, ...]]:
        """The citations of each statement."""
        if self.answer:
            return [statement.citations for statement in self.answer.statements]
        return [self.verdict.citations] if self.verdict else []


@dataclass
class Conversation:
    id: str = field(default_factory=_new_id)
    scope: Scope = field(default_factory=Scope)
    exchanges: dict[str, Exchange] = field(default_factory=dict)  # by id, oldest first
    running: str | None = None  # the exchange that is being answered


@dataclass(frozen=True)
class Heading:
    id: str
    title: str


class Conversations:
    """Every method takes the visitor, and sees nothing of the others'."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._exchange, self._scope = TypeAdapter(Exchange), TypeAdapter(Scope)
        with self._transaction() as db:
            if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                db.executescript(_SCHEMA)
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise LibraryError(f"{path} does not hold saved chats. Move it away to start without them.")
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise LibraryError(f"The chats in {path} were saved by a newer version. Upgrade ask-abstracts.")

    def headings(self, visitor: str) -> list[Heading]:
        with self._transaction() as db:
            sql = "SELECT id, title FROM conversations WHERE visitor = ? ORDER BY changed DESC"
            return [Heading(*row) for row in db.execute(sql, (visitor,))]

    def latest(self, visitor: str) -> Conversation:
        """The one that was open last, else a new one."""
        with self._transaction() as db:
            sql = "SELECT id FROM conversations WHERE visitor = ? ORDER BY opened DESC LIMIT 1"
            row = db.execute(sql, (visitor,)).fetchone()
        return self.open(visitor, row[0]) if row else Conversation()

    def open(self, visitor: str, id: str) -> Conversation:
        with self._transaction() as db:
            db.execute("UPDATE conversations SET opened = ? WHERE id = ? AND visitor = ?", (time.time(), id, visitor))
            row = db.execute("SELECT scope FROM conversations WHERE id = ? AND visitor = ?", (id, visitor)).fetchone()
            if not row:
                raise NotFoundError("That chat has been deleted. Reload the page to see the ones that are left.")
            rows = db.execute("SELECT id, data FROM exchanges WHERE conversation = ? ORDER BY position", (id,))
            exchanges = {key: self._exchange.validate_json(data) for key, data in rows}
        return Conversation(id, self._scope.validate_json(row[0]), exchanges)

    def add(self, visitor: str, conversation: Conversation, exchange: Exchange) -> None:
        """A conversation is stored with its first exchange, and named after it."""
        with self._transaction() as db:
            db.execute(
                "INSERT INTO conversations VALUES (:id, :visitor, :title, :scope, :now, :now) "
                "ON CONFLICT (id) DO UPDATE SET changed = :now, opened = :now",
                {
                    "id": conversation.id,
                    "visitor": visitor,
                    "title": exchange.prompt[:200],
                    "scope": _json(conversation.scope),
                    "now": time.time(),
                },
            )
            db.execute("INSERT INTO exchanges VALUES (NULL, ?, ?, ?)", (exchange.id, conversation.id, _json(exchange)))

    def update(self, visitor: str, exchange: Exchange) -> None:
        """Does nothing if the conversation was deleted while the answer was being written."""
        with self._transaction() as db:
            own = "SELECT id FROM conversations WHERE visitor = ?"
            sql = f"UPDATE exchanges SET data = ? WHERE id = ? AND conversation IN ({own})"
            db.execute(sql, (_json(exchange), exchange.id, visitor))

    def keep_scope(self, visitor: str, conversation: Conversation) -> None:
        with self._transaction() as db:
            sql = "UPDATE conversations SET scope = ? WHERE id = ? AND visitor = ?"
            db.execute(sql, (_json(conversation.scope), conversation.id, visitor))

    def delete(self, visitor: str, id: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM conversations WHERE id = ? AND visitor = ?", (id, visitor))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")  # a deleted chat leaves no text in the file
                yield db
        except sqlite3.Error as error:
            raise LibraryError(
                f"The saved chats in {self._path} can't be used ({error}). Check the folder's permissions and free "
                "space, or move that file away to start without them."
            ) from error


def _json(value: Exchange | Scope) -> str:
    return json.dumps(asdict(value), ensure_ascii=False)
