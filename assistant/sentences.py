"""The sentence is the unit of citation."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sentencex import get_sentence_boundaries

Span = tuple[int, int]
MAX_SENTENCE = 1200  # characters; text with no full stops must still fit the models' windows
_LIST_MARKER = re.compile(r"\s*(?:\(?(?:\d{1,2}|[ivx]{1,4}|[a-z])[.)]|[•*-]) ")
_HAS_WORD = re.compile(r"[^\W\d_]{2}")


@lru_cache(maxsize=2048)
def sentence_spans(text: str) -> tuple[Span, ...]:
    """Offsets in code points, in order, without the spaces between sentences."""
    spans: list[Span] = []
    opened: int | None = None
    for begin, end in _pieces(text):
        piece = text[begin:end]
        if not piece.strip():
            continue
        start = begin + len(piece) - len(piece.lstrip())
        opened = start if opened is None else opened
        following = text[end : end + 1]
        mid_word = following and not piece[-1].isspace() and piece[-1] == "." and not following.isupper()
        if _HAS_WORD.search(piece) and not mid_word:  # neither a bare "2." nor "torch._int_mm" ends one
            spans.extend(_bounded(text, opened, start + len(piece.strip())))
            opened = None
    if opened is not None:
        spans.extend(_bounded(text, spans.pop()[0] if spans else opened, len(text.rstrip())))
    return tuple(spans)


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _pieces(text: str) -> Iterator[Span]:
    """sentencex lets the last item of a list such as "(1) ... (2) ..." run on to the end, so an item is split again."""
    for boundary in get_sentence_boundaries("en", text):
        begin, end = boundary["start_index"], boundary["end_index"]
        if marker := _LIST_MARKER.match(text, begin, end):
            for inner in get_sentence_boundaries("en", text[marker.end() : end])[1:]:
                yield begin, (begin := marker.end() + inner["start_index"])
        yield begin, end


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE:
        limit = start + MAX_SENTENCE
        cuts = (text.rfind(mark, start + MAX_SENTENCE // 3, limit) + 1 for mark in ("; ", ", ", " "))
        cut = next((at for at in cuts if at), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = end - len(text[cut:end].lstrip())
    yield start, end
