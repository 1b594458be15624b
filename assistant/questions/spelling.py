"""Slips of the keyboard, which throw the models off."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.models.reranker import is_everyday_word
from assistant.words import stems

_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")


def spelled_as_in(text: str, question: str) -> str:
    """An unknown word that is one letter short of a word of the text, or one over, or has two swapped, becomes it.

    A changed letter is left alone: alkene is not alkane.
    """
    words, known = set(_LONG_WORD.findall(text.lower())), set(stems(text))

    def respelled(match: re.Match[str]) -> str:
        typed = match[0]
        if set(stems(typed)) <= known or is_everyday_word(typed):
            return typed
        for word, _, _ in process.extract(typed, sorted(words), scorer=OSA.distance, score_cutoff=1):
            if word[0] == typed[0] and (len(word) != len(typed) or sorted(word) == sorted(typed)):
                return str(word)
        return typed

    return _LONG_WORD.sub(respelled, question)
