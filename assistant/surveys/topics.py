"""The lay of the land: papers clustered by the vectors that are already stored. No model runs."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from assistant.library import Library
from assistant.papers import Filter, Paper
from assistant.retrieval import full_text
from assistant.words import STOP_WORDS, stems

Matrix = NDArray[np.float32]
_MAX_TOPICS = 12
_FITTED_ON = 5000  # papers
_NAMED_FROM = 80  # papers of each topic
_PROSE = """
paper papers study studies work propose proposed present presents show shows shown result results method methods
approach large small high low research studied general particular different various
approaches based using use used uses new novel however existing two one three across within without first demonstrate
provide significant significantly conclusion conclusions background objective found may well et al including compared
"""


@dataclass(frozen=True)
class Topic:
    name: str
    terms: tuple[str, ...]
    papers: tuple[str, ...]  # ids, the most typical first


@dataclass(frozen=True)
class Overview:
    papers: int
    topics: tuple[Topic, ...]  # the largest first
    years: dict[int, int]


def topics(library: Library, *, filter: Filter | None = None) -> Overview:
    numbers, vectors = _paper_vectors(library, library.catalog.select(filter or Filter()))
    if not numbers:
        return Overview(0, (), {})
    likeness = vectors @ _centres(vectors).T
    homes, typicality = likeness.argmax(axis=1), likeness.max(axis=1)
    order = np.argsort(-typicality, kind="stable")
    groups = [[numbers[at] for at in order[homes[order] == home]] for home in np.unique(homes)]
    groups.sort(key=len, reverse=True)
    samples = [list(library.catalog.papers(group[:: len(group) // _NAMED_FROM + 1]).values()) for group in groups]
    ids = library.catalog.ids(numbers)
    found = tuple(
        Topic(", ".join(terms[:3]) or sample[0].label, terms, tuple(ids[number] for number in group if number in ids))
        for group, sample, terms in zip(groups, samples, _distinctive_terms(samples), strict=True)
    )
    return Overview(len(numbers), found, library.catalog.years(numbers))


def _paper_vectors(library: Library, numbers: list[int]) -> tuple[list[int], Matrix]:
    found: list[int] = []
    blocks = []
    for at in range(0, len(numbers), 4000):
        stored = library.catalog.vectors(numbers[at : at + 4000])
        order = np.argsort(stored.papers, kind="stable")
        papers, starts = np.unique(stored.papers[order], return_index=True)
        found += papers.tolist()
        blocks += [_unit(np.add.reduceat(stored.matrix[order], starts))] if len(papers) else []
    return found, np.concatenate(blocks) if blocks else np.zeros((0, 0), np.float32)


def _centres(vectors: Matrix) -> Matrix:
    """Spherical k-means with k-means++ starts: the best of a few seeded runs, so the topics don't change by chance."""
    random = np.random.default_rng(0)
    count = min(max(round(math.sqrt(len(vectors) / 2)), 1), _MAX_TOPICS)
    points = vectors[random.permutation(len(vectors))[:_FITTED_ON]]
    runs = []
    for _ in range(4 if len(points) > 500 else 20):
        centres = points[random.integers(len(points), size=1)]
        while len(centres) < count:
            distance = np.maximum(1 - (points @ centres.T).max(axis=1).astype(float), 1e-9)
            centres = np.vstack([centres, points[random.choice(len(points), p=distance / distance.sum())]])
        for _ in range(20):
            members = (points @ centres.T).argmax(axis=1) == np.arange(count)[:, None]
            centres = _unit(members.astype(np.float32) @ points)
        runs.append(centres)
    return max(runs, key=lambda centres: float((points @ centres.T).max(axis=1).sum()))


def _unit(matrix: Matrix) -> Matrix:
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9), np.float32)


def _distinctive_terms(samples: list[list[Paper]]) -> list[tuple[str, ...]]:
    """Words and pairs that many of a topic's papers use, and few of the others."""
    dull = STOP_WORDS | set(_PROSE.split())
    spellings: Counter[str] = Counter()
    counts: list[Counter[str]] = [Counter() for _ in samples]
    for sample, count in zip(samples, counts, strict=True):
        for paper in sample:
            terms = _terms(full_text(paper), dull)
            spellings.update(terms)
            for term, uses in Counter(term.lower() for term in terms).items():
                count[term] += min(uses, 3) + 1
    spelling = {term.lower(): term for term, _ in reversed(spellings.most_common())}
    total, everyone = sum(counts, Counter[str]()), sum(map(len, samples))
    named = []
    for sample, count in zip(samples, counts, strict=True):
        merits = {}
        for term, uses in count.items():
            inside, outside = uses / len(sample), (total[term] - uses) / max(everyone - len(sample), 1)
            merits[term] = inside * math.log((inside + 0.2) / (outside + 0.2)) * (1.7 if " " in term else 1)
        chosen: list[str] = []
        for term in sorted(merits, key=lambda term: (-merits[term], term))[:60]:
            if not set(stems(term)) & set(stems(" ".join(chosen))):
                chosen.append(term)
        named.append(tuple(spelling[term] for term in chosen[:6]))
    return named


def _terms(text: str, dull: frozenset[str]) -> list[str]:
    tokens = re.findall(r"\w[\w-]*|[^\w\s]", text)
    words = [token if len(token) > 1 and token[0].isalpha() and token.lower() not in dull else "" for token in tokens]
    return [word for word in words if len(word) > 2] + [f"{a} {b}" for a, b in pairwise(words) if a and b]
