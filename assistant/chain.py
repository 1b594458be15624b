"""The one chain behind the page, the API, the command line and the evaluation."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextvars import copy_context
from dataclasses import replace
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langsmith import tracing_context

from assistant.answers import Answer, Status, Turn
from assistant.errors import InputError
from assistant.evidence.quotes import Evidence
from assistant.evidence.selection import select
from assistant.library import Library
from assistant.limits import MAX_HISTORY, checked_text
from assistant.models.embedder import LocalEmbedder
from assistant.models.reader import read
from assistant.models.reranker import relevance
from assistant.papers import Filter
from assistant.questions.inquiry import Request, understand
from assistant.questions.rewriting import rewritten
from assistant.questions.targeting import retrieve
from assistant.retrieval import ALL_STAGES, Stages
from assistant.writers.llm import write_with_llm
from assistant.writers.quotes import write_quotes

ChainInput = str | Mapping[str, Any]


def build_chain(library: Library) -> Runnable[ChainInput, Answer]:
    """Takes a question, or a mapping with `question` and optionally `history`, `filter` and `cancel` (an Event).

    `stream` yields the answer as it grows, and `invoke` gives the last of those.
    """
    return chain_with(library, ALL_STAGES)


def chain_with(library: Library, stages: Stages) -> Runnable[ChainInput, Answer]:
    def write(evidence: Evidence) -> Iterator[Answer]:
        troubles = filter(None, (library.vectors.trouble, evidence.inquiry.request.llm_trouble))
        evidence = replace(evidence, notes=(*evidence.notes, *troubles))
        if library.settings.model and evidence.status is Status.ANSWERED and not evidence.inquiry.request.llm_trouble:
            yield from write_with_llm(library, evidence)
        else:
            yield write_quotes(evidence)

    steps: list[Runnable[Any, Any]] = [
        RunnableLambda(lambda given: rewritten(library.settings, _request(given)), name="rewrite"),
        RunnableLambda(lambda request: understand(library, request, stages), name="understand"),
        RunnableLambda(lambda inquiry: retrieve(library, inquiry, stages), name="retrieve"),
        RunnableLambda(lambda retrieved: select(library, retrieved, stages), name="select_evidence"),
        RunnableLambda(write),
    ]
    return _Private(steps[0].pipe(*steps[1:], name="ask_abstracts"), trace=library.settings.trace)


def ask(library: Library, question: str, *, history: Sequence[Turn] = (), filter: Filter | None = None) -> Answer:
    return build_chain(library).invoke({"question": question, "history": history, "filter": filter})


def warm_up(library: Library) -> None:
    """Download and load the models that answering needs, so that the first question doesn't wait."""
    embedders = [embedder for embedder in (LocalEmbedder(), library.embedder()) if isinstance(embedder, LocalEmbedder)]
    for texts in (["Ready."], ["Ready.", "Set."]):  # one text and several run on different sessions
        for embedder in embedders:
            embedder.vectors(texts)
        relevance("Ready?", texts)
        read(["Ready?"], texts)
    if not library.catalog.is_empty():
        library.keywords.catch_up()


class _Private(Runnable[ChainInput, Answer]):
    """LANGSMITH_TRACING in a user's environment would upload every question. Only our own setting may."""

    name = "ask_abstracts"

    def __init__(self, steps: Runnable[ChainInput, Answer], *, trace: bool) -> None:
        self._steps, self._trace = steps, trace

    def invoke(self, input: ChainInput, config: RunnableConfig | None = None, **kwargs: Any) -> Answer:
        with tracing_context(enabled=self._trace):
            return self._steps.invoke(input, config, **kwargs)

    def stream(self, input: ChainInput, config: RunnableConfig | None = None, **kwargs: Any) -> Iterator[Answer]:
        with tracing_context(enabled=self._trace):
            context = copy_context()  # a generator may be resumed on any thread
        snapshots = self._steps.stream(input, config, **kwargs)
        while (snapshot := context.run(next, snapshots, None)) is not None:
            yield snapshot


def _request(given: ChainInput) -> Request:
    fields: Mapping[str, Any] = {"question": given} if isinstance(given, str) else given
    if not isinstance(fields, Mapping) or not isinstance(fields.get("question"), str):
        raise InputError("Give the chain a question, or a mapping with the key 'question'.")
    history = tuple(Turn(**turn) if isinstance(turn, Mapping) else turn for turn in fields.get("history") or ())
    only = fields.get("filter") or Filter()
    return Request(
        checked_text(fields["question"], "question"),
        history[-MAX_HISTORY:],
        Filter(**only) if isinstance(only, Mapping) else only,
        fields.get("cancel") or threading.Event(),
    )
