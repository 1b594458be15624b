"""Does a figure belong to the method and the measure that a statement gives it to?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.sentences import Span, sentence_spans
from assistant.verification.figures import Figure, figures, same_amount
from assistant.words import stems

_BREAK = re.compile(
    r"[,;:] (?:and |while |whereas |but )?| (?:and|while|whereas|but|versus|vs\.?|compared (?:to|with)) | \(|\)"
)
_LIST_GAP = re.compile(r"[^,]{0,12}?(?:,| and|, and| ?/) ?")
_ITEM = r"(?:(?!and )[^\s,]+ ){0,2}(?!and )[^\s,]+"


@dataclass(frozen=True)
class Rivalry:
    """A figure of the statement, and the paper's other figure that fits the statement's words best."""

    claim: Figure
    rival: Figure
    lead: float  # of the rival: from -1 (the words are all the claimed figure's) to 1 (all the rival's)


def closest_rivalry(statement: str, abstract: str) -> Rivalry | None:
    stated, claims = _amounts(abstract), _amounts(statement)
    labels = {figure: _own_words(abstract, figure, stated) for figure in stated}
    rivalries = []
    for claim in claims:
        same = [figure for figure in stated if same_amount(claim, figure)]
        peers = [other for other in claims if _comparable(statement, other, statement, claim)]
        said = _own_words(statement, claim, claims) if len(peers) > 1 else set(stems(statement))
        for rival in stated:
            if rival not in same and any(_comparable(abstract, rival, abstract, figure) for figure in same):
                lead = min(
                    _share(labels[rival] - labels[f], said) - _share(labels[f] - labels[rival], said) for f in same
                )
                together = any(_sentence_of(abstract, rival) == _sentence_of(abstract, figure) for figure in same)
                rivalries.append(Rivalry(claim, rival, lead if together or lead < 0 else 0.7 * lead))
    return max(rivalries, key=lambda rivalry: rivalry.lead, default=None)


def _amounts(text: str) -> list[Figure]:
    """Without the digits of names such as GPT-4 or RTX 4090, small counts in words, and years."""
    return [
        figure
        for figure in figures(text)
        if not figure.spelled
        and not re.search(r"[^\W\dx]-$" if figure.unit else r"[^\W\d]-$|[^\W\d]\d[\d.]*-$", text[: figure.start])
        and not (
            text[figure.start : figure.end].isdigit()
            and re.search(r"\b[A-Z]{2,} (?=\d{3})", text[max(figure.start - 6, 0) : figure.end])
        )
        and not re.fullmatch(r"(?:19|20)\d\d", text[figure.start : figure.end])
    ]


def _comparable(text: str, figure: Figure, other_text: str, other: Figure) -> bool:
    fractional = ("." in text[figure.start : figure.end], "." in other_text[other.start : other.end])
    return figure.unit == other.unit and (bool(figure.unit) or fractional[0] == fractional[1])


def _share(words: set[str], said: set[str]) -> float:
    return len(words & said) / (min(len(words), 4) + 0.5) if len(words & said) < 4 else 0.9


def _sentence_of(text: str, figure: Figure) -> Span:
    return next(((start, end) for start, end in sentence_spans(text) if start <= figure.start < end), (0, len(text)))


def _own_words(text: str, figure: Figure, others: Sequence[Figure]) -> set[str]:
    """The stems that tell this figure from the others of its sentence: those of its clause, or its place in a list."""
    start, end = _sentence_of(text, figure)
    peers = [other for other in others if start <= other.start < end and _comparable(text, other, text, figure)]
    if "respectively" in text[start:end] and (item := _respective_item(text, (start, end), figure, peers)):
        return set(stems(item))
    breaks = [match.span() for match in _BREAK.finditer(text, start, end)]
    low = max([start, *(stop for _, stop in breaks if stop <= figure.start)])
    high = min([end, *(at for at, _ in breaks if at >= figure.end)])
    before, after = (_word_stems(part) for part in (text[low : figure.start], text[figure.end : high]))
    # What leads up to the first of several figures is mostly said of them all.
    shared_opening = len(peers) > 1 and low <= peers[0].start and len(after) > 0
    return {*(before[-1:] if shared_opening else before[-5:]), *after[:6]}


def _word_stems(text: str) -> list[str]:
    return [stem for stem in stems(re.sub(r"(?<![\w-])[\d.,]+(?:[x×%]|\b)", " ", text)) if stem != "respect"]


def _respective_item(text: str, sentence: Span, figure: Figure, peers: list[Figure]) -> str | None:
    """In "8 and 80 times faster than A and B, respectively", 80 goes with B."""
    first = last = peers.index(figure)
    while first > 0 and _LIST_GAP.fullmatch(text, peers[first - 1].end, peers[first].start):
        first -= 1
    while last + 1 < len(peers) and _LIST_GAP.fullmatch(text, peers[last].end, peers[last + 1].start):
        last += 1
    if first == last:
        return None
    items = re.compile(", ".join([f"({_ITEM})"] * (last - first)) + rf",? and ({_ITEM})")
    found = items.search(text, peers[last].end, sentence[1]) or items.search(text, sentence[0], peers[first].start)
    return found[peers.index(figure) - first + 1] if found else None
