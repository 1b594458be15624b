"""The two views over many papers at once: the table and the topics."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

from assistant.errors import InputError, NotFoundError
from assistant.library import Library
from assistant.limits import MAX_TABLE_PAPERS
from assistant.retrieval import search
from assistant.surveys.table import table_rows
from assistant.surveys.topics import topics
from ui.chat.actions import Action, Effect, Form, Region, Update
from ui.chat.downloads import Downloads
from ui.chat.rendering import render, source_panel
from ui.chat.visits import Table, Visit
from ui.table_csv import table_csv

_TYPICAL = 3  # papers shown for each topic
_YEARS = 30  # columns in the chart; earlier years share the first


class Surveying:
    def __init__(self, library: Library, downloads: Downloads) -> None:
        self._library = library
        self._downloads = downloads
        self._overview = lru_cache(maxsize=1)(lambda _head: topics(library))

    def actions(self) -> dict[str, Action]:
        return {
            "show_table": self.show_table,
            "compare": lambda visit, form: self.show_table(visit, form) | {Effect.SHOW_TAB: "table"},
            "fill_table": self.fill_table,
            "stop_table": self.stop_table,
            "open_cell": self.open_cell,
            "download_table": self.download_table,
            "show_topics": self.show_topics,
        }

    def show_table(self, visit: Visit, _: Form) -> Update:
        chosen = render("table_papers", selected=len(visit.selected))
        return {Region.TABLE_PAPERS: chosen, Region.SOURCE: ""} | _table(visit)

    def fill_table(self, visit: Visit, form: Form) -> Iterator[Update]:
        questions = list(filter(None, map(str.strip, form.text("questions").splitlines())))
        ids = list(visit.selected) or self._found(form)
        rows = table_rows(self._library, ids, questions)
        self.stop_table(visit, form)
        visit.table = table = Table(questions, len(ids))
        try:
            yield _table(visit) | {Region.SOURCE: ""}
            for row in rows:
                if table.over.is_set():
                    break
                table.rows.append(row)
                yield _table(visit)
        finally:
            table.over.set()
        yield _table(visit)

    def _found(self, form: Form) -> list[str]:
        if not (query := form.text("query")):
            raise InputError("Say what the papers should be about, or select some in the library.")
        if hits := search(self._library, query, top=min(form.number("top") or 1, MAX_TABLE_PAPERS)):
            return [hit.paper.id for hit in hits]
        raise InputError("No paper was found. Try other words, or add papers in the library.")

    def stop_table(self, visit: Visit, _: Form) -> Update:
        if visit.table:
            visit.table.over.set()
        return _table(visit)

    def open_cell(self, visit: Visit, form: Form) -> Update:
        try:
            row = _filled(visit).rows[form.number("row") or 0]
            citation = row.cells[form.number("column") or 0].citation
        except IndexError:
            raise NotFoundError("The table has changed. Fill it in again.") from None
        return {Region.SOURCE: source_panel(row.paper, [citation] if citation else [])}

    def download_table(self, visit: Visit, _: Form) -> Update:
        table = _filled(visit)
        return self._downloads.offer(visit, "table.csv", [table_csv(list(table.rows), table.questions)])

    def show_topics(self, visit: Visit, _: Form) -> Iterator[Update]:
        yield {Region.SOURCE: ""}
        if not visit.topics:
            yield {Region.TOPICS: render("topics", overview=None)}
        overview = self._overview(self._library.catalog.head())
        visit.topics = {hashlib.sha256(repr(topic).encode()).hexdigest()[:12]: topic for topic in overview.topics}
        typical = {key: self._library.require(topic.papers[:_TYPICAL]).values() for key, topic in visit.topics.items()}
        years = _columns(overview.years)
        yield {Region.TOPICS: render("topics", overview=overview, topics=visit.topics, typical=typical, years=years)}


def _table(visit: Visit) -> Update:
    return {Region.TABLE: render("table", table=visit.table)}


def _filled(visit: Visit) -> Table:
    if not visit.table:
        raise NotFoundError("The server no longer has this table. Fill it in again.")
    return visit.table


def _columns(years: dict[int, int]) -> list[tuple[str, int]]:
    """A column for every year, the empty ones too, so that the axis is even."""
    if not years:
        return []
    first = max(min(years), max(years) - _YEARS + 1)
    early = sum(count for year, count in years.items() if year <= first)
    later = [(str(year), years.get(year, 0)) for year in range(first + 1, max(years) + 1)]
    return [(f"{'≤' if first > min(years) else ''}{first}", early), *later]
