"""Cited answers from a library of abstracts. The names below are this package's whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from assistant.answers import Answer, Citation, Source, Statement, Turn, Verdict
from assistant.errors import AbstractsError, InputError
from assistant.papers import Filter, Hit, Paper
from assistant.settings import Settings

if TYPE_CHECKING:
    from assistant.chain import ask, build_chain
    from assistant.library import Library
    from assistant.models.embedder import LocalEmbedder
    from assistant.retrieval import search
    from assistant.retriever import AbstractRetriever
    from assistant.verification import verify

__all__ = [
    "AbstractRetriever", "AbstractsError", "Answer", "Citation", "Filter", "Hit", "InputError", "Library",
    "LocalEmbedder", "Paper", "Settings", "Source", "Statement", "Turn", "Verdict", "ask", "build_chain", "search",
    "verify",
]  # fmt: skip

# These import LangChain and NumPy, which `abstracts --help` should not wait for.
_LAZY = {
    "AbstractRetriever": "retriever",
    "Library": "library",
    "LocalEmbedder": "models.embedder",
    "ask": "chain",
    "build_chain": "chain",
    "search": "retrieval",
    "verify": "verification",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'assistant' has no attribute {name!r}")
        return getattr(import_module(f"assistant.{_LAZY[name]}"), name)
