"""Figures for answers and for the check, and for each miss the stage that lost it."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler

from assistant.answers import Answer, Status, Support, Turn, Writer
from assistant.chain import chain_with
from assistant.errors import InputError
from assistant.evidence.facts import contenders
from assistant.evidence.quotes import Evidence
from assistant.library import Library
from assistant.questions.kinds import Kind
from assistant.questions.targeting import Retrieved
from assistant.retrieval import Stages
from assistant.verification import verify
from assistant.writers.drafts import drafts
from assistant.writers.quotes import write_quotes
from eval.cases import Claim, Question, is_paper
from eval.grading import Marks, grade, is_right_paper
from eval.results import Miss, Outcome, figure, latency

_READ_AS = {"list": Kind.LIST, "compare": Kind.COMPARE, "yes_no": Kind.YES_NO}


class _Trace(BaseCallbackHandler):
    """What the chain's steps handed to each other, and what the LLM wrote before the check."""

    retrieved: Retrieved
    evidence: Evidence | None = None
    reply = ""
    _writing: object = None

    def on_chain_end(self, outputs: Any, **_: Any) -> None:
        if isinstance(outputs, Retrieved):
            self.retrieved = outputs
        elif isinstance(outputs, Evidence):
            self.evidence = outputs

    def on_llm_new_token(self, token: Any, **details: Any) -> None:
        if self.evidence:  # earlier calls rewrite the question, and later ones translate
            self._writing = self._writing or details["run_id"]
            self.reply += str(token) if self._writing == details["run_id"] else ""


def measure_answers(
    library: Library, questions: Sequence[Question], stages: Stages, tick: Callable[[], None]
) -> Outcome:
    chain = chain_with(library, stages)
    marks: dict[str, list[float]] = defaultdict(list)
    seconds, misses = [], []
    for question in questions:
        history: list[Turn] = []
        for asked in (*question.history, question.question):
            trace, started = _Trace(), time.perf_counter()
            answer = chain.invoke({"question": asked, "history": history}, {"callbacks": [trace]})
            seconds.append(time.perf_counter() - started)
            history.append(Turn.of(answer))
        earned = grade(question, answer)
        for name, values in ({name: [mark] for name, mark in earned.items()} | _llm_marks(trace.reply, answer)).items():
            marks[name] += values
        if missed := _missed(earned):
            misses.append(Miss(question.id, question.question, missed, _lost_by(question, answer, trace), answer.text))
        tick()
    return Outcome(
        [figure(name, values) for name, values in sorted(marks.items()) if values] + latency(seconds), misses
    )


def measure_claims(library: Library, claims: Sequence[Claim], tick: Callable[[], None]) -> Outcome:
    papers = list(library.papers())
    verdicts: dict[str, list[Support]] = defaultdict(list)
    seconds, misses = [], []
    for claim in claims:
        if not (ids := [paper.id for paper in papers if is_paper(paper, claim.paper)]):
            raise InputError(f"Statement {claim.id} is about {claim.paper}, which is not among the papers. Add it.")
        started, label = time.perf_counter(), "supported" if claim.supported else "unsupported"
        verdict = verify(library, claim.statement, papers=ids)
        seconds.append(time.perf_counter() - started)
        verdicts[label].append(verdict.support)
        if (verdict.support is Support.VERIFIED) != claim.supported:
            misses.append(Miss(claim.id, claim.statement, (f"{label} {verdict.support}",), "verify", verdict.reason))
        tick()
    figures = [
        figure(f"{label} {support}", [given is support for given in verdicts[label]])
        for label in sorted(verdicts)
        for support in (Support.VERIFIED, Support.REJECTED)
    ]
    return Outcome(figures + latency(seconds), misses)


def _missed(marks: Marks) -> tuple[str, ...]:
    return tuple(name for name, mark in marks.items() if mark < 1 and name != "short answer given")


def _llm_marks(reply: str, answer: Answer) -> dict[str, list[float]]:
    if not reply:
        return {}
    written = drafts(reply, finished=True)
    own = [s for s in answer.statements if s.support is not Support.QUOTED or s.text in reply]
    shown = own if answer.writer is Writer.LLM else []
    verified = [float(statement.support is not Support.UNVERIFIED) for statement in shown]
    return {
        "LLM, before the check: sentences with a citation": [bool(d.cited) for d in written],
        "LLM, before the check: sentences verified": verified + [0.0] * len(answer.withheld),
        "LLM, after the check: sentences with a citation": [bool(statement.citations) for statement in shown],
        "LLM, after the check: sentences verified": verified,
        "LLM: answers that fell back to quotes": [answer.writer is Writer.QUOTES],
    }


def _lost_by(question: Question, answer: Answer, trace: _Trace) -> str:
    retrieved = trace.retrieved
    if trace.evidence and not _missed(grade(question, write_quotes(trace.evidence))):
        return "write"
    if question.kind == "unanswerable":
        return "refuse"
    if _READ_AS.get(question.kind, retrieved.inquiry.kind) is not retrieved.inquiry.kind:
        return "understand"
    if not any(is_right_paper(candidate.paper, question) for candidate in retrieved.candidates):
        return "understand" if retrieved.settled or answer.status is Status.ABOUT_LIBRARY else "retrieve"
    if answer.status is not Status.ANSWERED:
        return "refuse"
    if question.kind != "list" and not any(is_right_paper(c.paper, question) for c in contenders(retrieved)):
        return "rerank"
    return "short answer" if _missed(grade(question, answer)) == ("short answer precision",) else "select evidence"
