"""How the page works: a button or form names an action, and the action answers with new HTML for some regions."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeVar

from assistant.errors import InputError
from ui.chat.visits import Visit

Choice = TypeVar("Choice", bound=StrEnum)


class Region(StrEnum):
    HISTORY = auto()
    THREAD = auto()
    SCOPE = auto()
    SOURCE = auto()
    IMPORT = auto()
    PAPERS = auto()
    TABLE_PAPERS = auto()
    TABLE = auto()
    TOPICS = auto()


class Effect(StrEnum):
    """What an action can ask of the browser besides showing HTML."""

    SHOW_TAB = auto()
    DOWNLOAD = auto()
    RESTORE_DRAFT = auto()  # put a question that could not be asked back in the box


@dataclass(frozen=True)
class Form:
    """What the browser sent with an action. None of it is trusted."""

    sent: Mapping[str, object]

    def text(self, name: str) -> str:
        return _text(self.sent.get(name))

    def texts(self, name: str) -> list[str]:
        values = self.sent.get(name)
        return [_text(value) for value in values] if isinstance(values, list) else []

    def number(self, name: str) -> int | None:
        if not (text := self.text(name)):
            return None
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise InputError(f"“{text[:20]}” is not a whole number. Type digits only.")
        return int(text)

    def choice(self, name: str, choices: type[Choice]) -> Choice:
        try:
            return choices(self.text(name))
        except ValueError:
            raise InputError(f"Choose one of {', '.join(choices)}.") from None


def _text(value: object) -> str:
    """JavaScript strings may hold half a surrogate pair, which can't be stored or sent."""
    return value.encode("utf-8", "replace").decode().strip() if isinstance(value, str) else ""


Update = dict[Region | Effect, str]
Action = Callable[[Visit, Form], Update | Iterator[Update]]
