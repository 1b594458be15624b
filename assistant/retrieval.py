"""Hybrid search. Names matter and vectors blur them, so keywords and meaning count equally."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.errors import InputError
from assistant.library import Library
from assistant.limits import MAX_TOP, checked_text
from assistant.models.reranker import relevance
from assistant.models.runtime import Floats
from assistant.papers import Filter, Hit, Paper

_POOL = 100
_SEARCH_DEPTH = 16
_SEARCH_BLEND = 0.3  # alone, the reranker orders claims and keywords worse than the hybrid does
_BROAD_FILTER = 0.25  # of the library


@dataclass(frozen=True)
class Stages:
    """The evaluation switches these off one by one, to show what each is worth."""

    vectors: bool = True
    keywords: bool = True
    reranker: bool = True
    names: bool = True
    reader: bool = True


ALL_STAGES = Stages()
EVERYTHING = Filter()


@dataclass(frozen=True)
class Candidate:
    number: int
    paper: Paper
    score: float = 1.0  # from 0 to 1, among the candidates for this query
    cosine: float = 0.0
    relevance: float = 0.0  # the reranker's logit


def full_text(paper: Paper) -> str:
    return f"{paper.title.rstrip('.')}. {paper.abstract}" if paper.title else paper.abstract


def hybrid(
    library: Library, query: str, top: int, only: Filter = EVERYTHING, stages: Stages = ALL_STAGES
) -> list[Candidate]:
    """The mean of min-max scaled cosine and BM25, which beat reciprocal rank fusion on SciFact."""
    allowed = library.allowed(only)
    if library.catalog.is_empty() or (allowed is not None and not len(allowed)):
        return []
    pool = max(top, _POOL)
    cosines = _nearest(library, library.embedder().vectors([query], "query")[0], pool, only) if stages.vectors else {}
    keywords = library.keywords.search(query, pool, only, allowed) if stages.keywords else {}
    by_meaning, by_words = _scaled(cosines), _scaled(keywords, floor=0.0 if len(keywords) < pool else None)
    scores = {n: (by_meaning.get(n, 0) + by_words.get(n, 0)) / 2 for n in by_meaning.keys() | by_words.keys()}
    papers = library.catalog.papers(sorted(scores, key=lambda number: (-scores[number], number))[:top])
    farthest = min(cosines.values(), default=0.0)
    return [Candidate(n, paper, scores[n], cosines.get(n, farthest)) for n, paper in papers.items()]


def reranked(query: str, candidates: Sequence[Candidate], stages: Stages = ALL_STAGES) -> list[Candidate]:
    """In the same order, with `relevance` filled in."""
    if not stages.reranker:
        return list(candidates)
    logits = relevance(query, [full_text(candidate.paper) for candidate in candidates])
    return [replace(candidate, relevance=logit) for candidate, logit in zip(candidates, logits, strict=True)]


def search(library: Library, query: str, *, top: int = 10, filter: Filter | None = None) -> list[Hit]:
    """The best papers first, each once."""
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"top is {top}. Choose a number from 1 to {MAX_TOP}.")
    return ranked_hits(library, checked_text(query, "query"), top, filter or EVERYTHING, ALL_STAGES)


def ranked_hits(library: Library, query: str, top: int, only: Filter, stages: Stages) -> list[Hit]:
    candidates = hybrid(library, query, max(top, _SEARCH_DEPTH), only, stages)
    logits = _scaled({c.number: c.relevance for c in reranked(query, candidates[:_SEARCH_DEPTH], stages)})
    hits = [Hit(c.paper, (1 - _SEARCH_BLEND) * c.score + _SEARCH_BLEND * logits.get(c.number, 0)) for c in candidates]
    return sorted(hits, key=lambda hit: -hit.score)[:top]


def _nearest(library: Library, query: Floats, top: int, only: Filter) -> dict[int, float]:
    """Chroma's own filters are slower than a scan. A broad filter is applied to a longer list instead."""
    allowed = library.allowed(only)
    share = 1.0 if allowed is None else len(allowed) / max(library.keywords.catch_up().num_docs, 1)
    found = library.vectors.search(query, int(1.5 * top / share)) if share >= _BROAD_FILTER else None
    if found is not None and allowed is not None:
        numbers = np.fromiter(found, np.int64)
        found = {int(number): found[number] for number in numbers[np.isin(numbers, allowed)]}
        found = found if len(found) >= min(top, len(allowed)) // 2 else None
    return library.scan.search(query, top, allowed) if found is None else dict(list(found.items())[:top])


def _scaled(scores: dict[int, float], floor: float | None = None) -> dict[int, float]:
    low = min(scores.values(), default=0.0) if floor is None else floor
    spread = max(scores.values(), default=0.0) - low
    return {number: (score - low) / spread if spread else 1.0 for number, score in scores.items()}
