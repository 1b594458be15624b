"""Fits assistant/evidence/weights.json:  python -m eval.fitting DATA WORK

DATA has the folders arxiv, bioasq and pubmedqa. WORK receives the libraries, and every question set as a folder that
`abstracts eval` reads. Never fitted on: the two held-out arXiv sets, and every second BioASQ and PubMedQA question.
"""

import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, softmax

from assistant import Turn, ask
from assistant.evidence import weights
from assistant.evidence.facts import fact_options, is_pointed_at, nameless_question
from assistant.evidence.gates import found_features, match_features, stated_features, sure_features
from assistant.evidence.lists import ROUND
from assistant.evidence.short_answers import whole_phrase
from assistant.evidence.weighing import Option, ranked, weigh_findings
from assistant.evidence.weights import Features
from assistant.library import Library
from assistant.questions.inquiry import Request, understand
from assistant.questions.kinds import Kind
from assistant.questions.targeting import Retrieved, retrieve
from assistant.questions.wants import wants_of
from assistant.retrieval import ALL_STAGES, reranked
from assistant.settings import Settings
from assistant.verification.checking import nearest_quotes
from assistant.verification.doubts import weigh_doubts
from assistant.verification.particulars import foreign_figures, foreign_names
from assistant.words import stems
from eval.arxiv_sets import FITTED_ON, write_sets
from eval.cases import Claim, Question, is_paper, read_claims, read_questions
from eval.grading import contains, is_conclusion, is_right_paper
from ingest import add_files

Vector = NDArray[np.float64]
Example = tuple[Features, bool]
_HALVED = ("bioasq", "pubmedqa")
_PENALTY = 0.5  # on the squared weights


@dataclass(frozen=True)
class Reading:
    library: Library
    question: Question
    retrieved: Retrieved
    options: list[Option]


@dataclass(frozen=True)
class Examples:
    choices: dict[str, list[list[Example]]] = field(default_factory=lambda: defaultdict(list))  # pick one of each list
    decisions: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    readings: list[Reading] = field(default_factory=list)


def collect(library: Library, question: Question, examples: Examples) -> None:
    if question.kind == "compare" or question.why == "no_such_method":
        return
    history: list[Turn] = []
    for earlier in question.history:
        history.append(Turn.of(ask(library, earlier, history=history)))
    retrieved = retrieve(
        library, understand(library, Request(question.question, tuple(history)), ALL_STAGES), ALL_STAGES
    )
    inquiry, candidates = retrieved.inquiry, retrieved.candidates
    if inquiry.kind is Kind.LIST and question.kind == "list":
        judged, rarity = (
            reranked(inquiry.subject, candidates[: 2 * ROUND]),
            library.keywords.rarity(stems(inquiry.subject)),
        )
        examples.decisions["match"] += [
            (match_features(rarity, c, judged[:ROUND]), is_right_paper(c.paper, question)) for c in judged
        ]
    if inquiry.kind not in (Kind.FACT, Kind.YES_NO) or not candidates or question.kind == "list":
        return
    absent = question.why in ("off_topic", "paper_absent")
    if not retrieved.settled and (absent or any(is_right_paper(c.paper, question) for c in candidates[:3])):
        examples.decisions["found"].append((found_features(library, retrieved), not absent))
    if question.kind == "yes_no":
        if is_right_paper(candidates[0].paper, question):
            options = weigh_findings(library, inquiry.text, candidates[0], ALL_STAGES)
            # A call for more research is part of the conclusion, but no finding.
            findings = [is_conclusion(o.quote.text, question) and not o.features["outlook"] for o in options]
            examples.choices["finding"].append(
                [(o.features, right) for o, right in zip(options, findings, strict=True)]
            )
    elif not absent:
        options = fact_options(library, retrieved, ALL_STAGES)
        examples.readings.append(Reading(library, question, retrieved, options))
        examples.choices["sentence"].append([(option.features, _answers(option, question)) for option in options])


def collect_from_ranking(reading: Reading, examples: Examples) -> None:
    """These two decisions look at the sentence that the fitted ranking puts first."""
    question, order = reading.question, ranked(reading.options, "sentence")
    nameless = nameless_question(reading.retrieved)
    wants = wants_of(nameless)
    if question.why or any(_answers(option, question) for option, _ in order[:3]):
        features = stated_features(reading.library, nameless, order, is_pointed_at(reading.retrieved))
        examples.decisions["stated"].append((features, not question.why))
    if question.kind != "how" and not wants.reason and (short := whole_phrase(order[0][0], wants.thing)):
        examples.decisions["sure"].append((sure_features(order, wants), contains(short, question.answers)))


def collect_claims(library: Library, claims: Sequence[Claim], examples: Examples) -> None:
    """Only those that reach the fitted model: a foreign figure or name is rejected before it."""
    papers = list(library.papers())
    for claim in claims:
        own = [paper for paper in papers if is_paper(paper, claim.paper)]
        if not foreign_names(claim.statement, own) and all(f.spelled for f in foreign_figures(claim.statement, own)):
            doubts = weigh_doubts(claim.statement, nearest_quotes(claim.statement, own))
            examples.decisions["supported"].append((doubts.features, claim.supported))


def _answers(option: Option, question: Question) -> bool:
    return is_right_paper(option.quote.paper, question) and contains(option.quote.text, question.answers)


def fit_choice(groups: Sequence[Sequence[Example]]) -> dict[str, float]:
    """Softmax over each group, maximising the chance of its right members."""
    names = sorted(groups[0][0][0])
    usable = [_arrays(group, names) for group in groups if any(right for _, right in group)]

    def loss(w: Vector) -> tuple[float, Vector]:
        total, slope = 0.0, np.zeros_like(w)
        for x, right in usable:
            chances = softmax(x @ w)
            mass = chances[right].sum()
            total -= np.log(mass)
            slope += chances @ x - chances[right] @ x[right] / mass
        return total, slope

    return _minimised(loss, names)


def fit_decision(examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression."""
    names = [*sorted(examples[0][0]), "bias"]
    x, right = _arrays([({**features, "bias": 1.0}, label) for features, label in examples], names)
    return _minimised(
        lambda w: (np.logaddexp(0, np.where(right, -1, 1) * (x @ w)).sum(), (expit(x @ w) - right) @ x), names
    )


def _arrays(examples: Sequence[Example], names: list[str]) -> tuple[Vector, NDArray[np.bool_]]:
    return np.array([[features[name] for name in names] for features, _ in examples]), np.array(
        [r for _, r in examples]
    )


def _minimised(loss: Callable[[Vector], tuple[float, Vector]], names: list[str]) -> dict[str, float]:
    def penalised(w: Vector) -> tuple[float, Vector]:
        value, slope = loss(w)
        return value + _PENALTY * float(w @ w), slope + 2 * _PENALTY * w

    best = minimize(penalised, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def write_halves(data: Path, work: Path) -> None:
    for name in _HALVED:
        lines = (data / name / "questions.jsonl").read_bytes().splitlines(keepends=True)
        for folder, half in ((work / name, lines[::2]), (work / f"{name}-held-out", lines[1::2])):
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(data / name / "papers.jsonl", folder / "papers.jsonl")
            (folder / "questions.jsonl").write_bytes(b"".join(half))


def main(data: Path, work: Path) -> Examples:
    write_sets(data / "arxiv", work)
    write_halves(data, work)
    examples = Examples()
    for name in FITTED_ON + _HALVED:
        with Library(settings=Settings(library=work / "libraries" / name)) as library:
            add_files(library, [work / name / "papers.jsonl"])
            for question in read_questions(work / name / "questions.jsonl"):
                collect(library, question, examples)
            if name in FITTED_ON:
                collect_claims(library, read_claims(work / name / "statements.jsonl"), examples)
    models = weights.fitted()
    models |= {name: fit_choice(groups) for name, groups in examples.choices.items()}
    for reading in examples.readings:
        collect_from_ranking(reading, examples)
    models |= {name: fit_decision(decisions) for name, decisions in examples.decisions.items()}
    Path(str(files("assistant.evidence") / "weights.json")).write_text(
        json.dumps(models, indent=1, sort_keys=True) + "\n"
    )
    return examples


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
