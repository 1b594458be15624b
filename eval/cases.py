"""Questions and statements with known answers, from JSON Lines or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assistant.errors import InputError
from assistant.papers import Paper

KINDS = ("fact", "how", "follow_up", "yes_no", "list", "compare", "unanswerable")
_FORMAT_HINT = "docs/evaluation.md shows the format."


@dataclass(frozen=True)
class Question:
    id: str
    question: str
    kind: str = "fact"
    history: tuple[str, ...] = ()
    papers: tuple[str, ...] = ()  # see `is_paper`
    answers: tuple[str, ...] = ()  # any one of them will do
    why: str = ""  # of an unanswerable one: not_stated, no_such_method, off_topic or paper_absent
    conclusion: str = ""  # of a yes/no one


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str
    paper: str
    supported: bool


def is_paper(paper: Paper, name: str) -> bool:
    """A paper is named by an id of any kind, its title, or as `~phrase`, a phrase of its abstract."""
    if name.startswith("~"):
        return name[1:] in paper.abstract
    return name in (*paper.source_ids, paper.id, paper.arxiv_id, paper.pmid, paper.title) or name.lower() == paper.doi


def read_questions(path: Path) -> list[Question]:
    questions = []
    for place, row in read_rows(path):
        papers, answers = (
            _several(row.get("papers") or row.get("paper")),
            _several(row.get("answers") or row.get("answer")),
        )
        kind = str(row.get("kind") or ("unanswerable" if row.get("why") else "fact")).strip().lower()
        if not str(row.get("question") or "").strip():
            raise InputError(f"{path}, {place}, has no question. Give each row a `question`; {_FORMAT_HINT}")
        if kind not in KINDS:
            raise InputError(f"{path}, {place}, has the kind {kind!r}. Use one of: {', '.join(KINDS)}.")
        needed = {"unanswerable": True, "list": papers, "compare": papers, "yes_no": row.get("conclusion")}
        if not needed.get(kind, papers or answers):
            raise InputError(
                f"{path}, {place}, doesn't say what is right. Add `answers`, `papers` or `conclusion`; {_FORMAT_HINT}"
            )
        why = str(row.get("why") or "unanswerable") if kind == "unanswerable" else ""
        history, conclusion = _several(row.get("history")), str(row.get("conclusion") or "")
        questions.append(
            Question(str(row.get("id") or place), str(row["question"]), kind, history, papers, answers, why, conclusion)
        )
    if not questions:
        raise InputError(f"{path} holds no questions. {_FORMAT_HINT}")
    return questions


def read_claims(path: Path) -> list[Claim]:
    try:
        return [
            Claim(row.get("id", place), row["statement"], row["paper"], row["label"] == "supported")
            for place, row in read_rows(path)
        ]
    except KeyError as error:
        raise InputError(f"A row of {path} has no {error}. {_FORMAT_HINT}") from error


def read_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} can't be read ({error.strerror}). Check the path.") from error
    try:
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        text = raw.decode("cp1252", errors="replace")
    yield from _json_rows(path, text) if text.lstrip().startswith("{") else _table_rows(text)


def _json_rows(path: Path, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield f"line {number}", {key.lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError) as error:
            raise InputError(f"{path}, line {number}, is not a JSON object. {_FORMAT_HINT}") from error


def _table_rows(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    header = re.search(r"^(?:.*[,;\t])?[ \"]*question[ \"]*(?:[,;\t].*)?\r?$", text, re.IGNORECASE | re.MULTILINE)
    start = header.start() if header else 0
    delimiter = max(",;\t", key=text[start:].partition("\n")[0].count)
    rows = csv.DictReader(io.StringIO(text[start:], newline=""), delimiter=delimiter)
    for row in rows:
        if any(row.values()):
            yield (
                f"line {text.count(chr(10), 0, start) + rows.line_num}",
                {str(k).strip().lower(): v for k, v in row.items()},
            )


def _several(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else str(value or "").split("|")
    return tuple(str(item).strip() for item in values if str(item).strip())
