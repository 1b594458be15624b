"""Evidence for a single question: a fact, a how or why, a yes or no."""

import re
from collections.abc import Sequence

from assistant.answers import Layout, Status
from assistant.evidence.gates import stated_features, sure_features
from assistant.evidence.quotes import Evidence, Quote
from assistant.evidence.refusals import not_stated
from assistant.evidence.roles import FIGURE
from assistant.evidence.weighing import Option, ranked, weigh, weigh_findings
from assistant.evidence.weights import chance
from assistant.library import Library
from assistant.questions.kinds import Kind
from assistant.questions.targeting import Retrieved, blended
from assistant.questions.wants import wants_of
from assistant.retrieval import Candidate, Stages
from assistant.words import fold

Order = Sequence[tuple[Option, float]]
MAX_WORDS = 100  # beyond this, an answer is the abstract pasted back
STATED = 0.5
SURE = 0.6
_MAX_SHORT_WORDS = 12
_PAPERS_READ = 4
_WORTH_QUOTING = 0.03
_BOUND = re.compile(
    r"(?:up to|as (?:much|many|high|low|little|few) as|at (?:least|most)|(?:more|less|fewer) than|over|under|within|"
    r"about|around|approximately|nearly|roughly)(?: an?)? $",
    re.IGNORECASE,
)
_BASELINE = re.compile(
    r"(?: [\w-]+){0,3}? (?:over|than|versus|vs\.?|compared (?:to|with)|relative to) .+?(?=[,;:(]|"
    r"\.(?: |$)| (?:and|while|on|in|at|with|for|across|when)\b)"
)


def contenders(retrieved: Retrieved) -> list[Candidate]:
    """Read only as deep as the question needs: a clear leader is read alone."""
    best = blended(retrieved.candidates[0])
    return [c for c in retrieved.candidates[:_PAPERS_READ] if retrieved.settled or blended(c) >= best - 0.3]


def nameless_question(retrieved: Retrieved) -> str:
    return retrieved.inquiry.without_names_of([c.paper for c in retrieved.candidates] if retrieved.settled else [])


def fact_options(library: Library, retrieved: Retrieved, stages: Stages) -> list[Option]:
    return weigh(library, retrieved.inquiry.text, nameless_question(retrieved), contenders(retrieved), stages)


def is_stated(library: Library, nameless: str, order: Order, *, settled: bool) -> bool:
    return chance("stated", stated_features(library, nameless, order, settled)) >= STATED


def fact_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry, nameless = retrieved.inquiry, nameless_question(retrieved)
    order = ranked(fact_options(library, retrieved, stages), "sentence")
    if retrieved.settled and len(retrieved.candidates) > 1:  # papers that share a name: each answers for itself
        orders = [ranked([o for o, _ in order if o.candidate is c], "sentence") for c in contenders(retrieved)]
        orders.sort(key=lambda own: own[0][0].candidate is not order[0][0].candidate)
        stated = [own for own in orders if is_stated(library, nameless, own, settled=True)]
        if not stated:
            return not_stated(inquiry, [c.paper for c in retrieved.candidates])
        quotes = within_budget([own[rank][0].quote for rank in (0, 1) for own in stated if rank < len(own)])
        silent = [own[0][0].quote.paper for own in orders if own not in stated]
        notes = tuple(f"The abstract of {paper.label} doesn't say." for paper in silent)
        return Evidence(inquiry, Status.ANSWERED, quotes, layout=Layout.LIST, notes=notes)
    if not is_stated(library, nameless, order, settled=retrieved.settled):
        return not_stated(inquiry, [order[0][0].quote.paper])
    quotes = within_budget(
        [option.quote for rank, (option, p) in enumerate(order[:5]) if not rank or p >= _WORTH_QUOTING]
    )
    short = short_answer(order) if inquiry.kind is Kind.FACT and not wants_of(nameless).reason else None
    return Evidence(inquiry, Status.ANSWERED, quotes, short_answer=short)


def finding_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    """The finding of each paper that speaks to a yes/no question. We never say yes or no ourselves."""
    best = retrieved.candidates[0]
    speaking = [c for c in contenders(retrieved) if c is best or c.relevance >= max(best.relevance - 2.5, 1)]
    orders = [ranked(weigh_findings(library, retrieved.inquiry.text, c, stages), "finding") for c in speaking]
    seconds = [option.quote for option, p in orders[0][1:2] if p >= 0.1]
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


def short_answer(order: Order) -> str | None:
    short = whole_phrase(order[0][0])
    return short if short and chance("sure", sure_features(order)) >= SURE else None


def whole_phrase(option: Option) -> str | None:
    """The reader's words, with a figure's "up to" and baseline, and without half a bracket."""
    sentence, span = option.quote.text, option.span.rstrip(".,;:")
    if not span or (option.quote.cut_off and sentence.endswith(span)):
        return None
    start = sentence.find(span)
    end = start + len(span)
    if FIGURE.search(span):
        if bound := _BOUND.search(sentence[:start]):
            start = bound.start()
        baseline = _BASELINE.match(sentence, end)
        if baseline and len(sentence[start : baseline.end()].split()) <= _MAX_SHORT_WORDS:
            end = baseline.end()
    if listed := re.compile(r" \([^()]*,[^()]*\)").match(sentence, end):
        end = listed.end() if len(sentence[start : listed.end()].split()) <= _MAX_SHORT_WORDS else end
    phrase = sentence[start:end]
    if phrase.count("(") > phrase.count(")"):
        closing = sentence.find(")", end)
        phrase = phrase[1:] if phrase[0] == "(" else sentence[start : closing + 1] if closing > 0 else phrase
    elif phrase.count(")") > phrase.count("("):
        phrase = phrase.rstrip(")")
    elif re.fullmatch(r"\([^()]*\)", phrase):
        phrase = phrase[1:-1]
    return phrase if len(phrase.split()) <= _MAX_SHORT_WORDS else None
