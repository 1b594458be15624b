"""Answers, papers and reports in a terminal. Text from abstracts is never read as markup or control codes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from assistant.answers import Answer, Layout, Source, Statement, Support, Verdict
from assistant.papers import Paper, flags
from assistant.writers.text import byline, marks

_COLOURS = {Support.VERIFIED: "green", Support.UNVERIFIED: "yellow", Support.REJECTED: "red"}


def plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\0-\x09\x0b-\x1f\x7f-\x9f]", " ", text), style)


def show(*parts: RenderableType, gap: bool = True) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, 110)
    for at, part in enumerate(part for part in parts if part):
        if at and gap:
            console.print()
        console.print(part)


def paper_text(paper: Paper) -> Text:
    text = plain(paper.label, "bold")
    for flag in flags(paper):
        text.append(f" ({flag})", "not bold red" if flag == "retracted" else "not bold yellow")
    address = f"https://doi.org/{paper.doi}" if paper.doi else paper.url
    details = " · ".join(filter(None, (byline(paper), address, f"id {paper.id}")))
    return Text.assemble(text, "\n", plain(details, "dim"))


def numbered(rows: Iterable[tuple[str, RenderableType]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="cyan", justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    for mark, content in rows:
        grid.add_row(Text(mark), content)
    return grid


def show_answer(answer: Answer, *, withheld: bool) -> None:
    by_paper = [(n, list(group)) for n, group in groupby(answer.statements, lambda s: s.citations[0].source)]
    labels = {source.number: source.paper.label for source in answer.sources}
    body: list[RenderableType]
    if answer.layout is Layout.COMPARISON and len(by_paper) <= 3:
        columns = Table(box=None, padding=(0, 3, 0, 0), expand=True)
        for number, _ in by_paper:
            columns.add_column(plain(labels[number], "bold"), ratio=1)
        columns.add_row(*(Text("\n\n").join(map(_statement, group)) for _, group in by_paper))
        body = [columns]
    elif answer.layout is Layout.PROSE:
        body = [_statement(statement) for statement in answer.statements]
    else:
        body = [
            Group(plain(labels[n], "bold"), *(Padding(_statement(s), (0, 0, 0, 2)) for s in group))
            for n, group in by_paper
        ]
    held = [plain(f"Withheld: {w.text}\n  {w.reason}", "red") for w in answer.withheld] if withheld else []
    notes = [*answer.notes, *(["--withheld shows what was withheld."] if answer.withheld and not withheld else [])]
    heading = plain(answer.short_answer or "", "bold green"), plain(answer.message or "")
    show(*heading, *body, *held, plain("\n".join(notes), "italic dim"), _sources(answer.sources))


def show_verdict(verdict: Verdict) -> None:
    heading = Text.assemble(
        (f"{verdict.support.capitalize()}. ", f"bold {_COLOURS[verdict.support]}"), plain(verdict.reason)
    )
    quotes = [Text.assemble(plain(f"“{c.quote}” "), (f"[{c.source}]", "cyan")) for c in verdict.citations]
    show(heading, *quotes, _sources(verdict.sources))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, ruled: bool = True) -> None:
    from rich.box import HORIZONTALS

    table = Table(box=HORIZONTALS, show_lines=ruled, show_edge=False)
    for heading in headings:
        table.add_column(plain(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console(highlight=False).print(table)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    """On standard error. Gives a function that takes a description and the fraction done."""
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=3, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda description, fraction: bar.update(
            task, description=description, completed=min(fraction or 0, 0.999)
        )


def _statement(statement: Statement) -> Text:
    words = statement.translation or statement.text
    text = plain(f"“{words}{'…' * statement.cut_off}”" if statement.support is Support.QUOTED else words)
    text.append(f" {marks(statement)}", "cyan")
    if statement.cut_off:
        text.append(" (cut off)", "yellow")
    if statement.support is not Support.QUOTED:
        text.append(f" ({statement.support})", _COLOURS[statement.support])
    return text


def _sources(sources: Sequence[Source]) -> RenderableType:
    return numbered((f"[{source.number}]", paper_text(source.paper)) for source in sources) if sources else ""
