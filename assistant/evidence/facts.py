"""Evidence for a single question: a fact, a how or a why."""

from collections.abc import Sequence

from assistant.answers import Layout, Status
from assistant.evidence.gates import absent_objects, stated_features
from assistant.evidence.parts import part_of
from assistant.evidence.quotes import Evidence, within_budget
from assistant.evidence.refusals import not_stated
from assistant.evidence.short_answers import short_answer
from assistant.evidence.weighing import Option, ranked, weigh
from assistant.evidence.weights import chance
from assistant.library import Library
from assistant.questions.kinds import Kind, question_halves
from assistant.questions.spelling import slips, spelled_as_in
from assistant.questions.targeting import Retrieved, blended
from assistant.questions.wants import wants_of, without_description
from assistant.retrieval import Candidate, Stages, full_text

Order = Sequence[tuple[Option, float]]
STATED = 0.45
_NEARLY_STATED = 0.15  # a refusal above this may well be wrong, so it shows the sentence that came nearest
_PAPERS_READ = 2
PAPERS_QUOTED = 4
WORTH_QUOTING = 0.02
_PART_OF_A_REASON = 0.005  # an explanation takes more sentences than a fact


def contenders(retrieved: Retrieved, most: int = _PAPERS_READ) -> list[Candidate]:
    """Read only as deep as the question needs: a clear leader is read alone."""
    best = blended(retrieved.candidates[0])
    if retrieved.settled:
        return list(retrieved.candidates[:PAPERS_QUOTED])
    close = [candidate for candidate in retrieved.candidates if blended(candidate) >= best - 0.35]
    return ([candidate for candidate in close if candidate.number in retrieved.anchors] or close)[:most]


def nameless_question(retrieved: Retrieved) -> str:
    """What is asked, without the words that only said which paper is meant."""
    inquiry, papers = retrieved.inquiry, [candidate.paper for candidate in retrieved.candidates]
    asked = inquiry.without_names_of(papers) if retrieved.settled else without_description(inquiry.text)
    return spelled_as_in(full_text(papers[0]), asked)


def is_pointed_at(retrieved: Retrieved) -> bool:
    """The user had one paper in mind, and may well ask what it doesn't say."""
    text = retrieved.inquiry.text
    return retrieved.settled or bool(retrieved.anchors) or without_description(text) != text


def fact_options(library: Library, retrieved: Retrieved, stages: Stages) -> list[Option]:
    return weigh(library, retrieved.inquiry.text, nameless_question(retrieved), contenders(retrieved), stages)


def is_stated(library: Library, nameless: str, order: Order) -> bool:
    """By a paper that the user chose."""
    return chance("stated", stated_features(library, nameless, order, pointed_at=True)) >= STATED


def fact_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry, nameless = retrieved.inquiry, nameless_question(retrieved)
    if retrieved.settled and len(retrieved.candidates) == 1:
        if len(halves := question_halves(nameless)) > 1:
            return _half_by_half(library, retrieved, halves, stages)
        if found := part_of(retrieved.candidates[0].paper, nameless):
            return Evidence(inquiry, Status.ANSWERED, found[:1], short_answer=found[1])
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
    likelihood = chance("stated", stated_features(library, nameless, order, is_pointed_at(retrieved)))
    if likelihood < STATED:
        best = order[0][0].quote
        return not_stated(inquiry, [best.paper], best if likelihood >= _NEARLY_STATED and not best.cut_off else None)
    worth = _PART_OF_A_REASON if wants_of(nameless).reason else WORTH_QUOTING
    quotes = within_budget([option.quote for rank, (option, p) in enumerate(order[:5]) if not rank or p >= worth])
    unknown = [mention.typed for mention in inquiry.unknown]  # these get a note of their own
    absent = absent_objects(nameless, quotes[0].paper) if is_pointed_at(retrieved) else []
    notes = tuple(f"The abstract doesn't use the word “{word}”." for word in absent if word not in unknown)
    mended = slips(full_text(retrieved.candidates[0].paper), inquiry.text)
    notes += tuple(f"Reading “{typed}” as “{word}”." for typed, word in mended.items())
    short = short_answer(order, nameless) if inquiry.kind is Kind.FACT and not absent else None
    return Evidence(inquiry, Status.ANSWERED, quotes, short_answer=short, notes=notes)


def _half_by_half(library: Library, retrieved: Retrieved, halves: list[str], stages: Stages) -> Evidence:
    """The abstract may answer one half of a double question, and be silent on the other."""
    orders = {half: ranked(weigh(library, half, half, retrieved.candidates, stages), "sentence") for half in halves}
    stated = {half: order for half, order in orders.items() if is_stated(library, half, order)}
    if not stated:
        return not_stated(retrieved.inquiry, [retrieved.candidates[0].paper])
    quotes = [
        option.quote
        for rank in range(3)
        for order in stated.values()
        for option, p in order[rank : rank + 1]
        if not rank or p >= WORTH_QUOTING
    ]
    notes = tuple(f"The abstract may not answer “{half}”" for half in halves if half not in stated)
    return Evidence(retrieved.inquiry, Status.ANSWERED, within_budget(quotes), notes=notes)
