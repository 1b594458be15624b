"""Does this statement follow from these abstracts?"""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.abbreviations import with_long_forms
from assistant.answers import Support
from assistant.evidence.quotes import Quote, quotes_of
from assistant.evidence.weights import chance
from assistant.models.embedder import LocalEmbedder
from assistant.models.reranker import is_everyday_word
from assistant.names import is_coined
from assistant.papers import Paper
from assistant.retrieval import full_text
from assistant.verification.authorship import citations_in, in_own_voice
from assistant.verification.doubts import weigh_doubts
from assistant.verification.figures import figures, same_amount
from assistant.verification.particulars import altered_figures, dropped_bound, foreign_figures, foreign_names
from assistant.words import fold, stems

CONFIRMED = 0.7
REFUTED = 0.25
_PLAINLY_MISPLACED = 0.6
_MAX_PREMISES = 3  # sentences


@dataclass(frozen=True)
class Check:
    support: Support
    reason: str
    quotes: tuple[Quote, ...]  # what backs the statement, or else comes nearest


def check(statement: str, papers: Sequence[Paper]) -> Check:
    """The statement may draw on all the papers given."""
    statement = in_own_voice(statement, papers)
    quotes = nearest_quotes(statement, papers)
    for cited in citations_in(statement):
        if not any(cited["surname"] in full_text(paper) for paper in papers):
            return Check(Support.UNVERIFIED, f"The paper's record doesn't fit “{cited[0]}”.", quotes[:1])
    if any(quote.cut_off and fold(statement).endswith(fold(quote.text)[-20:]) for quote in quotes):
        return Check(Support.UNVERIFIED, "It repeats a sentence that is cut off in the abstract.", quotes[:1])
    if statement.rstrip(".") == quotes[0].text.rstrip("."):
        return Check(Support.VERIFIED, "The abstract says this word for word.", quotes[:1])
    strangers = foreign_figures(statement, papers)
    names = foreign_names(statement, papers)
    # A spelled count or a common proper noun may be put another way ("dual", "U.S."), so it only casts doubt.
    doubtful = [statement[f.start : f.end] for f in strangers if f.spelled] + [
        n for n in names if not is_coined(n) and (is_everyday_word(n) or statement.startswith(n))
    ]
    if foreign := [word for word in [statement[f.start : f.end] for f in strangers] + names if word not in doubtful]:
        return Check(Support.REJECTED, f"The abstract doesn't mention {', '.join(dict.fromkeys(foreign))}.", quotes[:1])
    doubts = weigh_doubts(statement, quotes)
    likelihood = chance("supported", doubts.features)
    if likelihood < CONFIRMED or doubts.has_aside:
        if doubts.misplaced and (likelihood < REFUTED or doubts.features["rival_lead"] > _PLAINLY_MISPLACED):
            return Check(Support.REJECTED, f"The abstract gives {doubts.misplaced} for something else.", quotes[:2])
        if likelihood < REFUTED and doubts.contradicted:
            return Check(Support.REJECTED, "The abstract seems to say otherwise.", quotes[:2])
        return Check(Support.UNVERIFIED, "No sentence of the abstract could be confirmed to say this.", quotes[:2])
    confirming = doubts.confirming
    if doubtful := doubtful + altered_figures(statement, papers):
        return Check(Support.UNVERIFIED, f"The abstract doesn't say “{doubtful[0]}”.", confirming[0])
    if bounded := next(filter(None, (dropped_bound(statement, paper) for paper in papers)), None):
        return Check(Support.UNVERIFIED, f"The abstract says “up to” {bounded}.", confirming[0])
    backing = next((choice for choice in confirming if _has_figures(statement, choice)), confirming[-1])
    return Check(Support.VERIFIED, "The abstract backs this.", tuple(sorted(backing, key=lambda quote: quote.index)))


def word_overlap(statement: str, paper: Paper) -> float:
    words = set(stems(statement))
    return len(words & set(stems(full_text(paper)))) / max(len(words), 1)


def nearest_quotes(statement: str, papers: Sequence[Paper]) -> tuple[Quote, ...]:
    """The nearest sentence, then those that add most of the statement's remaining words."""
    quotes = [quote for paper in papers for quote in quotes_of(paper)]
    vectors = LocalEmbedder().vectors([statement, *(quote.text for quote in quotes)])
    cosines = dict(zip(quotes, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    words = {quote: set(stems(with_long_forms(quote.text, quote.paper.abstract))) for quote in quotes}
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
