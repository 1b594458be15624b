"""Texts to unit vectors, on this machine or through an OpenAI-compatible server."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from langchain_core.embeddings import Embeddings

from assistant.errors import ModelError
from assistant.models.hub import read_json
from assistant.models.runtime import WINDOW, Floats, Model, load_model
from assistant.settings import DEFAULT_EMBEDDER, Settings

REMOTE_PREFIX = "openai:"


class Embedder(Embeddings):
    name: str
    batch: int  # texts to embed between two saves

    @property
    @abstractmethod
    def window(self) -> int:
        """Tokens of text that the model reads."""

    @abstractmethod
    def count_tokens(self, text: str) -> int: ...

    @abstractmethod
    def _embed(self, texts: Sequence[str], role: str) -> Floats: ...

    def vectors(self, texts: Sequence[str], role: str = "passage") -> Floats:
        matrix = self._embed(texts, role)
        return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12), np.float32)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self.vectors(texts)] if texts else []

    def embed_query(self, text: str) -> list[float]:
        return list(self.vectors([text], "query")[0].tolist())


class LocalEmbedder(Embedder):
    batch = 512

    def __init__(self, name: str = DEFAULT_EMBEDDER) -> None:
        self.name = name

    @cached_property
    def _model(self) -> Model:
        return load_model(self.name)

    @cached_property
    def _trained_length(self) -> int:
        stated = read_json(self._model.folder / "sentence_bert_config.json").get("max_seq_length", 256)
        return min(int(stated), WINDOW)

    @property
    def window(self) -> int:
        return self._trained_length - 2 - self.count_tokens(self._prefix("passage"))

    def count_tokens(self, text: str) -> int:
        return len(self._model.encode(text, special=False))

    def _prefix(self, role: str) -> str:
        return f"{role}: " if "e5-" in Path(self.name).name else ""  # the E5 family was trained with these

    def _embed(self, texts: Sequence[str], role: str) -> Floats:
        model = self._model
        by_first = read_json(model.folder / "1_Pooling/config.json").get("pooling_mode_cls_token")
        states = model.run([model.tokens(self._prefix(role) + text, self._trained_length) for text in texts])
        return np.stack([tokens[0] if by_first else tokens.mean(axis=0) for tokens in states])


class RemoteEmbedder(Embedder):
    batch = 32  # one request, so a failure wastes nothing that was paid for

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self._settings = name, settings

    @property
    def window(self) -> int:
        return 480

    def count_tokens(self, text: str) -> int:
        return len(text.encode()) // 3 + 1  # the server's tokenizer is unknown, so err on the high side

    @cached_property
    def _client(self) -> Embeddings:
        from langchain_openai import OpenAIEmbeddings

        from assistant.models.llm import connection

        # With the length check on, LangChain downloads tiktoken's tables and sends token ids, not text.
        model = self.name.removeprefix(REMOTE_PREFIX)
        return OpenAIEmbeddings(model=model, check_embedding_ctx_length=False, **connection(self._settings))

    def _embed(self, texts: Sequence[str], role: str) -> Floats:
        from assistant.models.llm import explain_failure

        try:
            vectors = self._client.embed_documents([text[: 4 * self.window] for text in texts])
            return np.array(vectors, np.float32).reshape(len(texts), len(vectors[0]))
        except Exception as error:  # a compatible server may fail, or reply, in any shape
            cause = explain_failure(error, self._settings, self.name.removeprefix(REMOTE_PREFIX))
            raise ModelError(f"Embedding failed: {cause} Then run the command again; finished work is kept.") from None


def open_embedder(name: str, settings: Settings) -> Embedder:
    return RemoteEmbedder(name, settings) if name.startswith(REMOTE_PREFIX) else LocalEmbedder(name)
