"""One evaluation: our chain beside the baselines, on one collection, in one run."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import count
from pathlib import Path

from assistant.chain import warm_up
from assistant.errors import InputError
from assistant.library import Library
from assistant.retrieval import ALL_STAGES, Stages
from assistant.settings import Settings
from eval.answering import measure_answers, measure_claims
from eval.datasets import Collection
from eval.results import Outcome, Report
from eval.searching import measure_search, our_search, tutorial_search
from ingest.formats import read_paths
from ingest.job import add_feeds
from ingest.sample import sample_feed

OnProgress = Callable[[str, float | None], None]
OURS = "ask-abstracts"
_ANSWER_ONLY_STAGES = ("without names", "without reader")


def evaluate(
    collection: Collection,
    settings: Settings,
    *,
    ablate: bool = False,
    baselines: bool = True,
    on_progress: OnProgress = lambda *_: None,
) -> Report:
    def ticker(what: str, total: int) -> Callable[[], None]:
        done = count(1)
        return lambda: on_progress(what, next(done) / total)

    variants = {OURS: ALL_STAGES}
    variants |= {f"without {stage.name}": Stages(**{stage.name: False}) for stage in fields(Stages)} if ablate else {}
    sections: dict[str, dict[str, Outcome]] = {}
    with _library_of(collection, settings, on_progress) as library:
        warm_up(library)
        library.catch_up()
        if queries := collection.queries:
            searches = {
                name: our_search(library, stages)
                for name, stages in variants.items()
                if name not in _ANSWER_ONLY_STAGES
            }
            if baselines:
                on_progress("Embedding for the tutorial recipe", None)
                searches["tutorial recipe"] = tutorial_search(library)
                searches["BM25 alone"] = our_search(library, Stages(vectors=False, reranker=False))
            sections["retrieval"] = {
                name: measure_search(search, queries, ticker(f"Searching: {name}", len(queries)))
                for name, search in searches.items()
            }
        if questions := collection.questions:
            sections["answers"] = {
                name: measure_answers(library, questions, stages, ticker(f"Asking: {name}", len(questions)))
                for name, stages in variants.items()
            }
        if claims := collection.claims:
            sections["statements"] = {OURS: measure_claims(library, claims, ticker("Checking statements", len(claims)))}
        return Report(collection.name, len(library), settings.model, sections)


@contextmanager
def _library_of(collection: Collection, settings: Settings, on_progress: OnProgress) -> Iterator[Library]:
    """A collection's papers go into a library of their own, which is deleted afterwards."""
    with tempfile.TemporaryDirectory() as scratch:
        place = settings if collection.own_library else replace(settings, library=Path(scratch), chroma_url=None)
        with Library(settings=place) as library:
            if not collection.own_library:
                feeds = read_paths([collection.papers]) if collection.papers else [sample_feed()]
                add_feeds(library, feeds, lambda progress: on_progress("Adding the papers", progress.fraction))
            if library.catalog.is_empty():
                raise InputError("There are no papers to ask about. Add some with `abstracts add FILE`.")
            yield library
