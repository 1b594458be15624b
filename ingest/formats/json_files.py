"""JSON Lines, and JSON documents of any size: an array of records, one record, or a service's page of them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ingest.formats.document import Document, Items
from ingest.formats.fields import match_names, plain_name
from ingest.formats.json_records import json_record
from ingest.formats.limits import MAX_NESTING, UnreadableError, check_nesting, check_record_size
from ingest.records import Failure

# The keys under which services and people put their list of records.
_LISTS = re.compile(
    r"data|results?|resultlist|message|items|papers|records|articles|works|entries|entry|hits?|docs|documents"
    r"|publications|abstracts|response|collection|searchresults|rows|corpus"
)
_LINE_END = re.compile("\n")
_REMARKS = ("#", "//", "/*", "```")
_NOT_SPACE = re.compile(r"[^\s,]")  # commas are skipped too, so that one too many or too few does no harm


def read_lines(document: Document) -> Items:
    for number, line in enumerate(document.lines(), 1):
        line, where = line.strip().rstrip(","), f"line {number}"
        if not line or line.startswith(_REMARKS):
            continue
        try:
            value = json.loads(line[:-1].rstrip(", ") + "}" if line.endswith("}") else line, strict=False)
        except RecursionError:
            yield Failure(where, f"It is nested more than {MAX_NESTING} levels deep, the limit.")
        except ValueError as error:
            yield Failure(where, f"It is not valid JSON ({getattr(error, 'msg', error)}). Mend or remove the line.")
        else:
            yield from (json_record(item, where, document.abstract_column) for item in _records_in(value, 0))


def read_document(document: Document) -> Items:
    for number, item in enumerate(_Stream(document.chunks).items(), 1):
        yield json_record(item, f"record {number}", document.abstract_column)


def _records_in(value: Any, depth: int) -> Iterator[Any]:
    check_nesting(depth)
    if isinstance(value, list):
        yield from value
        return
    if isinstance(value, dict) and not _is_record(value):
        inner = [
            part for key, part in value.items() if isinstance(part, dict | list) and _LISTS.fullmatch(plain_name(key))
        ]
        for part in inner:
            yield from _records_in(part, depth + 1)
        unwrapped = [] if inner else _unwrapped(value)
        yield from unwrapped
        if inner or unwrapped:
            return
    yield value


def _is_record(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    keys = tuple(key for key, part in value.items() if not _is_table_column(part))
    return bool(match_names(keys).keys() & {"title", "abstract", "doi"})


def _is_table_column(value: Any) -> bool:
    return isinstance(value, dict) and "0" in value


def _unwrapped(value: dict[str, Any]) -> list[Any]:
    """Records keyed by their ids, listed under a key of the user's choice, or saved by pandas column by column."""
    if value and all(map(_is_table_column, value.values())):
        return [{name: column.get(row) for name, column in value.items()} for row in next(iter(value.values()))]
    if (
        len(value) > 1
        and all(isinstance(part, dict) for part in value.values())
        and any(map(_is_record, value.values()))
    ):
        return [{"id": key} | part for key, part in value.items()]
    if len(value) == 1 and _is_record(only := next(iter(value.values()))):
        return [only]
    return next((part for part in value.values() if isinstance(part, list) and any(map(_is_record, part[:5]))), [])


class _Stream:
    """Walks the outer arrays and objects by hand and decodes one record at a time, so memory stays flat."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self.chunks, self.buffer, self.position, self.lines_dropped = chunks, "", 0, 0
        self.decoder = json.JSONDecoder(strict=False)

    def items(self) -> Iterator[Any]:
        while self.peek():
            yield from self.container(0)

    def container(self, depth: int) -> Iterator[Any]:
        check_nesting(depth)
        opening = self.peek()
        if opening not in ("[", "{"):
            raise self.broken("Expecting a list or an object", self.position)
        self.position += 1
        if opening == "[":
            while self.peek() != "]":
                yield from _records_in(self.value(), depth + 1)
        else:
            yield from self.members(depth)
        self.position += 1

    def members(self, depth: int) -> Iterator[Any]:
        rest: dict[str, Any] = {}
        holds_list = False
        while self.peek() != "}":
            key = str(self.value())
            if self.peek() != ":":
                raise self.broken("Expecting ':'", self.position)
            self.position += 1
            if (
                self.peek() in ("[", "{")
                and _LISTS.fullmatch(plain_name(key))
                and not {"abstract", "DOI"} & rest.keys()
            ):
                holds_list = True
                yield from self.container(depth + 1)
            else:
                rest[key] = self.value()
        if not holds_list:
            yield from _records_in(rest, depth)

    def peek(self) -> str:
        """The next character that counts, past lines of comment and Markdown's fences; "" at the end."""
        while found := self.skip_to(_NOT_SPACE):
            if found not in "#/`":
                return found
            self.skip_to(_LINE_END)
        return ""

    def skip_to(self, pattern: re.Pattern[str]) -> str:
        while not (found := pattern.search(self.buffer, self.position)):
            self.position = len(self.buffer)
            if not self.refill():
                return ""
        self.position = found.start()
        return found[0]

    def value(self) -> Any:
        while True:
            try:
                value, end = self.decoder.raw_decode(self.buffer, self.position)
            except RecursionError:
                check_nesting(MAX_NESTING + 1)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self.buffer) - 12
                if not may_go_on or not self.refill():
                    raise self.broken(error.msg, error.pos) from None
            else:
                if end < len(self.buffer) - 12 or not self.refill():  # a number could go on in the next chunk
                    self.position = end
                    return value

    def refill(self) -> bool:
        chunk = next(filter(None, self.chunks), None)
        if chunk is None:
            return False
        check_record_size(len(self.buffer) - self.position)
        self.lines_dropped += self.buffer.count("\n", 0, self.position)
        self.buffer, self.position = self.buffer[self.position :] + chunk, 0
        return True

    def broken(self, problem: str, position: int) -> UnreadableError:
        line = self.lines_dropped + self.buffer.count("\n", 0, position) + 1
        return UnreadableError(
            f"The JSON is broken or cut short at line {line} ({problem}). Mend it or export it again."
        )
