"""A library is one folder: the catalog, and the two indexes that are derived from it."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from assistant.errors import AbstractsError, LibraryError, NotFoundError
from assistant.library.catalog import Catalog, Position
from assistant.library.keywords import Keywords
from assistant.library.scan import Scan
from assistant.library.vectors import Vectors
from assistant.papers import Filter, Paper
from assistant.settings import DEFAULT_EMBEDDER, Settings, embedder_name

if TYPE_CHECKING:
    from assistant.models.embedder import Embedder

_FOLLOW_INTERVAL = 2.0  # seconds

log = logging.getLogger(__name__)


class Library:
    """Opens the library in a folder, making it if need be. Threads may share one.

    Public: the constructor, `with`, `close`, `len`, `papers` and `paper`. The rest serves the other layers.
    """

    def __init__(self, folder: str | Path | None = None, *, settings: Settings | None = None) -> None:
        settings = settings or Settings.load()
        self.settings = replace(settings, library=Path(folder or settings.library).expanduser().absolute())
        self.catalog = Catalog(self.settings.library / "catalog.sqlite")
        self.default_embedder = embedder_name(self.settings.embedder or DEFAULT_EMBEDDER)
        stored = self.catalog.about().embedder
        if self.settings.embedder and stored not in (None, self.default_embedder):
            self.catalog.database.close()
            raise LibraryError(
                f"This library was made with the embedder {stored}, but ABSTRACTS_EMBEDDER is "
                f"{self.settings.embedder}. "
                f"Unset it, or convert the library: abstracts rebuild --embedder {self.settings.embedder}"
            )
        self.keywords = Keywords(self.settings.library / "keywords", self.catalog)
        self.vectors = Vectors(self.settings.library / "chroma", self.catalog, self.settings)
        self.scan = Scan(self.catalog)
        self._embedders: dict[str, Embedder] = {}
        self._selected = lru_cache(maxsize=16)(self._select)
        self._name_keys = lru_cache(maxsize=1)(lambda _head: self.catalog.name_keys())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self.catalog.count()

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        self.vectors.close()
        self.catalog.database.close()

    def papers(self, filter: Filter | None = None) -> Iterator[Paper]:
        """In the order that they were added."""
        return self.catalog.stream(self.catalog.select(filter or Filter()))

    def paper(self, id: str) -> Paper:
        return next(iter(self.require([id]).values()))

    def require(self, ids: Iterable[str]) -> dict[int, Paper]:
        """The papers by number, in the order given."""
        wanted = list(ids)
        numbers = self.catalog.numbers(wanted)
        papers = self.catalog.papers(numbers.values())
        for id_ in wanted:
            if numbers.get(id_) not in papers:
                raise NotFoundError(f"No paper in the library has the id {id_[:40]!r}. `abstracts list` shows the ids.")
        return papers

    def embedder(self, name: str | None = None) -> "Embedder":
        """By default the library's own, looked up each time, as a rebuild may change it."""
        from assistant.models.embedder import open_embedder

        name = name or self.catalog.about().embedder or self.default_embedder
        if name not in self._embedders:
            self._embedders[name] = open_embedder(name, self.settings)
        return self._embedders[name]

    def allowed(self, only: Filter) -> NDArray[np.int64] | None:
        """The numbers of the papers that pass the filter; None where it sets no condition."""
        if only.year_from is None and only.year_to is None and not only.author and only.papers is None:
            return None
        papers = None if only.papers is None else tuple(only.papers)
        return self._selected(replace(only, papers=papers), self.catalog.head())

    def _select(self, only: Filter, _head: Position) -> NDArray[np.int64]:
        return np.array(self.catalog.select(only), np.int64)

    def name_keys(self) -> list[str]:
        return self._name_keys(self.catalog.head())

    def catch_up(self) -> None:
        self.keywords.catch_up()
        self.vectors.catch_up()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Keep both indexes up with the catalog in the background, whoever writes to it."""
        stop = threading.Event()

        def follow() -> None:
            complaint = None
            while not stop.is_set():
                try:
                    self.keywords.catch_up()
                    self.vectors.catch_up(stop)
                except AbstractsError as error:
                    if complaint != (complaint := str(error)):
                        log.warning("%s", error)
                stop.wait(_FOLLOW_INTERVAL)

        follower = threading.Thread(target=follow, name="follow-catalog", daemon=True)
        follower.start()
        try:
            yield
        finally:
            stop.set()
            follower.join()
