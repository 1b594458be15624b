"""The import job: records in, papers stored, and an account of what happened to every record."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from assistant.library import Library
from assistant.library.editing import Edit, edit
from ingest.filing import Filing, Outcome
from ingest.formats import read_paths
from ingest.records import Failure, Feed, Record
from ingest.sample import SAMPLE_FORMAT

_BATCH = 192  # records in a transaction: an interruption loses a few seconds' work at most


@dataclass(frozen=True)
class FileReport:
    """`records` is the sum of the five outcomes."""

    path: str
    format: str
    records: int
    added: int
    updated: int
    duplicates: int
    no_abstract: int
    failed: tuple[Failure, ...]
    notes: tuple[str, ...]
    import_id: int | None  # None where nothing could be read


@dataclass(frozen=True)
class ImportReport:
    files: tuple[FileReport, ...]


@dataclass(frozen=True)
class Progress:
    name: str
    records: int
    fraction: float | None


def add_files(
    library: Library, paths: Sequence[str | Path], *, encoding: str | None = None, abstract_column: str | None = None
) -> ImportReport:
    """Add files and folders in any format that docs/formats.md lists. Adding a file again adds nothing."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    return add_feeds(library, read_paths(paths, encoding=encoding, abstract_column=abstract_column))


def add_feeds(
    library: Library, feeds: Iterable[Feed], on_progress: Callable[[Progress], None] = lambda _: None
) -> ImportReport:
    """`on_progress` may raise to stop the import; what is stored by then stays."""
    reports = tuple(_add_feed(library, feed, on_progress) for feed in feeds)
    if not library.vectors.is_at_rest():
        library.catch_up()
    return ImportReport(reports)


def _add_feed(library: Library, feed: Feed, on_progress: Callable[[Progress], None]) -> FileReport:
    filing = Filing(library)
    outcomes: Counter[Outcome] = Counter()
    failed: list[Failure] = []
    notes: list[str] = []
    import_id, is_followed = None, False
    on_progress(Progress(feed.name, 0, 0.0))
    with ExitStack() as background:
        for turn, items in enumerate(iter(lambda: list(islice(feed.items, _BATCH)), [])):
            if turn and not is_followed and not library.vectors.is_at_rest():
                background.enter_context(library.following())  # a long import: index alongside it, not after it
                is_followed = True
            failed += [item for item in items if isinstance(item, Failure)]
            if records := [item for item in items if isinstance(item, Record)]:
                import_id, filed, sample_removed = edit(library, partial(_file_batch, filing, feed, records))
                outcomes.update(filed)
                if sample_removed:
                    notes.append("The built-in sample was removed, now that the library has papers of your own.")
            on_progress(Progress(feed.name, outcomes.total() + len(failed), feed.fraction_read()))
    if import_id is not None:
        import_id = edit(library, partial(Edit.finish_import, import_id=import_id))
    return FileReport(
        path=feed.name,
        format=feed.format,
        records=outcomes.total() + len(failed),
        failed=tuple(failed),
        notes=(*feed.notes(), *notes),
        import_id=import_id,
        **{outcome.value: outcomes[outcome] for outcome in Outcome},
    )


def _file_batch(filing: Filing, feed: Feed, records: list[Record], draft: Edit) -> tuple[int, list[Outcome], bool]:
    import_id = draft.begin_import(feed.name, feed.format)
    outcomes = [filing.file(draft, import_id, record) for record in records]
    replaces_sample = feed.format != SAMPLE_FORMAT and set(outcomes) != {Outcome.NO_ABSTRACT}
    samples = draft.imports_of_format(SAMPLE_FORMAT) if replaces_sample else []
    for sample in samples:
        for number in draft.drop_import(sample):
            filing.refile(draft, number)
    return import_id, outcomes, bool(samples)


def describe(report: FileReport) -> str:
    """The outcomes in one line."""
    counts = {
        "added": report.added,
        "updated": report.updated,
        "already in the library": report.duplicates,
        "without an abstract": report.no_abstract,
        "failed": len(report.failed),
    }
    outcomes = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "added")
    return f"{report.records:,} record{'' if report.records == 1 else 's'}: {outcomes}"
