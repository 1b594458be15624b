"""Answers as chat messages, and back again: a chat client returns nothing of an answer but its text."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from assistant.answers import Answer, Status, Turn, Writer
from assistant.errors import InputError
from assistant.limits import MAX_HISTORY, MAX_QUESTION
from assistant.writers.text import reference, with_text
from ui.api.bodies import Name, Text

# The heading tells a later request how the question went, and the ids which papers "it" may mean.
_HEADINGS = {
    Status.ANSWERED: "References:",
    Status.NOT_STATED: "Abstracts checked:",
    Status.NOT_FOUND: "Nearest papers:",
    Status.ABOUT_LIBRARY: "Papers:",
}
_LISTED_ID = re.compile(r"^- \[\d+\] .* \(id (\S+)\)\s*$", re.MULTILINE)


class Part(BaseModel):
    type: Name
    text: Text = ""


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Text | list[Part] | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or ""


def content_of(answer: Answer) -> str:
    """The answer's text, then its references."""
    lines = [f"- [{source.number}] {reference(source.paper)} (id {source.paper.id})" for source in answer.sources]
    return "\n".join([_text(answer), "", _HEADINGS[answer.status], *lines]) if lines else _text(answer)


async def deltas(snapshots: AsyncIterator[Answer]) -> AsyncIterator[tuple[str, Answer]]:
    """The pieces that add up to the content. Notes and references change as an answer grows, so they come last."""
    sent = ""
    async for answer in snapshots:
        text = _text(replace(answer, notes=()))
        # If the LLM fails midway, the answer starts again in quotes, and what was sent can't be taken back.
        yield text.removeprefix(sent) if text.startswith(sent) else f"\n\n{text}", answer
        sent = text
    yield content_of(answer).removeprefix(sent), answer


def _text(answer: Answer) -> str:
    """An LLM's answer may gain its short answer late, when a stream can no longer put it on top."""
    return with_text(replace(answer, short_answer=None) if answer.writer is Writer.LLM else answer).text


def conversation(messages: Sequence[Message]) -> tuple[str, list[Turn]]:
    """The question and its history. Old turns are dropped, not refused, since a chat client sends all it has."""
    spoken = [message for message in messages if message.role in ("user", "assistant")]
    if not spoken or spoken[-1].role != "user" or not spoken[-1].text().strip():
        raise InputError("End the messages with one whose role is user and whose text is the question.")
    history: list[Turn] = []
    for message in spoken[:-1]:
        if message.role == "user":
            history.append(Turn(message.text()[:MAX_QUESTION]))
        elif history:
            history[-1] = _answered(history[-1].question, message.text())
    return spoken[-1].text(), history[-MAX_HISTORY:]


def _answered(question: str, content: str) -> Turn:
    for status, heading in _HEADINGS.items():
        text, found, listed = content.rpartition(f"\n\n{heading}\n")
        if found:
            return Turn(question, status, text, tuple(_LISTED_ID.findall(listed)))
    return Turn(question, text=content)
