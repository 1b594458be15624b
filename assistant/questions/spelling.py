"""Slips of the keyboard, which throw the models off."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.models.reranker import is_everyday_word
from assistant.words import stems

_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")


def slips(text: str, question: str) -> dict[str, str]:
    """Unknown words that are one letter short of a word of the text, or one over, or have two swapped.

    A changed letter is no slip: alkene is not alkane.
    """
    words, known = sorted(set(_LONG_WORD.findall(text.lower()))), set(stems(text))
    return {
        typed: word
        for typed in _LONG_WORD.findall(question)
        if not set(stems(typed)) <= known and not is_everyday_word(typed)
        for word, _, _ in process.extract(typed, words, scorer=OSA.distance, score_cutoff=1)
        if word[0] == typed[0] and (len(word) != len(typed) or sorted(word) == sorted(typed))
    }


def spelled_as_in(text: str, question: str) -> str:
    mended = slips(text, question)
    return _LONG_WORD.sub(lambda typed: mended.get(typed[0], typed[0]), question)
