"""Which words of an abstract answer a question?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.models.runtime import WINDOW, Floats, Model, Tokens, load_model
from assistant.sentences import Span, sentence_spans

READER = "deepset/tinyroberta-squad2"
_MAX_QUESTION = 80  # tokens
_MAX_SPAN = 30  # tokens
_MAX_WINDOWS = 4
_PIECE = re.compile(r"\s*\S+")


@dataclass(frozen=True)
class Reading:
    """The best span of one sentence."""

    start: int
    end: int
    margin: float  # its logit over that of "no answer here"


@dataclass(frozen=True)
class _Window:
    text: int
    tokens: Tokens
    first: int  # where the abstract's tokens begin
    sentences: dict[int, list[Span]]  # by sentence, the word that each of its tokens belongs to


def read(wordings: Sequence[str], texts: Sequence[str]) -> list[dict[int, Reading]]:
    """For each text, its sentences' readings by sentence number: the surest over several wordings of one question."""
    model = load_model(READER)
    windows = [
        window
        for question in dict.fromkeys(wordings)
        for index, text in enumerate(texts)
        for window in _windows(model, question, index, text)[:_MAX_WINDOWS]
    ]
    readings: list[dict[int, Reading]] = [{} for _ in texts]
    for window, logits in zip(windows, model.run([window.tokens for window in windows]), strict=True):
        at, found = window.first, readings[window.text]
        for number, words in window.sentences.items():
            reading = _best_span(logits[at : at + len(words)], words, float(logits[0].sum()))
            found[number] = max(reading, found.get(number, reading), key=lambda other: other.margin)
            at += len(words)
    return readings


def _windows(model: Model, question: str, index: int, text: str) -> list[_Window]:
    """The tokenizer gives no offsets, so words are encoded one by one; this tokenizer never joins across a space."""
    frame = model.encode((question, "")).ids
    frame = frame[:-3][:_MAX_QUESTION] + frame[-3:]
    room = WINDOW - len(frame)
    groups: list[tuple[list[int], dict[int, list[Span]]]] = [([], {})]
    for number, (start, end) in enumerate(sentence_spans(text)):
        ids: list[int] = []
        words: list[Span] = []
        for piece in _PIECE.finditer(text, max(start - 1, 0) if text[start - 1 : start] == " " else start, end):
            encoded = model.encode(piece[0], special=False).ids
            ids += encoded
            words += [(piece.end() - len(piece[0].lstrip()), piece.end())] * len(encoded)
        if groups[-1][0] and len(groups[-1][0]) + len(ids) > room:
            groups.append(([], {}))
        groups[-1][0].extend(ids[:room])
        groups[-1][1][number] = words[:room]
    whole = [(frame[:-1] + ids + frame[-1:], sentences) for ids, sentences in groups]
    return [_Window(index, (ids, [0] * len(ids)), len(frame) - 1, sentences) for ids, sentences in whole]


def _best_span(logits: Floats, words: list[Span], no_answer: float) -> Reading:
    length = np.arange(len(words)) - np.arange(len(words))[:, None]
    scores = np.where((length >= 0) & (length < _MAX_SPAN), logits[:, :1] + logits[:, 1], -np.inf)
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    return Reading(words[first][0], words[last][1], float(scores.max()) - no_answer)
