"""An LLM's reply as plain sentences, whatever it did with its citation marks and its Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.papers import Paper
from assistant.sentences import sentences

_MARK = re.compile(
    r"\s*(?:[\[【［]\^?|\((?=[Ss]ource))(?:[Ss]ources? |"
    r"[Rr]ef\.? )?(\d{1,3}(?:\s*(?:[-–,;，、]|and)\s*\d{1,3})*)(?:†[^\]】]*)?[\]】］)]"
)
_MARKS_AFTER_STOP = re.compile(rf"([.!?])((?:{_MARK.pattern})+)\.?")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+|^(?:answer|summary):\s*", re.IGNORECASE)
_MENTION = re.compile(
    r",? ?\b(?:according to|as (?:stated|mentioned|shown|"
    r"described) in)(?: the)?(?: provided)?(?: (?:sources?|abstracts?|evidence|text|excerpts?))?"
    rf"(?:{_MARK.pattern})*(?:,|(?=\.$))",
    re.IGNORECASE,
)
LINK = re.compile(
    r"\b(?:https?|ftp|javascript|data|mailto):\S|\bwww\.|\]\(|<[a-zA-Z][^>]*>|\b[\w-]{2,}\.(?:com|org|net|io|edu|gov|info|xyz|example|ly|co|ai|app|dev)\b|\w\.[a-z]{2,}/"
)


@dataclass(frozen=True)
class Draft:
    text: str
    cited: tuple[int, ...]


def drafts(reply: str, *, finished: bool, papers: Sequence[Paper] = ()) -> list[Draft]:
    """While the reply grows, its last sentence is left out: more words, or its marks, may still come."""
    reply = re.sub(r"[\[【［][^\]】］]{0,20}$", "", reply)
    pieces = []
    for line in reply.splitlines():
        line = _MARKS_AFTER_STOP.sub(r"\2\1", _BULLET.sub("", line.replace("**", "").replace("`", "")))
        pieces += sentences(line.strip()) if not line.startswith("#") else []
    found = []
    for piece in pieces if finished else pieces[:-1]:
        text = _MARK.sub(lambda mark: _in_place_of(mark, papers), _MENTION.sub("", piece)).strip(" ,:")
        if re.search(r"[^\W\d_]{2}", text) and not piece.endswith(":"):  # else a heading
            capitalised = text if text[:2] == piece[:2] or not text.split()[0].islower() else text[0].upper() + text[1:]
            found.append(Draft(re.sub(r",? ?\.$", ".", capitalised), _numbers(piece)))
    return found


def _in_place_of(mark: re.Match[str], papers: Sequence[Paper]) -> str:
    """An interval such as [45-63] is data, and a mark that stands for a paper becomes its name."""
    numbers = _numbers(mark[0])
    if len(numbers) > 1 and any(re.sub(r"\s", "", mark[0]) in paper.abstract.replace(" ", "") for paper in papers):
        return mark[0]
    is_a_noun = not mark.start() or re.search(
        r"\b(?:than|in|by|of|to|with|from|and|while|unlike)$", mark.string[: mark.start()], re.IGNORECASE
    )
    if (
        is_a_noun
        and len(numbers) == 1
        and 1 <= numbers[0] <= len(papers)
        and not re.match(r" [A-Z]", mark.string[mark.end() :])
    ):
        return f" {next(iter(papers[numbers[0] - 1].names), 'the paper')}"
    return ""


def _numbers(piece: str) -> tuple[int, ...]:
    ranges = [pair for mark in _MARK.findall(piece) for pair in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", mark)]
    return tuple(number for first, last in ranges for number in range(int(first), int(last or first) + 1))
