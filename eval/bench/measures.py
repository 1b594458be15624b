"""What it costs to add abstracts and to ask about them, beside the peer."""

import json
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from assistant.errors import InputError
from assistant.library import Library
from assistant.models.embedder import LocalEmbedder
from assistant.papers import Filter, Paper
from assistant.retrieval import hybrid
from assistant.settings import Settings
from eval.bench.processes import ABSTRACTS, MB, folder_bytes, median_seconds, run, served
from ingest.chunking import passages
from ingest.formats import read_paths
from ingest.records import Record

_PEER = Path(__file__).with_name("peer.py")
_WARM_UP = "Downloads are not timed."
_QUESTIONS = 100
_EMBEDDED_ALONE = 2000  # abstracts


@dataclass(frozen=True)
class Measure:
    name: str
    ours: float
    peer: float | None = None
    times_better: float | None = None


def _versus(name: str, ours: float, peer: float | None) -> Measure:
    """Of a cost, where less is better."""
    return Measure(name, ours, peer, peer and peer / ours)


def ingest_costs(files: Sequence[Path], size: int, folder: Path, peer_python: Path | None) -> Iterator[Measure]:
    """Leaves our library in `folder`/library."""
    library, theirs, records = folder / "library", folder / "peer", folder / "records.jsonl"
    if library.exists():
        raise InputError(f"{library} exists already. Choose an empty folder.")
    size = _write_records(files, size, records)
    add = (*ABSTRACTS, "add", records, "--library", library)
    LocalEmbedder().vectors([_WARM_UP])
    if peer_python:
        run(peer_python, _PEER, theirs, "ask", _WARM_UP)
    ours = run(*add)
    peer = run(peer_python, _PEER, theirs, "add", records) if peer_python else None
    yield Measure("abstracts added", size)
    yield _versus("ingest, ms an abstract", 1000 * ours.seconds / size, 1000 * peer.seconds / size if peer else None)
    yield _versus("ingest, peak MB", ours.peak_mb, peer.peak_mb if peer else None)
    yield _versus(
        "disk, KB an abstract",
        folder_bytes(library) / size / 1000,
        folder_bytes(theirs) / size / 1000 if peer else None,
    )
    yield Measure("the same file again, s", run(*add).seconds)
    with Library(settings=Settings(library=library)) as opened:
        papers = list(islice(opened.papers(), _EMBEDDED_ALONE))
    yield Measure("the embedder alone, ms an abstract", 1000 * _embedding_seconds(papers) / len(papers))
    yield Measure("abstracts --help, s", median_seconds((*ABSTRACTS, "--help"), 7))
    question = _question(papers[0])
    cold = median_seconds((*ABSTRACTS, "ask", question, "--library", library), 5)
    yield _versus(
        "ask from a cold process, s",
        cold,
        median_seconds((peer_python, _PEER, theirs, "ask", question), 3) if peer else None,
    )


def query_costs(folder: Path) -> Iterator[Measure]:
    with Library(settings=Settings(library=folder)) as library:
        numbers, years = library.catalog.select(Filter()), library.catalog.years()
        if not numbers:
            raise InputError(f"The library in {folder} is empty. Add abstracts, or give files to benchmark with.")
        papers = list(library.catalog.papers(numbers[:: max(len(numbers) // _QUESTIONS, 1)][:_QUESTIONS]).values())
        questions = [_question(paper) for paper in papers]
        library.catch_up()
        yield Measure("papers in the library", len(numbers))
        filters = {"no filter": Filter(), "100 chosen papers": Filter(papers=tuple(paper.id for paper in papers))}
        filters |= {"a year": Filter(year_from=max(years))} if years else {}
        surnames = [author.split()[-1] for paper in papers for author in paper.authors]
        filters |= {"a common surname": Filter(author=statistics.mode(surnames))} if surnames else {}
        for name, only in filters.items():
            seconds = []
            for question in questions:
                started = time.perf_counter()
                hybrid(library, question, 20, only)
                seconds.append(time.perf_counter() - started)
            yield Measure(f"retrieval before reranking, {name}, median ms", 1000 * statistics.median(seconds))
        recalls = []
        for vector in library.embedder().vectors(questions, "query"):
            if (found := library.vectors.search(vector, 150)) is None:
                raise InputError("Another process owns this library's Chroma. Stop it, then run the benchmark again.")
            exact = library.scan.search(vector, 10, None)
            recalls.append(len(exact.keys() & list(found)[:10]) / len(exact))
        yield Measure("Chroma's recall@10 of an exact scan", statistics.fmean(recalls))
    yield from _answer_costs(folder, questions)


def _answer_costs(folder: Path, questions: list[str]) -> Iterator[Measure]:
    seconds, peak = [], 0
    with served(folder) as (client, server):
        for question in questions:
            seconds.append(
                client.post("/api/ask", json={"question": question}).raise_for_status().elapsed.total_seconds()
            )
            peak = max(peak, server.memory_info().rss)
    yield Measure("a whole answer, median s", statistics.median(seconds))
    yield Measure("a whole answer, p95 s", float(np.percentile(seconds, 95)))
    yield Measure("the server, peak MB", peak / MB)


def _question(paper: Paper) -> str:
    """It describes the paper without naming it, which is the slower path."""
    words = (paper.title or paper.abstract).rpartition(": ")[2].lower().split()[:8]
    return f"What results are reported for {' '.join(words)}?"


def _write_records(files: Sequence[Path], size: int, target: Path) -> int:
    records = (item for feed in read_paths(files) for item in feed.items if isinstance(item, Record) and item.abstract)
    written = 0
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w", encoding="utf-8") as file:
        for written, record in enumerate(islice(records, size), 1):
            fields = {"id": record.source_id or str(written), "title": record.title or "", "abstract": record.abstract}
            print(
                json.dumps(fields | {"authors": record.authors, "year": record.year, "categories": record.categories}),
                file=file,
            )
    if not written:
        raise InputError("These files hold no abstracts. Give a search export.")
    return written


def _embedding_seconds(papers: list[Paper]) -> float:
    embedder = LocalEmbedder()
    texts = [
        p.text
        for paper in papers
        for p in passages(paper.title, paper.abstract, embedder.count_tokens, embedder.window)
    ]
    started = time.perf_counter()
    for at in range(0, len(texts), embedder.batch):
        embedder.vectors(texts[at : at + embedder.batch])
    return time.perf_counter() - started
