"""Does this statement follow from these abstracts?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answers import Support
from assistant.evidence.quotes import Quote, quotes_of
from assistant.evidence.weights import chance
from assistant.models.embedder import LocalEmbedder
from assistant.papers import Paper
from assistant.retrieval import full_text
from assistant.verification.doubts import weigh_doubts
from assistant.verification.figures import figures, same_amount
from assistant.verification.particulars import dropped_bound, foreign_figures, foreign_names
from assistant.words import fold, stems

CONFIRMED = 0.6
REFUTED = 0.3
_MAX_PREMISES = 3  # sentences


@dataclass(frozen=True)
class Check:
    support: Support
    reason: str
    quotes: tuple[Quote, ...]  # what backs the statement, or else comes nearest


def check(statement: str, papers: Sequence[Paper]) -> Check:
    """The statement may draw on all the papers given."""
    quotes = nearest_quotes(statement, papers)
    if any(
        fold(statement) == fold(quote.text) and _signs(statement) == _signs(quote.text) and not quote.cut_off
        for quote in quotes[:1]
    ):
        return Check(Support.VERIFIED, "The abstract says this word for word.", quotes[:1])
    strangers = foreign_figures(statement, papers)
    if foreign := [statement[f.start : f.end] for f in strangers if not f.spelled] + foreign_names(statement, papers):
        return Check(Support.REJECTED, f"The abstract doesn't mention {', '.join(dict.fromkeys(foreign))}.", quotes[:1])
    doubts = weigh_doubts(statement, quotes)
    likelihood = chance("supported", doubts.features)
    if likelihood < CONFIRMED:
        if likelihood < REFUTED and doubts.misplaced:
            reason = "The abstract gives {} for something else; for this it seems to give {}.".format(*doubts.misplaced)
            return Check(Support.REJECTED, reason, quotes[:2])
        if likelihood < REFUTED and doubts.contradicted:
            return Check(Support.REJECTED, "The abstract seems to say otherwise.", quotes[:2])
        return Check(Support.UNVERIFIED, "No sentence of the abstract could be confirmed to say this.", quotes[:2])
    confirming = doubts.confirming
    if strangers:
        count = statement[strangers[0].start : strangers[0].end]
        return Check(Support.UNVERIFIED, f"The abstract doesn't give the count “{count}”.", confirming[0])
    if bounded := next(filter(None, (dropped_bound(statement, paper) for paper in papers)), None):
        return Check(Support.UNVERIFIED, f"The abstract says “up to” {bounded}.", confirming[0])
    backing = next((choice for choice in confirming if _has_figures(statement, choice)), confirming[-1])
    return Check(Support.VERIFIED, "The abstract backs this.", tuple(sorted(backing, key=lambda quote: quote.index)))


def word_overlap(statement: str, paper: Paper) -> float:
    words = set(stems(statement))
    return len(words & set(stems(full_text(paper)))) / max(len(words), 1)


def _signs(text: str) -> list[str]:
    return re.findall(r"[<>≤≥=%+−]|[-.](?=\d)", text)


def nearest_quotes(statement: str, papers: Sequence[Paper]) -> tuple[Quote, ...]:
    """The nearest sentence, then those that add most of the statement's remaining words."""
    quotes = [quote for paper in papers for quote in quotes_of(paper)]
    vectors = LocalEmbedder().vectors([statement, *(quote.text for quote in quotes)])
    cosines = dict(zip(quotes, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    words = {quote: set(stems(quote.text)) for quote in quotes}
    weights = {
        stem: 1 / holders for stem in stems(statement) if (holders := sum(stem in own for own in words.values()))
    }
    total = sum(weights.values()) or 1
    chosen: list[Quote] = []
    while quotes and len(chosen) < _MAX_PREMISES:
        best = max(quotes, key=lambda q: 2 * sum(weights.get(stem, 0) for stem in words[q]) / total + cosines[q])
        chosen.append(best)
        quotes.remove(best)
        weights = {stem: weight for stem, weight in weights.items() if stem not in words[best]}
    return tuple(chosen)


def _has_figures(statement: str, quotes: Sequence[Quote]) -> bool:
    stated = [figure for quote in quotes for figure in figures(quote.text)]
    return all(any(same_amount(claim, figure) for figure in stated) for claim in figures(statement))
