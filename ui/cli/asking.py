"""Commands that put questions to a library."""

from pathlib import Path
from typing import Annotated

import typer

from assistant.limits import MAX_TOP
from ui.cli.files import write_file
from ui.cli.options import (
    AsJson,
    Author,
    LibraryFolder,
    Model,
    Papers,
    YearFrom,
    YearTo,
    filter_of,
    hint_at_model,
    open_library,
    print_json,
    tell,
)

_NO_PAPERS = "No papers to show. Add some with `abstracts add FILE`, or widen the filter."


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")],
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    paper: Papers = None,
    model: Model = None,
    withheld: Annotated[
        bool, typer.Option("--withheld", help="Show the LLM's sentences that failed the check.")
    ] = False,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, with citations."""
    from assistant.chain import ask as answer_question

    with open_library(library, model=model) as opened:
        hint_at_model(opened.settings)
        if opened.settings.chroma_url:
            opened.catch_up()
        if opened.catalog.is_empty():
            tell(f"There are no papers in {opened.settings.library}.")
        only = filter_of(opened, year_from, year_to, author, paper)
        answer = answer_question(opened, " ".join(question), filter=only)
    if as_json:
        print_json(answer)
    else:
        from ui.cli.display import show_answer

        show_answer(answer, withheld=withheld)


def search(
    query: str,
    top: Annotated[int, typer.Option(min=1, max=MAX_TOP, help="How many papers.")] = 10,
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    paper: Papers = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Find the papers that best match a query."""
    from assistant.retrieval import search as find
    from ui.cli.display import numbered, paper_text, show

    with open_library(library) as opened:
        if opened.settings.chroma_url:
            opened.catch_up()
        hits = find(opened, query, top=top, filter=filter_of(opened, year_from, year_to, author, paper))
    if as_json:
        print_json({"hits": hits})
    else:
        show(numbered((f"{rank}.", paper_text(hit.paper)) for rank, hit in enumerate(hits, 1)) if hits else _NO_PAPERS)


def verify(statement: str, paper: Papers = None, library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """Show what backs a sentence of yours, or that nothing does."""
    from assistant.verification import verify as check
    from ui.cli.display import show_verdict

    with open_library(library) as opened:
        verdict = check(opened, statement, papers=paper or ())
    (print_json if as_json else show_verdict)(verdict)


def table(
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...")],
    paper: Papers = None,
    query: Annotated[str | None, typer.Option("--search", help="Take the papers that best match this.")] = None,
    top: Annotated[int, typer.Option(min=1, max=MAX_TOP, help="How many papers a search takes.")] = 20,
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    csv: Annotated[Path | None, typer.Option(help="Also save it here, with the quotes.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Put the same questions to many papers."""
    from assistant.retrieval import search as find
    from assistant.surveys.table import table_rows
    from assistant.writers.text import reference
    from ui.cli.display import progress_bar, show_table
    from ui.table_csv import NOT_STATED, quoted, table_csv

    rows = []
    with open_library(library) as opened, progress_bar() as advance:
        only = filter_of(opened, year_from, year_to, author, paper)
        chosen = (hit.paper for hit in find(opened, query, top=top, filter=only)) if query else opened.papers(only)
        ids = [found.id for found in chosen]
        for row in table_rows(opened, ids, questions):
            rows.append(row)
            advance("Reading", len(rows) / len(ids))
    if csv:
        write_file(csv, ["\ufeff", table_csv(rows, questions)])  # Excel needs the mark to read UTF-8
        tell(f"Saved {csv}")
    if as_json:
        print_json({"questions": questions, "rows": rows})
    else:
        cells = ([reference(r.paper), *(c.short_answer or quoted(c) or NOT_STATED for c in r.cells)] for r in rows)
        show_table(["Paper", *questions], cells)


def topics(
    year_from: YearFrom = None,
    year_to: YearTo = None,
    author: Author = None,
    paper: Papers = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Group the papers by topic, and count them by year."""
    from assistant.surveys.topics import topics as find_topics
    from ui.cli.display import numbered, plain, show

    with open_library(library) as opened:
        overview = find_topics(opened, filter=filter_of(opened, year_from, year_to, author, paper))
    if as_json:
        print_json(overview)
    elif not overview.topics:
        show(_NO_PAPERS)
    else:
        by_topic = [(topic.name, len(topic.papers)) for topic in overview.topics]
        charts = [
            numbered(
                (f"{n:,}", plain(f"{'█' * max(20 * n // max(dict(bars).values()), 1):20} {name}")) for name, n in bars
            )
            for bars in (by_topic, [(str(year), n) for year, n in sorted(overview.years.items())])
            if bars
        ]
        show(plain(f"{overview.papers:,} papers", "bold"), *charts)


COMMANDS = {"ask": ask, "search": search, "verify": verify, "table": table, "topics": topics}
