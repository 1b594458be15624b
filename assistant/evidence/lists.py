"""The papers that match a subject: as a list, or for a related-work paragraph."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.answers import Layout, Status
from assistant.evidence.census import unmentioning_evidence
from assistant.evidence.gates import match_features
from assistant.evidence.quotes import Evidence, Quote, quotes_of
from assistant.evidence.refusals import nothing_fits
from assistant.evidence.roles import roles, summary
from assistant.evidence.weighing import coverage
from assistant.evidence.weights import chance
from assistant.library import Library
from assistant.models.reranker import relevance
from assistant.papers import Paper
from assistant.questions.scope import describe_filter
from assistant.questions.targeting import Retrieved
from assistant.retrieval import Candidate, Stages, reranked
from assistant.words import stems

MATCH = 0.35
ROUND = 16  # papers reranked before asking whether to go deeper
_UNRELATED = -7.0  # the reranker's logit
_MOST_WORDS = 0.6
_LACKING = re.compile(
    r"(?:not|never|don't|didn't|did not) (?:use|mention|discuss|involve|cover) ([\w-]+(?: [\w-]+){0,3})", re.I
)
_MAX_LISTED = 30
_MAX_REVIEWED = 6


def matching(library: Library, retrieved: Retrieved, stages: Stages) -> tuple[list[Candidate], bool]:
    """The matches, best first, and whether there may be more."""
    topic = retrieved.inquiry.subject
    rarity = library.keywords.rarity(stems(topic))
    judged: list[Candidate] = []
    matches: list[Candidate] = []
    going = True
    while going and len(judged) < len(retrieved.candidates) and len(matches) <= _MAX_LISTED:
        judged += reranked(topic, retrieved.candidates[len(judged) : len(judged) + ROUND], stages)
        chances = {c.number: _chance_of_match(rarity, c, judged[:ROUND]) for c in judged}
        matches = sorted((c for c in judged if chances[c.number] >= MATCH), key=lambda c: -chances[c.number])
        going = any(chances[c.number] >= MATCH for c in judged[-ROUND // 2 :])
    return matches[:_MAX_LISTED], len(matches) > _MAX_LISTED or (going and len(judged) >= 5 * ROUND)


def _chance_of_match(rarity: dict[str, float], candidate: Candidate, first_round: Sequence[Candidate]) -> float:
    """The fitted model compares candidates with each other. Where none fits, that would make them all matches."""
    features = match_features(rarity, candidate, first_round)
    return 0.0 if candidate.relevance < _UNRELATED and features["coverage"] < _MOST_WORDS else chance("match", features)


def list_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    inquiry = retrieved.inquiry
    if lacking := _LACKING.fullmatch(inquiry.subject):
        return unmentioning_evidence(library, inquiry, lacking[1])
    matches, more = matching(library, retrieved, stages)
    if not matches:
        return nothing_fits(replace(retrieved, candidates=()))
    rarity = library.keywords.rarity(stems(inquiry.subject))
    quotes = tuple(_on_topic(inquiry.subject, rarity, candidate.paper) for candidate in matches)
    counted = f"{len(matches)} paper{'s' * (len(matches) != 1)} {describe_filter(inquiry.filter)}".strip()
    message = f"{counted} match{'es' * (len(matches) == 1)}."
    if more:
        message = f"The list is cut: these are the best {counted}, and more match. Narrow the question to see others."
    if re.search(r"\b(?:not|no|never)\b|n't\b", inquiry.subject):
        message += (
            " They are matched by subject, as an abstract seldom says what it lacks: read each quote for its “not”."
        )
    return Evidence(inquiry, Status.ANSWERED, quotes, message=message, layout=Layout.LIST)


def review_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    """For a related-work paragraph: what each paper is and found. Papers that the user chose are all kept."""
    inquiry, allowed = retrieved.inquiry, library.allowed(retrieved.inquiry.filter)
    if retrieved.settled:
        papers = [candidate.paper for candidate in retrieved.candidates]
    elif (
        allowed is not None and inquiry.filter.papers is not None and len(allowed) <= 2 * _MAX_REVIEWED
    ) or not inquiry.subject:
        papers = list(library.catalog.papers(library.catalog.select(inquiry.filter)[: 2 * _MAX_REVIEWED]).values())
    else:
        papers = [candidate.paper for candidate in matching(library, retrieved, stages)[0][:_MAX_REVIEWED]]
    if not papers:
        return nothing_fits(replace(retrieved, candidates=()))
    quotes = tuple(quote for paper in papers for quote in summary(paper, 75)[:2])
    notes = (f"This covers {len(papers)} paper{'s' * (len(papers) != 1)}.",)
    return Evidence(inquiry, Status.ANSWERED, quotes, layout=Layout.LIST, notes=notes)


def _on_topic(topic: str, rarity: dict[str, float], paper: Paper) -> Quote:
    """The sentence that shows why a paper is on the list: about its own work, where there is a choice."""
    quotes: Sequence[Quote] = quotes_of(paper)
    shares = [coverage(rarity, quote.text) for quote in quotes]
    if max(shares) < 0.5:
        shares = [
            share + logit / 10 for share, logit in zip(shares, relevance(topic, [q.text for q in quotes]), strict=True)
        ]
    role = roles(paper)
    merits = [
        s + 0.1 * role[q.index]["opener"] - 0.15 * role[q.index]["background"] - 0.2 * q.cut_off
        for s, q in zip(shares, quotes, strict=True)
    ]
    return quotes[merits.index(max(merits))]
