"""The sentence is the unit of citation."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sentencex import get_sentence_boundaries

Span = tuple[int, int]
MAX_SENTENCE = 1200  # characters; text with no full stops must still fit the models' windows
_HAS_WORD = re.compile(r"[^\W\d_]{2}")


@lru_cache(maxsize=2048)
def sentence_spans(text: str) -> tuple[Span, ...]:
    """Offsets in code points, in order, without the spaces between sentences."""
    spans: list[Span] = []
    opened: int | None = None
    for boundary in get_sentence_boundaries("en", text):
        piece = text[boundary["start_index"] : boundary["end_index"]]
        if not piece.strip():
            continue
        start = boundary["start_index"] + len(piece) - len(piece.lstrip())
        opened = start if opened is None else opened
        following = text[boundary["end_index"] :][:1]
        mid_word = following and not piece[-1].isspace() and piece[-1] == "." and not following.isupper()
        if _HAS_WORD.search(piece) and not mid_word:  # neither a bare "2." nor "torch._int_mm" ends one
            spans.extend(_bounded(text, opened, start + len(piece.strip())))
            opened = None
    if opened is not None:
        spans.extend(_bounded(text, spans.pop()[0] if spans else opened, len(text.rstrip())))
    return tuple(spans)


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE:
        limit = start + MAX_SENTENCE
        cuts = (text.rfind(mark, start + MAX_SENTENCE // 3, limit) + 1 for mark in ("; ", ", ", " "))
        cut = next((at for at in cuts if at), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = end - len(text[cut:end].lstrip())
    yield start, end
