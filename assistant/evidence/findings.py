"""Evidence for a yes or no. We give each paper's finding, and never say yes or no ourselves."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.answers import Status
from assistant.evidence.facts import PAPERS_QUOTED, WORTH_QUOTING, contenders, fact_evidence, nameless_question
from assistant.evidence.quotes import Evidence, Quote, within_budget
from assistant.evidence.weighing import Option, ranked, weigh_findings
from assistant.library import Library
from assistant.questions.targeting import Retrieved
from assistant.retrieval import Stages

_FAR_NEARER = 0.4  # of the question's words


def finding_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    best = contenders(retrieved)[0]
    speaking = [
        c
        for c in contenders(retrieved, PAPERS_QUOTED)
        if c is best or retrieved.settled or c.relevance >= max(best.relevance - 2.5, 1)
    ]
    question = nameless_question(retrieved) if retrieved.settled else retrieved.inquiry.text
    findings = [_findings(weigh_findings(library, question, candidate, stages)) for candidate in speaking]
    quotes = [*findings[0][:2], *(own[0] for own in findings[1:]), *findings[0][2:]]
    return Evidence(retrieved.inquiry, Status.ANSWERED, within_budget(quotes))


def named_finding_evidence(library: Library, retrieved: Retrieved, stages: Stages) -> Evidence:
    """The user chose the paper, so it may not say; and the answer may be a detail, not its conclusion."""
    evidence = fact_evidence(library, retrieved, stages)
    if len(retrieved.candidates) > 1 or not evidence.quotes:
        return evidence
    options = weigh_findings(library, nameless_question(retrieved), retrieved.candidates[0], stages)
    nearest = _nearest_result(options)
    lead = next((option for option in options if option.quote == evidence.quotes[0]), None)
    if nearest and lead and nearest.features["overlap"] > lead.features["overlap"]:
        return replace(evidence, quotes=within_budget([nearest.quote, *evidence.quotes]))
    return evidence


def _findings(options: Sequence[Option]) -> list[Quote]:
    """The conclusion answers the paper's own question. A question about a detail is answered among the results."""
    (conclusion, _), *others = ranked(options, "finding")
    quotes = [conclusion.quote, *(option.quote for option, p in others[:1] if p >= WORTH_QUOTING)]
    nearest = _nearest_result(options)
    gain = nearest.features["overlap"] - conclusion.features["overlap"] if nearest else 0
    if nearest and gain > 0:
        quotes.insert(0 if gain >= _FAR_NEARER else 1, nearest.quote)
    return list(dict.fromkeys(quotes))


def _nearest_result(options: Sequence[Option]) -> Option | None:
    """Results come in the later part. The earlier sentences echo the question without answering it."""
    results = [
        option
        for option in options
        if option.features["place"] >= 0.4
        and not any(option.features[role] for role in ("aim", "background", "introduces", "method", "outlook"))
    ]
    return max(results, key=lambda option: option.features["overlap"] + option.features["relevance"] / 4, default=None)
