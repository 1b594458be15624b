"""The chain's retrieval step: which papers is the question about? Find the paper first, then the sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.library import Library
from assistant.papers import Paper, quoted_label
from assistant.questions.inquiry import Inquiry
from assistant.questions.kinds import Kind, compared_sides
from assistant.questions.mentions import Standing
from assistant.retrieval import Candidate, Stages, full_text, hybrid, reranked
from assistant.words import name_key, stems

_DEPTH = 8
_LIST_POOL = 80
_RERANKER_SPAN = 12  # logits that are worth the whole range of the hybrid score
_NO_RETRIEVAL = (Kind.GREETING, Kind.COUNT, Kind.OVERVIEW)
_RECORD_WORDS = re.compile(r"^.*?\b(?:of|for|to|wrote|authored) the |\b(?:paper|study)\b\W*$", re.IGNORECASE)
_SEEKS_A_PAPER = re.compile(
    r"\b(?:a|any|another|other) (?:paper|study|work|abstract)\b|"
    r"\b(?:about|in) the (?:[\w-]+ ){0,3}(?:paper|study|work|method|one) (?:on|that|for|about)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Retrieved:
    inquiry: Inquiry
    candidates: tuple[Candidate, ...] = ()  # best first
    settled: bool = False  # the user pointed at these papers, so no other may answer for them
    excluded: tuple[Paper, ...] = ()  # named, but outside the filter

    @property
    def anchors(self) -> set[int]:
        """The few papers that have a name which the question is about, though none of them introduces it."""
        subjects = (m for m in self.inquiry.mentions if m.certain and m.is_subject and not m.typed.islower())
        return {number for mention in subjects for number in mention.papers}


def blended(candidate: Candidate) -> float:
    return candidate.score + candidate.relevance / _RERANKER_SPAN


def retrieve(library: Library, inquiry: Inquiry, stages: Stages) -> Retrieved:
    if inquiry.kind in _NO_RETRIEVAL or library.catalog.is_empty():
        return Retrieved(inquiry)
    if inquiry.kind in (Kind.LIST, Kind.MEANING) or (inquiry.kind is Kind.REVIEW and not inquiry.named):
        found = hybrid(library, inquiry.subject, _LIST_POOL, inquiry.filter, stages) if stems(inquiry.subject) else []
        return Retrieved(inquiry, tuple(found))
    if inquiry.named:
        return _named(library, inquiry, stages)
    if inquiry.kind is Kind.FOREIGN:
        return Retrieved(inquiry)
    allowed = library.allowed(inquiry.filter)
    followed = {n: paper for n, paper in inquiry.followed.items() if allowed is None or n in allowed}
    if followed and not _changes_topic(library, inquiry, followed, stages):
        labels = " and ".join(map(quoted_label, followed.values()))
        kind = Kind.COMPARE if len(followed) > 1 and inquiry.kind is not Kind.RECORD else inquiry.kind
        note = (
            f"Assuming you mean {labels}." if len(followed) < 3 else "Assuming you mean the papers of the last answer."
        )
        return _settled(replace(inquiry, kind=kind, notes=(*inquiry.notes, note)), followed)
    inquiry = replace(inquiry, followed={})
    if allowed is not None and len(allowed) == 1:
        return _settled(inquiry, library.catalog.papers(allowed.tolist()))
    sides = [_best(library, inquiry, side, stages) for side in compared_sides(inquiry.text)]
    compared = {found[0].number: found[0].paper for found in sides if found and found[0].relevance > -2}
    if len(compared) > 1 and not any(mention.certain for mention in inquiry.unknown):
        return _settled(replace(inquiry, kind=Kind.COMPARE), compared)
    if inquiry.request.standalone and inquiry.refers_back:
        inquiry = replace(inquiry, text=inquiry.request.standalone)
    query = inquiry.subject if inquiry.kind is Kind.SUMMARY else inquiry.text
    if inquiry.kind is Kind.RECORD:
        query = _RECORD_WORDS.sub("", query) or query
    return Retrieved(inquiry, tuple(_best(library, inquiry, query, stages)))


def _settled(inquiry: Inquiry, papers: dict[int, Paper]) -> Retrieved:
    return Retrieved(inquiry, tuple(Candidate(number, paper) for number, paper in papers.items()), settled=True)


def _best(library: Library, inquiry: Inquiry, query: str, stages: Stages) -> list[Candidate]:
    found = hybrid(library, query, _DEPTH, inquiry.filter, stages)
    contenders = [candidate for candidate in found if candidate.score >= found[0].score - 0.55]
    return sorted(reranked(query, contenders, stages), key=blended, reverse=True)


def _named(library: Library, inquiry: Inquiry, stages: Stages) -> Retrieved:
    allowed = library.allowed(inquiry.filter)
    named = {number: paper for number, paper in inquiry.named.items() if allowed is None or number in allowed}
    names = [m.name for m in inquiry.mentions if m.standing is Standing.OWNED and inquiry.named.keys() & set(m.papers)]
    if inquiry.kind in (Kind.FACT, Kind.YES_NO) and names:
        # The name may be a baseline in a question that describes another paper.
        found = hybrid(library, inquiry.text, 3, inquiry.filter, stages)
        rivals = [c for c in found if c.number not in named and name_key(names[0]) in name_key(full_text(c.paper))]
        if rivals and (
            not named or (rivals[0] is found[0] and _outdoes(library, inquiry, rivals[0], named, stages, 1.5))
        ):
            return Retrieved(replace(inquiry, named={}), tuple(reranked(inquiry.text, rivals[:1], stages)))
    if not named:
        return Retrieved(inquiry, excluded=tuple(inquiry.named.values()))
    return _settled(inquiry, named)


def _changes_topic(library: Library, inquiry: Inquiry, followed: dict[int, Paper], stages: Stages) -> bool:
    if _SEEKS_A_PAPER.search(inquiry.text) or (compared_sides(inquiry.text) and not inquiry.refers_back):
        return True
    if not inquiry.refers_back:
        elsewhere = [m for m in inquiry.mentions if m.certain and not followed.keys() & set(m.papers)]
        if any(
            not re.search(r"\b(?:on|an?|with|at|for|than|in|which|what) $", inquiry.text[: m.start].lower())
            for m in elsewhere
        ):
            return True
    if inquiry.kind is Kind.RECORD and len(stems(inquiry.text)) <= 3:
        return False
    found = hybrid(library, inquiry.text, 3, inquiry.filter, stages)
    if not found or found[0].number in followed:
        return False
    rival = max(reranked(inquiry.text, found, stages), key=blended)
    if rival.number not in followed and _outdoes(
        library, inquiry, rival, followed, stages, 2.0 if inquiry.refers_back else 0.9
    ):
        return True
    # A whole question, mostly in words that the paper lacks, is not about it, even if it is about no other.
    is_whole = not inquiry.refers_back and re.search(r"\b(?:is|are|does|do|did|was|won)\b|'s", inquiry.text)
    absent = _weight(library, inquiry.text, lacking=list(followed.values()))
    return bool(is_whole) and absent >= 1.8 and absent >= 0.8 * _weight(library, inquiry.text)


def _outdoes(
    library: Library, inquiry: Inquiry, rival: Candidate, assumed: dict[int, Paper], stages: Stages, enough: float
) -> bool:
    """The rival has enough of the question's rare words that the assumed papers lack, and reads as the better fit."""
    papers = list(assumed.values())
    gain = _weight(library, inquiry.text, lacking=papers) - _weight(
        library, inquiry.text, lacking=[*papers, rival.paper]
    )
    if gain < enough:
        return False
    judged = reranked(inquiry.text, [rival, *(Candidate(n, paper) for n, paper in assumed.items())], stages)
    return all(judged[0].relevance >= other.relevance for other in judged[1:])


def _weight(library: Library, text: str, lacking: Sequence[Paper] = ()) -> float:
    """The summed rarity of the text's words, leaving out those that the given papers have."""
    present = {stem for paper in lacking for stem in stems(full_text(paper))}
    return sum(rarity for stem, rarity in library.keywords.rarity(stems(text)).items() if stem not in present)
