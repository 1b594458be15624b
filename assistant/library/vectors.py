"""The vectors in Chroma, embedded or on a server. Derived from the catalog.

Embedded Chroma loses vectors when two processes use it, and can break when killed. So one process at a time owns
it, and its folder is sealed only by a clean close. It holds ids and vectors alone: storing the texts too would
triple the write time and take six times the space.
"""

import contextlib
import logging
import threading
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from assistant.library.catalog import START, Catalog, Position
from assistant.library.seal import empty, seal, sealed_position, unseal
from assistant.settings import Settings, silence_telemetry

_INDEX = {"hnsw": {"space": "cosine", "ef_search": 400}}  # at 200, recall@10 was down to 0.983 by 50,000 papers
_SERVER_TIMEOUT = 20  # seconds

log = logging.getLogger(__name__)


class Vectors:
    def __init__(self, folder: Path, catalog: Catalog, settings: Settings) -> None:
        self._folder, self._catalog, self._settings = folder, catalog, settings
        self._owner = FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)
        self._lock = threading.RLock()
        self._client: Any = None
        self._collection: Any = None
        self._position: Position | None = None  # None while Chroma can't be relied on
        self._unsaved: dict[object, Position] = {}  # by the id of the embedded collection
        self.trouble: str | None = None

    def catch_up(self, stop: threading.Event | None = None) -> bool:
        """False where another process is at it, or Chroma fails; the exact scan then answers."""
        with self._lock:
            if self._position == self._catalog.head():
                return True
            try:
                if not self._owner.is_locked:
                    self._owner.acquire()
                self._apply_changes(stop or threading.Event())
            except Timeout:
                return False
            except Exception as error:  # Chroma raises its own errors, ValueError, and those of its HTTP client
                self._give_up(error)
                return False
            finally:
                if self._settings.chroma_url:
                    self._owner.release()
            self.trouble = None
            return True

    def is_at_rest(self) -> bool:
        """Closed, with nothing to catch up on. Opening it takes a second."""
        return not self._settings.chroma_url and sealed_position(self._folder) == self._catalog.head()

    def search(self, query: NDArray[np.float32], top: int) -> dict[int, float] | None:
        """Each paper's best cosine among the nearest passages; None where Chroma can't say."""
        collection = self._collection
        if collection is None or self._position != self._catalog.head():
            return None
        try:
            reply = collection.query(query_embeddings=query[None], n_results=top, include=["distances"])
        except Exception as error:
            with self._lock:
                self._give_up(error)
            return None
        found: dict[int, float] = {}
        for id_, distance in zip(reply["ids"][0], reply["distances"][0], strict=True):
            found.setdefault(int(id_.partition(":")[0]), 1 - distance)
        return found

    def close(self) -> None:
        with self._lock:
            position, self._position = self._position, None
            client, collection = self._client, self._collection
            self._client = self._collection = None
            with contextlib.suppress(Exception):  # an unsealed folder is simply built again
                if client is not None:
                    # Clients are cached by path, and a stale one would outlive a rebuild.
                    with contextlib.closing(client):
                        if position is not None and self._unsaved:
                            _save_position(collection, position)
                    if position is not None and not self._settings.chroma_url:
                        seal(self._folder, position)
            self._unsaved = {}
            self._owner.release()

    def _give_up(self, error: Exception) -> None:
        self._position = None
        self.close()
        where = "The Chroma server can't be reached or refuses" if self._settings.chroma_url else "Chroma failed"
        hint = "ABSTRACTS_CHROMA_URL and ABSTRACTS_CHROMA_TOKEN" if self._settings.chroma_url else "the free disk space"
        if self.trouble is None:
            self.trouble = f"{where}, so the catalog's own vectors are searched. Nothing is lost; check {hint}."
            log.warning("%s (%s)", self.trouble, type(error).__name__)

    def _apply_changes(self, stop: threading.Event) -> None:
        self._position = None
        collection = self._open_collection()
        position = self._position_of(collection)
        size = min(self._client.get_max_batch_size(), 1000)
        for changes in self._catalog.changes(position):
            removed = [f"{paper}:{passage}" for paper, passage in changes.removed_passages]
            for at in range(0, len(removed), size):
                collection.delete(ids=removed[at : at + size])
            fresh = self._catalog.vectors(changes.papers)
            ids = [f"{paper}:{passage}" for paper, passage in zip(fresh.papers, fresh.passages, strict=True)]
            for at in range(0, len(ids), size):
                collection.upsert(ids=ids[at : at + size], embeddings=fresh.matrix[at : at + size])
            position = changes.position
            if self._settings.chroma_url:
                _save_position(collection, position)
            else:  # saved on closing: the embedded call holds the GIL for long enough to stall a busy server
                self._unsaved = {collection.id: position}
            if stop.is_set():
                break
        self._collection, self._position = collection, position

    def _open_collection(self) -> Any:
        about = self._catalog.about()
        name = f"abstracts-{about.uuid}-{about.generation}"
        if self._collection is not None and self._collection.name != name:
            self._client.close()
            self._client = self._collection = None
        if self._client is None:
            self._client = self._connect()
            for other in self._client.list_collections():
                if other.name.startswith(f"abstracts-{about.uuid}-") and other.name != name:
                    self._client.delete_collection(other.name)
        # Without embedding_function=None, Chroma attaches a default one that downloads a model.
        collection = self._client.get_or_create_collection(name, configuration=_INDEX, embedding_function=None)
        if self._catalog.is_on_log(self._position_of(collection)):
            return collection
        self._client.delete_collection(name)
        return self._client.create_collection(name, configuration=_INDEX, embedding_function=None)

    def _position_of(self, collection: Any) -> Position:
        stated = (collection.metadata or {}).get("position")
        saved = (int(stated.split()[0]), int(stated.split()[1])) if stated else START
        return self._unsaved.get(collection.id, saved)

    def _connect(self) -> Any:
        silence_telemetry()
        import chromadb

        options = chromadb.config.Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
        if self._settings.chroma_url:
            return _connect_to_server(self._settings.chroma_url, self._settings.chroma_token, options)
        position = sealed_position(self._folder)
        if position is None or not self._catalog.is_on_log(position):
            empty(self._folder)
        unseal(self._folder)
        return chromadb.PersistentClient(self._folder, options)


def _connect_to_server(url: str, token: str | None, options: Any) -> Any:
    import chromadb

    parts = urlsplit(url if "://" in url else f"http://{url}")
    place = {name: values[0] for name, values in parse_qs(parts.query).items() if name in ("tenant", "database")}
    headers = {"Authorization": f"Bearer {token}", "X-Chroma-Token": token} if token else None
    secure = parts.scheme == "https"
    port = parts.port or (443 if secure else 80)
    address = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
    client: Any = chromadb.HttpClient(address, port, secure, headers, options, **place)
    client._server._session.timeout = _SERVER_TIMEOUT  # Chroma has no setting for it, and would wait for ever
    return client


def _save_position(collection: Any, position: Position) -> None:
    collection.modify(metadata={"position": "{} {}".format(*position)})
