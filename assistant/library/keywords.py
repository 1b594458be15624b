"""BM25 over whole papers, in tantivy. Derived from the catalog."""

import math
import re
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tantivy import Document, FieldType, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from assistant.errors import LibraryError
from assistant.library.catalog import START, Catalog, Position
from assistant.library.seal import empty, seal, sealed_position, unseal
from assistant.papers import Filter, Paper
from assistant.words import analyzer, indexable, stems

_MAX_TERMS = 200


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_integer_field("year", fast=True)
    builder.add_text_field("text", tokenizer_name="stems")
    builder.add_text_field("authors", tokenizer_name="whitespace", index_option="basic")
    return builder.build()


def _document(number: int, paper: Paper) -> Document:
    document = Document()
    document.add_integer("number", number)
    if paper.year is not None:
        document.add_integer("year", paper.year)
    document.add_text("text", indexable(f"{paper.title or ''} {paper.abstract}"))
    document.add_text("authors", indexable(" ".join(paper.authors)))
    return document


class Keywords:
    """Queries are built from tokens: tantivy's parser raises on ordinary text such as `p<0.05 (trial`."""

    def __init__(self, folder: Path, catalog: Catalog) -> None:
        self._folder, self._catalog, self._schema = folder, catalog, _schema()
        self._lock = threading.Lock()
        self._view: tuple[Position, Searcher] | None = None

    def catch_up(self) -> Searcher:
        with self._lock:
            if self._view is None or self._view[0] != self._catalog.head():
                try:
                    with FileLock(self._folder.with_suffix(".lock")):
                        self._view = self._apply_changes()
                except (OSError, ValueError) as error:
                    raise LibraryError(
                        f"The keyword index can't be written ({error}). Free some disk space, or check the library "
                        "folder's permissions, and try again; nothing is lost."
                    ) from error
            return self._view[1]

    def _apply_changes(self) -> tuple[Position, Searcher]:
        position = sealed_position(self._folder)
        if position is None or not self._catalog.is_on_log(position):
            empty(self._folder)
            position = None
        index = Index(self._schema, str(self._folder))
        index.config_reader("manual")
        index.register_tokenizer("stems", analyzer())
        if position != self._catalog.head():
            unseal(self._folder)
            position = position or START
            writer = index.writer(64_000_000, 1)
            for changes in self._catalog.changes(position):
                writer.delete_documents_by_query(Query.term_set_query(self._schema, "number", changes.papers))
                for number, paper in self._catalog.papers(changes.papers).items():
                    writer.add_document(_document(number, paper))
                position = changes.position
            writer.commit()
            writer.wait_merging_threads()
            seal(self._folder, position)
            index.reload()
        return position or START, index.searcher()

    def search(self, text: str, top: int, only: Filter, allowed: NDArray[np.int64] | None) -> dict[int, float]:
        """`allowed` is the filter's papers."""
        query = Query.boolean_query([(Occur.Should, self._term(stem)) for stem in stems(text)[:_MAX_TERMS]])
        if allowed is not None:
            limits = [(Occur.Must, Query.const_score_query(limit, 0)) for limit in self._limits(only, allowed)]
            query = Query.boolean_query([(Occur.Must, query), *limits])
        return self._run(query, top)

    def _limits(self, only: Filter, allowed: NDArray[np.int64]) -> list[Query]:
        """Years and a lone surname may pass thousands of papers, and are quicker to test here than to list."""
        surname = indexable(only.author or "")
        if only.papers is not None or (only.author and not re.fullmatch(r"\w{2,}", surname)):
            return [Query.term_set_query(self._schema, "number", allowed.tolist())]
        limits = [Query.term_query(self._schema, "authors", surname, "basic")] if surname else []
        if only.year_from is not None or only.year_to is not None:
            limits.append(Query.range_query(self._schema, "year", FieldType.Integer, only.year_from, only.year_to))
        return limits

    def with_all_words(self, text: str) -> list[int]:
        """For browsing: every word is in the title, the abstract or an author's name. Best first."""
        clauses = []
        for word in indexable(text).split()[:_MAX_TERMS]:
            if found := stems(word):
                either = [self._term(found[0]), Query.term_query(self._schema, "authors", word, "basic")]
                clauses.append((Occur.Must, Query.boolean_query([(Occur.Should, query) for query in either])))
        return list(self._run(Query.boolean_query(clauses), self.catch_up().num_docs))

    def with_phrase(self, text: str, top: int) -> list[int]:
        found = stems(text)
        if len(found) < 2:
            return list(self._run(self._term(found[0]), top)) if found else []
        gaps = len(indexable(text).split()) - len(found)  # function words keep their places in the index
        return list(self._run(Query.phrase_query(self._schema, "text", list(found), gaps), top))

    def closeness(self, stem: str, other: str) -> float:
        """Of the papers that have a stem, the share in which the other stands within a few words of it."""
        searcher = self.catch_up()
        together = searcher.search(Query.phrase_query(self._schema, "text", [stem, other], 5), 1)
        return float(together.count / (searcher.doc_freq("text", stem) + 1))  # type: ignore[attr-defined]

    def with_near_spelling(self, stem: str) -> list[int]:
        return list(self._run(Query.fuzzy_term_query(self._schema, "text", stem, 1), 5))

    def rarity(self, terms: Sequence[str]) -> dict[str, float]:
        """Inverse document frequency of each stem, from 0 (in every paper) to 1 (in none)."""
        searcher = self.catch_up()
        most = math.log(searcher.num_docs + 2)
        return {term: max(0.0, 1 - math.log(searcher.doc_freq("text", term) + 1) / most) for term in terms}

    def _term(self, stem: str) -> Query:
        return Query.term_query(self._schema, "text", stem, "freq")

    def _run(self, query: Query, top: int) -> dict[int, float]:
        searcher = self.catch_up()
        hits = searcher.search(query, max(top, 1), count=False).hits
        numbers = searcher.fast_field_values("number", [address for _, address in hits])
        return {int(number or 0): float(score) for number, (score, _) in zip(numbers, hits, strict=True)}
