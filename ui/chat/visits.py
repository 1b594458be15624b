"""What the server remembers about each open browser tab."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from assistant.surveys.table import Row
from assistant.surveys.topics import Topic
from ui.chat.conversations import Conversation, Conversations

_KEPT = 200  # a tab that is forgotten goes on with its visitor's latest conversation


@dataclass
class Table:
    questions: list[str]
    papers: int
    rows: list[Row] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)  # finished or stopped


@dataclass
class Visit:
    visitor: str
    conversation: Conversation
    answering: threading.Event = field(default_factory=threading.Event)  # set it to cancel the latest answer
    query: str = ""
    offset: int = 0
    selected: dict[str, None] = field(default_factory=dict)  # paper ids, in the order chosen
    table: Table | None = None
    topics: dict[str, Topic] = field(default_factory=dict)  # as last shown, by the key on their buttons

    def stop(self) -> None:
        self.answering.set()
        if self.table:
            self.table.over.set()


class Visits:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations
        self._visits: OrderedDict[tuple[str, str], Visit] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, visitor: str, tab: str) -> Visit:
        with self._lock:
            if (visitor, tab) not in self._visits:
                self._visits[visitor, tab] = Visit(visitor, self._conversations.latest(visitor))
            self._visits.move_to_end((visitor, tab))
            if len(self._visits) > _KEPT:
                self._visits.popitem(last=False)
            return self._visits[visitor, tab]

    def stop(self, visitor: str, tab: str) -> None:
        if visit := self._visits.get((visitor, tab)):
            visit.stop()

    def stop_all(self) -> None:
        with self._lock:
            for visit in self._visits.values():
                visit.stop()
