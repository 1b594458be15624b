"""The library view: listing, reading, selecting, exporting and removing papers."""

from assistant.browsing import browse
from assistant.errors import InputError
from assistant.library import Library
from assistant.papers import Filter
from ingest.formats.export import ExportFormat, export_papers
from ingest.upkeep import remove_papers
from ui.chat.actions import Action, Form, Region, Update
from ui.chat.downloads import Downloads
from ui.chat.rendering import render, source_panel
from ui.chat.visits import Visit

_PAGE = 25


class Shelf:
    def __init__(self, library: Library, downloads: Downloads, *, read_only: bool) -> None:
        self._library = library
        self._downloads = downloads
        self._read_only = read_only

    def actions(self) -> dict[str, Action]:
        reading: dict[str, Action] = {
            "show_library": lambda visit, _: self.listing(visit) | {Region.SOURCE: ""},
            "search": self.search,
            "turn_page": self.turn_page,
            "read": lambda _, form: {Region.SOURCE: source_panel(self._library.paper(form.text("paper")))},
            "pick": self.pick,
            "pick_none": self.pick_none,
            "export": self.export,
        }
        return reading if self._read_only else reading | {"remove": self.remove}

    def listing(self, visit: Visit) -> Update:
        page = browse(self._library, visit.query, offset=visit.offset, limit=_PAGE)
        if visit.offset and not page.papers:  # the last page's papers were removed
            visit.offset = max(page.total - 1, 0) // _PAGE * _PAGE
            page = browse(self._library, visit.query, offset=visit.offset, limit=_PAGE)
        for gone in visit.selected.keys() - self._library.catalog.numbers(list(visit.selected)).keys():
            visit.selected.pop(gone, None)
        return {Region.PAPERS: render("papers", page=page, visit=visit, size=_PAGE, read_only=self._read_only)}

    def search(self, visit: Visit, form: Form) -> Update:
        visit.query, visit.offset = form.text("query")[:500], 0
        return self.listing(visit)

    def turn_page(self, visit: Visit, form: Form) -> Update:
        visit.offset = form.number("offset") or 0
        return self.listing(visit)

    def pick(self, visit: Visit, form: Form) -> Update:
        """Selects the papers or, if all are selected already, lets go of them."""
        ids = form.text("papers").split()
        if all(id_ in visit.selected for id_ in ids):
            for id_ in ids:
                visit.selected.pop(id_, None)
        else:
            visit.selected |= dict.fromkeys(ids)
        return self.listing(visit)

    def pick_none(self, visit: Visit, _: Form) -> Update:
        visit.selected.clear()
        return self.listing(visit) | {Region.TABLE_PAPERS: render("table_papers", selected=0)}

    def export(self, visit: Visit, form: Form) -> Update:
        format = form.choice("format", ExportFormat)
        papers = self._library.papers(Filter(papers=self._selection(visit, form) or None))
        name = f"papers.{'bib' if format == ExportFormat.bibtex else format}"
        return self._downloads.offer(visit, name, export_papers(papers, format))

    def remove(self, visit: Visit, form: Form) -> Update:
        remove_papers(self._library, self._selection(visit, form))
        return self.listing(visit) | {Region.SOURCE: ""}

    def _selection(self, visit: Visit, form: Form) -> tuple[str, ...]:
        """The button says how many papers the user saw selected, which a restart or another tab may have changed."""
        if form.number("count") != len(visit.selected):
            raise InputError("The selection has changed. Reload the page and select the papers again.")
        return tuple(visit.selected)
