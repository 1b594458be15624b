"""Retrieval figures, for our search and for what a user would otherwise write."""

import time
from collections.abc import Callable, Sequence

import ir_measures
import numpy as np
from langchain_text_splitters import RecursiveCharacterTextSplitter

from assistant.library import Library
from assistant.papers import Paper
from assistant.retrieval import EVERYTHING, Stages, full_text, ranked_hits
from eval.cases import is_paper
from eval.datasets import Query
from eval.results import Miss, Outcome, figure, latency

Search = Callable[[str], list[Paper]]
_TOP = 10
_MEASURES = ("nDCG@10", "R@10", "RR@10")


def our_search(library: Library, stages: Stages) -> Search:
    return lambda query: [hit.paper for hit in ranked_hits(library, query, _TOP, EVERYTHING, stages)]


def tutorial_search(library: Library) -> Search:
    """1000-character chunks that overlap by 200, and vectors alone; with the library's embedder and an exact scan."""
    splitter, embedder = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200), library.embedder()
    chunks = [(paper, text) for paper in library.papers() for text in splitter.split_text(full_text(paper))]
    batches = (chunks[at : at + embedder.batch] for at in range(0, len(chunks), embedder.batch))
    matrix = np.concatenate([embedder.vectors([text for _, text in batch]) for batch in batches])

    def search(query: str) -> list[Paper]:
        nearest = np.argsort(-(matrix @ embedder.vectors([query], "query")[0]))[: 10 * _TOP]
        return list(dict.fromkeys(chunks[at][0] for at in nearest))[:_TOP]

    return search


def measure_search(search: Search, queries: Sequence[Query], tick: Callable[[], None]) -> Outcome:
    run, seconds, misses = {}, [], []
    for query in queries:
        started = time.perf_counter()
        papers = search(query.text)
        seconds.append(time.perf_counter() - started)
        names = [
            name for paper in papers for name in [n for n in query.gains if is_paper(paper, n)] or [f"other {paper.id}"]
        ]
        run[query.id] = {name: float(-rank) for rank, name in enumerate(dict.fromkeys(names))}
        if not any(query.gains.get(name) for name in names):
            misses.append(Miss(query.id, query.text, ("R@10",), "retrieve", papers[0].label if papers else "nothing"))
        tick()
    judged = {query.id: query.gains for query in queries}
    scores = list(ir_measures.iter_calc([ir_measures.parse_measure(name) for name in _MEASURES], judged, run))
    figures = [figure(name, [score.value for score in scores if str(score.measure) == name]) for name in _MEASURES]
    return Outcome(figures + latency(seconds), misses)
