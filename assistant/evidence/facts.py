"""Evidence for a single question: a fact, a how or why, a yes or no."""

from collections.abc import Sequence

from assistant.answers import Layout, Status
from assistant.evidence.gates import stated_features
from assistant.evidence.quotes import Evidence, Quote
from assistant.evidence.refusals import not_stated
from assistant.evidence.short_answers import short_answer
from assistant.evidence.weighing import Option, ranked, weigh, weigh_findings
from assistant.evidence.weights import chance
from assistant.library import Library
from assistant.questions.kinds import Kind
from assistant.questions.targeting import Retrieved, blended
from assistant.questions.wants import without_description
from assistant.retrieval import Candidate, Stages
from assistant.words import fold

Order = Sequence[tuple[Option, float]]
MAX_WORDS = 100  # beyond this, an answer is the abstract pasted back
STATED = 0.5
_PAPERS_READ = 2
_PAPERS_QUOTED = 4
_WORTH_QUOTING = 0.02


def contenders(retrieved: Retrieved, most: int = _PAPERS_READ) -> list[Candidate]:
    """Read only as deep as the question needs: a clear leader is read alone."""
    best = blended(retrieved.candidates[0])
    if retrieved.settled:
        return list(retrieved.candidates[:_PAPERS_QUOTED])
    close = [candidate for candidate in retrieved.candidates if blended(candidate) >= best - 0.35]
    return ([candidate for candidate in close if candidate.number in retrieved.anchors] or close)[:most]


def nameless_question(retrieved: Retrieved) -> str:
    """What is asked, without the words that only said which paper is meant."""
    if retrieved.settled:
        return retrieved.inquiry.without_names_of([candidate.paper for candidate in retrieved.candidates])
    return without_description(retrieved.inquiry.text)


def is_pointed_at(retrieved: Retrieved) -> bool:
    """The user had one paper in mind, and may well ask what it doesn't say."""
    return retrieved.settled or bool(retrieved.anchors) or nameless_question(retrieved) != retrieved.inquiry.text


def fact_options(library: Library, retrieved: Retrieved, stages: Stages) -> list[Option]:
    return weigh(library, retrieved.inquiry.text, nameless_question(retrieved), contenders(retrieved), stages)


def is_stated(library: Library, nameless: str, order: Order, *, pointed_at: bool = True) -> bool:
    return chance("stated", stated_features(library, nameless, order, pointed_at)) >= STATED


def fact_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry, nameless = retrieved.inquiry, nameless_question(retrieved)
    order = ranked(fact_options(library, retrieved, stages), "sentence")
    if retrieved.settled and len(retrieved.candidates) > 1:  # papers that share a name: each answers for itself
        orders = [ranked([o for o, _ in order if o.candidate is c], "sentence") for c in contenders(retrieved)]
        orders.sort(key=lambda own: own[0][0].candidate is not order[0][0].candidate)
        stated = [own for own in orders if is_stated(library, nameless, own)]
        if not stated:
            return not_stated(inquiry, [c.paper for c in retrieved.candidates])
        quotes = within_budget([own[rank][0].quote for rank in (0, 1) for own in stated if rank < len(own)])
        silent = [own[0][0].quote.paper for own in orders if own not in stated]
        notes = tuple(f"The abstract of {paper.label} doesn't say." for paper in silent)
        return Evidence(inquiry, Status.ANSWERED, quotes, layout=Layout.LIST, notes=notes)
    if not is_stated(library, nameless, order, pointed_at=is_pointed_at(retrieved)):
        return not_stated(inquiry, [order[0][0].quote.paper])
    quotes = within_budget(
        [option.quote for rank, (option, p) in enumerate(order[:5]) if not rank or p >= _WORTH_QUOTING]
    )
    short = short_answer(order, nameless) if inquiry.kind is Kind.FACT else None
    return Evidence(inquiry, Status.ANSWERED, quotes, short_answer=short)


def finding_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    """The finding of each paper that speaks to a yes/no question. We never say yes or no ourselves."""
    best = contenders(retrieved)[0]
    speaking = [
        c for c in contenders(retrieved, _PAPERS_QUOTED) if c is best or c.relevance >= max(best.relevance - 2.5, 1)
    ]
    orders = [ranked(weigh_findings(library, retrieved.inquiry.text, c, stages), "finding") for c in speaking]
    seconds = [option.quote for option, p in orders[0][1:2] if p >= _WORTH_QUOTING]
    return Evidence(
        retrieved.inquiry, Status.ANSWERED, within_budget([order[0][0].quote for order in orders] + seconds)
    )


def within_budget(quotes: Sequence[Quote], max_words: int = MAX_WORDS) -> tuple[Quote, ...]:
    chosen: list[Quote] = []
    for quote in quotes:
        repeats = any(fold(quote.text) == fold(other.text) for other in chosen)
        if not chosen or (not repeats and sum(other.words for other in chosen) + quote.words <= max_words):
            chosen.append(quote)
    return tuple(chosen)
