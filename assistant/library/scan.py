"""An exact search of the catalog's vectors, for when Chroma is not at hand, is behind, or would have to filter."""

import threading

import numpy as np
from numpy.typing import NDArray

from assistant.library.catalog import START, Catalog, PassageVectors

_BLOCK = 4000  # papers
_GONE = 0  # no paper has this number


class Scan:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._lock = threading.Lock()
        self._position = START
        self._blocks: list[PassageVectors] = []

    def search(self, query: NDArray[np.float32], top: int, allowed: NDArray[np.int64] | None) -> dict[int, float]:
        """Each paper's best cosine."""
        if allowed is not None and len(allowed) <= top:
            blocks = [self._catalog.vectors(allowed.tolist())]  # spares loading them all
        else:
            blocks = self._current()
        blocks = [block for block in blocks if len(block.papers)]
        if not blocks:
            return {}
        papers = np.concatenate([block.papers for block in blocks])
        wanted = papers != _GONE if allowed is None else np.isin(papers, allowed, kind="table")
        masks = np.split(wanted, np.cumsum([len(block.papers) for block in blocks])[:-1])
        scores = np.concatenate([_cosines(block, query, mask) for block, mask in zip(blocks, masks, strict=True)])
        papers = papers[wanted]
        best = np.argpartition(-scores, min(3 * top, len(scores) - 1))[: 3 * top] if len(scores) else papers
        found: dict[int, float] = {}
        for at in best[np.argsort(-scores[best])]:
            found.setdefault(int(papers[at]), float(scores[at]))
        return dict(list(found.items())[:top])

    def _current(self) -> list[PassageVectors]:
        with self._lock:
            if not self._catalog.is_on_log(self._position):
                self._position, self._blocks = START, []
            for changes in self._catalog.changes(self._position, _BLOCK):
                blocks = [_without(block, changes.papers) for block in self._blocks]
                fresh = self._catalog.vectors(changes.papers)
                if blocks and len(fresh.papers) and len(blocks[-1].papers) < _BLOCK:
                    fresh = _joined(blocks.pop(), fresh)
                self._blocks = [*blocks, fresh] if len(fresh.papers) else blocks
                self._position = changes.position
            return self._blocks


def _cosines(block: PassageVectors, query: NDArray[np.float32], mask: NDArray[np.bool_]) -> NDArray[np.float32]:
    # Picking rows first copies them, which pays only when they are few.
    return block.matrix[mask] @ query if mask.mean() < 0.25 else (block.matrix @ query)[mask]


def _without(block: PassageVectors, papers: list[int]) -> PassageVectors:
    return PassageVectors(block.passages, np.where(np.isin(block.papers, papers), _GONE, block.papers), block.matrix)


def _joined(first: PassageVectors, second: PassageVectors) -> PassageVectors:
    return PassageVectors(*map(np.concatenate, zip(vars(first).values(), vars(second).values(), strict=True)))
