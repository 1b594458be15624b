"""Commands that fill, show and tidy a library."""

import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from assistant.errors import InputError
from ui.cli.files import write_file
from ui.cli.options import (
    AsJson,
    Author,
    LibraryFolder,
    Papers,
    YearFrom,
    YearTo,
    filter_of,
    open_library,
    print_json,
    tell,
)

if TYPE_CHECKING:
    from assistant.library import Library
    from ingest.job import ImportReport
    from ingest.records import Feed

ImportId = Annotated[
    int | None, typer.Option("--import", metavar="N", help="An import, as `abstracts imports` numbers them.")
]
_FAILURES_SHOWN = 20
_EXPORTS = {"": "bibtex", ".bib": "bibtex", ".ris": "ris", ".csv": "csv", ".jsonl": "jsonl"}


def add(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Add the built-in sample.")] = False,
    encoding: Annotated[str | None, typer.Option(help="The files' encoding, where the guess is wrong.")] = None,
    abstract_column: Annotated[str | None, typer.Option(help="The column of a table that holds the abstracts.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Add search exports or pasted abstracts."""
    from ingest.formats import read_paths
    from ingest.sample import sample_feed

    if not paths and not sample:
        raise typer.BadParameter("Name a file to add, or try --sample.")
    feeds = read_paths(paths or [], encoding=encoding, abstract_column=abstract_column)
    with open_library(library) as opened:
        _finish(run_import(opened, chain(feeds, [sample_feed()] if sample else []), quiet=as_json), as_json)


def fetch(
    service: Literal["arxiv", "pubmed", "openalex"],
    query: str,
    limit: Annotated[int, typer.Option("--max", min=1, help="How many records at most.")] = 100,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Search arXiv, PubMed or OpenAlex, and add what is found."""
    from ingest.sources import Service, search_service

    feed = search_service(Service(service), query, limit)
    with open_library(library) as opened:
        _finish(run_import(opened, [feed], quiet=as_json), as_json)


def run_import(library: "Library", feeds: Iterable["Feed"], *, quiet: bool = False) -> "ImportReport":
    from ingest.job import add_feeds, describe
    from ui.cli.display import plain, progress_bar

    try:
        with progress_bar() as advance:
            report = add_feeds(
                library, feeds, lambda p: advance(f"{Path(p.name).name[:40]}: {p.records:,} records", p.fraction)
            )
    except KeyboardInterrupt:
        tell("Stopped. What was stored is kept: run the same command to finish.")
        raise typer.Exit(130) from None
    for file in report.files:
        if not quiet:
            print(plain(f"{file.path} ({file.format})\n  {describe(file)}"), flush=True)
        failures = [f"{failure.where}: {failure.reason}" for failure in file.failed[:_FAILURES_SHOWN]]
        more = ["… and more; --json lists them all."] * (len(file.failed) > _FAILURES_SHOWN)
        for line in (*file.notes, *failures, *more):
            tell(f"  {plain(line)}")
    return report


def _finish(report: "ImportReport", as_json: bool) -> None:
    if as_json:
        print_json(report)
    if any(file.failed for file in report.files):
        raise typer.Exit(1)


def list_papers(
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    paper: Papers = None,
    import_id: ImportId = None,
    no_abstract: Annotated[bool, typer.Option("--no-abstract", help="List the records that lack an abstract.")] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the papers, or what one import brought."""
    from assistant.writers.text import reference
    from ingest.upkeep import require_import
    from ui.cli.display import plain

    with open_library(library) as opened:
        numbers = opened.catalog.select(
            filter_of(opened, year_from, year_to, author, paper), has_abstract=not no_abstract
        )
        if import_id is not None:
            require_import(opened, import_id)
            numbers = sorted(set(numbers) & set(opened.catalog.brought_by(import_id)))
        papers = opened.catalog.stream(numbers, has_abstract=not no_abstract)
        if as_json:
            print_json(list(papers))
            return
        for found in papers:
            print(f"{typer.style(found.id, dim=True) if sys.stdout.isatty() else found.id}  {plain(reference(found))}")
        tell(f"{len(numbers):,} listed, from {opened.settings.library}")


def imports(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """List the imports, to look into one or undo it."""
    from ui.cli.display import show_table

    with open_library(library) as opened:
        found = opened.catalog.imports()
    if as_json:
        print_json(found)
    else:
        rows = (
            [str(i.id), i.started[:10], i.name + " (unfinished)" * (not i.finished), f"{i.records:,}", f"{i.added:,}"]
            for i in found
        )
        show_table(["Import", "Date", "From", "Records", "Added"], rows)


def remove(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...")] = None,
    import_id: ImportId = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Remove papers, or undo an import."""
    from ingest.upkeep import remove_import, remove_papers

    if bool(ids) == (import_id is not None):
        raise typer.BadParameter("Give either the ids of papers, or --import N.")
    with open_library(library) as opened:
        removed = remove_papers(opened, ids or []) if import_id is None else remove_import(opened, import_id)
    print_json({"removed": removed}) if as_json else print(f"Removed {removed:,} paper{'s' * (removed != 1)}.")


def export(
    format_: Annotated[
        Literal["bibtex", "ris", "csv", "jsonl"] | None,
        typer.Option("--format", help="Default: by the output's extension, else bibtex."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file, in place of standard output.")] = None,
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    paper: Papers = None,
    library: LibraryFolder = None,
) -> None:
    """Write the papers as BibTeX, RIS, CSV or JSON Lines."""
    from ingest.formats.export import ExportFormat, export_papers

    chosen = format_ or _EXPORTS.get(output.suffix.lower() if output else "")
    if chosen is None:
        raise typer.BadParameter("Name the file .bib, .ris, .csv or .jsonl, or choose with --format.")
    with open_library(library) as opened:
        only = filter_of(opened, year_from, year_to, author, paper)
        if not opened.catalog.select(only):
            raise InputError("There are no papers to export. Widen the filter, or add some with `abstracts add FILE`.")
        chunks = export_papers(opened.papers(only), ExportFormat(chosen))
        if output:
            write_file(output, chunks)
            tell(f"Saved {output}")
        else:
            sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)


def rebuild(
    embedder: Annotated[
        str | None, typer.Option(help="Move to this embedder: a hub name, a folder, or openai:NAME.")
    ] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Derive the papers and indexes afresh from the stored records."""
    from ingest.upkeep import rebuild as rebuild_library
    from ui.cli.display import progress_bar

    with open_library(library, any_embedder=True) as opened, progress_bar() as advance:
        papers = rebuild_library(opened, embedder, lambda done, total: advance("Embedding", done / total))
        name = opened.embedder().name
    print_json({"papers": papers, "embedder": name}) if as_json else print(f"Rebuilt {papers:,} papers with {name}.")


COMMANDS = {
    "add": add,
    "fetch": fetch,
    "list": list_papers,
    "imports": imports,
    "remove": remove,
    "export": export,
    "rebuild": rebuild,
}
