"""What a term means: how the abstracts define it, and the senses that they use it in."""

import re

import numpy as np

from assistant.abbreviations import abbreviations
from assistant.answers import Layout, Status
from assistant.evidence.quotes import Evidence, quotes_of, within_budget
from assistant.library import Library
from assistant.models.embedder import LocalEmbedder
from assistant.questions.inquiry import Inquiry
from assistant.questions.targeting import Retrieved
from assistant.retrieval import hybrid
from assistant.words import stems

_PAPERS_READ = 40
_MAX_SENSES = 5
_SAME_SENSE = 0.3  # mean cosine between the contexts of two uses
_WHAT_IS = re.compile(r"(?:what(?:'s| is| are)|define) (?:an? )?(?!the )([\w-]+(?: [\w-]+){0,3})\W*", re.IGNORECASE)


def definition_evidence(library: Library, inquiry: Inquiry) -> Evidence | None:
    """For a term that no paper introduces: sentences that say what it is, or else what it stands for."""
    if not (asked := _WHAT_IS.fullmatch(inquiry.text)) or not stems(asked[1]):
        return None
    term = r"[- ]?".join(re.findall(r"[^\W_]", asked[1]))
    defines = re.compile(
        rf"(?:^|: |\(|\b[Tt]he ){term}\)?(?: \([^()]+\))? (?:(?:is|are) (?:an?|the|one)|refers to) ", re.I
    )
    papers = [candidate.paper for candidate in hybrid(library, asked[1], _PAPERS_READ, inquiry.filter)]
    quotes = [quote for paper in papers for quote in quotes_of(paper) if not quote.cut_off]
    defining = [quote for quote in quotes if defines.search(quote.text)]
    chosen = defining[:2] or [quote for quote in quotes if asked[1] in abbreviations(quote.text)][:1]
    if not chosen:
        return None
    long_form = abbreviations(chosen[0].text).get(asked[1])
    return Evidence(inquiry, Status.ANSWERED, within_budget(chosen), short_answer=long_form)


def sense_evidence(retrieved: Retrieved) -> Evidence | None:
    """One use of the word for each group of like contexts; None unless there are several groups."""
    inquiry = retrieved.inquiry
    term = " ".join(stems(inquiry.subject))
    uses = []
    for candidate in retrieved.candidates[:_PAPERS_READ]:
        uses += [quote for quote in quotes_of(candidate.paper) if f" {term} " in f" {' '.join(stems(quote.text))} "][:1]
    if len(uses) < 2:
        return None
    contexts = [re.sub(re.escape(inquiry.subject), "", quote.text, flags=re.IGNORECASE) for quote in uses]
    vectors = LocalEmbedder().vectors(
        [f"{context} {quote.paper.abstract[:400]}" for context, quote in zip(contexts, uses, strict=True)]
    )
    likeness = vectors @ vectors.T
    groups = _grouped(likeness)
    if len(groups) < 2:
        return None
    typical = [max(group, key=lambda i: (not uses[i].cut_off, likeness[i, group].sum())) for group in groups]
    sizes = ", ".join(str(len(group)) for group in groups[:_MAX_SENSES])
    message = (
        f"“{inquiry.subject}” is used in {len(groups)} different contexts here. An example of each (papers: {sizes}):"
    )
    if len(groups) > _MAX_SENSES:
        message = f"“{inquiry.subject}” is used in many contexts here. An example of the commonest (papers: {sizes}):"
    quotes = tuple(uses[i] for i in typical[:_MAX_SENSES])
    return Evidence(inquiry, Status.ANSWERED, quotes, message=message, layout=Layout.LIST)


def _grouped(likeness: np.ndarray) -> list[list[int]]:
    """Average-linkage clustering; the largest group first."""
    groups = [[i] for i in range(len(likeness))]
    while len(groups) > 1:
        pairs = ((likeness[np.ix_(a, b)].mean(), a, b) for i, a in enumerate(groups) for b in groups[:i])
        closest, a, b = max(pairs)
        if closest < _SAME_SENSE:
            break
        groups.remove(a)
        b += a
    return sorted(groups, key=len, reverse=True)
