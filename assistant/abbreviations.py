"""An abstract says "quality of life (QoL)" once, and QoL from then on."""

import re
from functools import lru_cache

from assistant.words import STOP_WORDS

_BRACKETED = re.compile(r" [(\[]((?=[\w-]*[A-Z][\w-]*[A-Z])[A-Za-z][\w-]{1,9})[)\]]")


@lru_cache(maxsize=256)
def abbreviations(abstract: str) -> dict[str, str]:
    """Each long form is the fewest words before the bracket that have its letters in order, the first as an initial."""
    found: dict[str, str] = {}
    for match in _BRACKETED.finditer(abstract):
        short = re.sub(r"(?<=[A-Z])s$", "", match[1])
        letters = re.findall("[a-z]", short.lower())
        words = abstract[max(match.start() - 200, 0) : match.start()].split()
        initials = [word[0].lower() for word in words[-len(letters) :]]  # "multiple myeloma (MM)" is not "myeloma"
        for size in range(len(letters) if initials == letters else 1, min(len(letters) + 3, len(words)) + 1):
            long = " ".join(words[-size:])
            if words[-size].lower() not in STOP_WORDS and _has_in_order(long.lower(), letters):
                found.setdefault(short, long)
                break
    return found


def with_long_forms(sentence: str, abstract: str) -> str:
    """For matching words, never for showing."""
    used = (long for short, long in abbreviations(abstract).items() if re.search(rf"\b{short}s?\b", sentence))
    return " ".join([sentence, *used])


def _has_in_order(text: str, letters: list[str]) -> bool:
    rest = iter(text)
    return text[0] == letters[0] and all(letter in rest for letter in letters)
