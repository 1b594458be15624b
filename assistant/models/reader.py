"""Which words of an abstract answer a question?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.models.runtime import WINDOW, Floats, Model, Tokens, load_model
from assistant.sentences import Span, sentence_spans

READER = "deepset/tinyroberta-squad2"
_MAX_QUESTION = 320  # characters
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
    sentences: list[list[Span]]  # for each sentence, the word that each of its tokens belongs to


def read(question: str, texts: Sequence[str]) -> list[dict[int, Reading]]:
    """For each text, its sentences' readings by sentence number."""
    model = load_model(READER)
    frame = model.encode((question[:_MAX_QUESTION], "")).ids
    frame = frame[: WINDOW // 2] + frame[-3:] if len(frame) > WINDOW // 2 + 3 else frame
    windows = [w for index, text in enumerate(texts) for w in _windows(model, frame, index, text)[:_MAX_WINDOWS]]
    readings: list[dict[int, Reading]] = [{} for _ in texts]
    for window, logits in zip(windows, model.run([window.tokens for window in windows]), strict=True):
        at, found = window.first, readings[window.text]
        for words in window.sentences:
            found[len(found)] = _best_span(logits[at : at + len(words)], words, float(logits[0].sum()))
            at += len(words)
    return readings


def _windows(model: Model, frame: list[int], index: int, text: str) -> list[_Window]:
    """The tokenizer gives no offsets, so words are encoded one by one; this tokenizer never joins across a space."""
    room = WINDOW - len(frame)
    groups: list[tuple[list[int], list[list[Span]]]] = [([], [])]
    for start, end in sentence_spans(text):
        ids: list[int] = []
        words: list[Span] = []
        for piece in _PIECE.finditer(text, max(start - 1, 0) if text[start - 1 : start] == " " else start, end):
            encoded = model.encode(piece[0], special=False).ids
            ids += encoded
            words += [(piece.end() - len(piece[0].lstrip()), piece.end())] * len(encoded)
        if groups[-1][0] and len(groups[-1][0]) + len(ids) > room:
            groups.append(([], []))
        groups[-1][0].extend(ids[:room])
        groups[-1][1].append(words[:room])
    whole = [(frame[:-1] + ids + frame[-1:], sentences) for ids, sentences in groups]
    return [_Window(index, (ids, [0] * len(ids)), len(frame) - 1, sentences) for ids, sentences in whole]


def _best_span(logits: Floats, words: list[Span], no_answer: float) -> Reading:
    length = np.arange(len(words)) - np.arange(len(words))[:, None]
    scores = np.where((length >= 0) & (length < _MAX_SPAN), logits[:, :1] + logits[:, 1], -np.inf)
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    return Reading(words[first][0], words[last][1], float(scores.max()) - no_answer)
