"""What speaks for and against a statement whose figures and names are all in the paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.evidence.quotes import Quote
from assistant.evidence.weights import Features
from assistant.models.entailment import Judgement, judge
from assistant.models.reader import read
from assistant.papers import Paper
from assistant.retrieval import full_text
from assistant.verification.figures import Figure, figures, same_amount
from assistant.verification.particulars import names_in
from assistant.verification.placement import Rivalry, closest_rivalry
from assistant.words import name_key, stems

_CLAUSE = re.compile(
    r";|,? (?:but|while|whereas|although|because)(?= )|, (?:and|so|which|yet)(?= )|"
    r",(?= (?:an?|at|with|without|\w+ing) )"
)
_SPEAKER = re.compile(
    r"^(?:according to (?:\S+|the (?:\w+ )?(?:authors?|paper|study|abstract)), |"
    r"(?:the|this) (?:\w+ )?(?:authors?|paper|study|abstract|work) "
    r"(?:find|show|report|state|observe|note|conclude|say|argue)s? that )",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Doubts:
    features: Features
    confirming: list[tuple[Quote, ...]]  # the choices of sentences that it follows from, the fewest first
    contradicted: bool
    has_aside: bool  # a clause that neither follows from the abstract nor uses its words
    misplaced: str | None  # a figure of the statement that another of the paper's fits better


def weigh_doubts(statement: str, quotes: tuple[Quote, ...]) -> Doubts:
    """The model passes a sentence that is mostly right, so clauses are judged alone, and figures against rivals."""
    statement, paper = _SPEAKER.sub("", statement), quotes[0].paper
    choices = [quotes[:size] for size in range(1, len(quotes) + 1)]
    parted = _CLAUSE.split(re.sub(r" without (\w+ing) ", r"; it is not \1 ", statement))
    clauses = [clause.strip() for clause in parted if len(stems(clause)) >= 3 or " not " in clause]
    clauses = clauses[:4] if len(clauses) > 1 else []
    nearest = [max(quotes, key=lambda quote: len(set(stems(c)) & set(stems(quote.text)))) for c in clauses]
    pairs = [(_premise(choice), statement) for choice in choices]
    judged = judge(pairs + [(_premise([quote]), clause) for quote, clause in zip(nearest, clauses, strict=True)])
    wholes, parts = judged[: len(choices)], judged[len(choices) :]
    best = max(wholes, key=lambda judgement: judgement.entailment)
    rivalry = closest_rivalry(statement, paper.abstract)
    words, premise = set(stems(statement)), _premise(quotes)
    features = {
        "entailment": best.entailment / 5,
        "mean_entailment": sum(judgement.entailment for judgement in wholes) / len(wholes) / 5,
        "contradiction": max(judgement.contradiction for judgement in wholes) / 5,
        "clause_entailment": min(judgement.entailment for judgement in parts or [best]) / 5,
        "clause_contradiction": max(judgement.contradiction for judgement in parts or [best]) / 5,
        "covered": 2 * len(words & set(stems(premise))) / max(len(words), 1),
        "strange_words": min(len(words - set(stems(full_text(paper)))), 10) / 5,
        "has_figures": float(bool(figures(statement))),
        "name_elsewhere": float(_names_stand_apart(statement, quotes)),
        **_placement(statement, quotes, rivalry, pairs[wholes.index(best)][0], best),
    }
    is_misplaced = features["rival_lead"] + max(features["rival_read"], 0) / 3 > 0.25
    return Doubts(
        features,
        [choice for choice, j in zip(choices, wholes, strict=True) if j.entailment > 0 or j is best],
        max(judgement.contradiction for judgement in judged) > 0,
        any(j.entailment < 0 and _strangeness(c, paper) >= 0.5 for c, j in zip(clauses, parts, strict=True)),
        _shown(statement, rivalry.claim) if rivalry and is_misplaced else None,
    )


def _strangeness(clause: str, paper: Paper) -> float:
    """LLMs like to add an aside from their own knowledge, in words that the abstract lacks."""
    words = set(stems(clause))
    return len(words - set(stems(full_text(paper)))) / (len(words) + 1)


def _shown(text: str, figure: Figure) -> str:
    return text[figure.start : figure.end]


def _placement(
    statement: str, quotes: Sequence[Quote], rivalry: Rivalry | None, premise: str, judgement: Judgement
) -> dict[str, float]:
    """Three opinions on whether the rival figure fits better: the words around it, the reader, the entailment model."""
    if rivalry is None:
        return {"rival_lead": 0.0, "rival_close": 0.0, "rival_read": 0.0, "rival_follows": 0.0}
    abstract, claim = quotes[0].paper.abstract, rivalry.claim
    before, after = statement[: claim.start], statement[claim.end :]
    reading = max(read([f"{before}how much{after.rstrip('.')}?"], [abstract])[0].values(), key=lambda r: r.margin)
    found = figures(abstract[reading.start : reading.end])
    has_claim, has_rival = (any(same_amount(wanted, figure) for figure in found) for wanted in (claim, rivalry.rival))
    rival = _shown(abstract, rivalry.rival)
    swapped = judge([(premise, before + rival + after)])[0] if rival in premise else None
    return {
        "rival_lead": max(rivalry.lead, 0),
        "rival_close": float(rivalry.lead > -0.1),
        "rival_read": float(has_rival) - float(has_claim),
        "rival_follows": max(swapped.entailment - judgement.entailment + 2, 0) / 4 if swapped else 0.0,
    }


def _names_stand_apart(statement: str, quotes: Sequence[Quote]) -> bool:
    """The statement puts a name beside a figure, and the figure's own sentence has a like name in its place."""
    paper = quotes[0].paper
    claims = [figure for figure in figures(statement) if figure.unit or "." in _shown(statement, figure)]
    holders = [q.text for q in quotes if any(same_amount(c, figure) for c in claims for figure in figures(q.text))]
    context = name_key(" ".join([paper.title or "", *paper.names, *holders]))
    absent = {_shape(name) for name in names_in(statement) if name_key(name) not in context}
    return any(
        _shape(name) in absent and name_key(name) not in name_key(statement)
        for text in holders
        for name in names_in(text)
    )


def _shape(name: str) -> str:
    return re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub(r"[a-z]", "a", re.sub(r"[A-Z]", "A", name))))


def _premise(quotes: Sequence[Quote]) -> str:
    """With the title in front, since a result sentence often says only "our method"."""
    parts = []
    for paper in dict.fromkeys(quote.paper for quote in quotes):
        heading = paper.title or (f"We present {paper.names[0]}" if paper.names else "")
        parts += [f"{heading.rstrip('.')}."] if heading else []
        parts += [quote.text for quote in sorted(quotes, key=lambda quote: quote.index) if quote.paper is paper]
    return " ".join(parts)
