"""Adding papers from the page. An import belongs to the library, not to a tab: it carries on through a reload."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from assistant.errors import AbstractsError, InputError
from assistant.library import Library
from ingest.formats import read_paths, read_text
from ingest.job import FileReport, Progress, add_feeds, describe
from ingest.records import Failure, Feed
from ingest.sources import Service, search_service
from ui.chat.actions import Action, Form, Region, Update
from ui.chat.rendering import UNEXPECTED, render
from ui.chat.shelf import Shelf
from ui.chat.visits import Visit

_REFRESH = 0.4  # seconds between reports of progress

log = logging.getLogger(__name__)


class _StoppedError(Exception):
    pass


@dataclass
class _Job:
    progress: Progress | None = None
    reports: list[FileReport] = field(default_factory=list)
    problem: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    done: threading.Event = field(default_factory=threading.Event)

    def advance(self, progress: Progress) -> None:
        self.progress = progress
        if self.stop.is_set():
            raise _StoppedError

    def suggests(self, flag: str) -> bool:
        """A report names the flag that would settle an ambiguous file, so the page offers a field for it."""
        remarks = (text for r in self.reports for text in (*r.notes, *(failure.reason for failure in r.failed)))
        return any(flag in text for text in remarks)


class Adding:
    def __init__(self, library: Library, shelf: Shelf) -> None:
        self.uploads: Path | None = None  # where Gradio puts them, while the server runs
        self._library = library
        self._shelf = shelf
        self._job: _Job | None = None
        self._starting = threading.Lock()

    def actions(self) -> dict[str, Action]:
        return {
            "add_files": lambda visit, form: self._start(visit, self._uploaded(form)),
            "add_text": lambda visit, form: self._start(visit, [read_text(form.text("text"), "Pasted text")]),
            "add_search": self.add_search,
            "watch_import": self.watch,
            "stop_import": self.stop,
            "dismiss_import": lambda *_: {Region.IMPORT: ""},
        }

    def add_search(self, visit: Visit, form: Form) -> Iterator[Update]:
        feed = search_service(form.choice("service", Service), form.text("query"), form.number("limit") or 0)
        return self._start(visit, [feed])

    def watch(self, visit: Visit, _: Form) -> Update | Iterator[Update]:
        """For a page that is loaded while an import runs."""
        return self._follow(visit, self._job) if self._job and not self._job.done.is_set() else {}

    def stop(self, _: Visit, __: Form) -> Update:
        if self._job:
            self._job.stop.set()
        return {}

    def finish(self) -> None:
        """The library must not be closed under a running import."""
        if self._job:
            self._job.stop.set()
            self._job.done.wait()

    def _uploaded(self, form: Form) -> Iterator[Feed]:
        """The browser names the files, so only files in the upload folder are read."""
        files = list(dict.fromkeys(Path(path.replace("\0", "")).resolve() for path in form.texts("paths")))
        if not files or not all(self.uploads in file.parents and file.is_file() for file in files):
            raise InputError("The upload did not arrive. Choose the files again.")
        return _read_and_delete(files, form.text("encoding") or None, form.text("abstract_column") or None)

    def _start(self, visit: Visit, feeds: Iterable[Feed]) -> Iterator[Update]:
        with self._starting:
            if self._job and not self._job.done.is_set():
                raise InputError("Other papers are still being added. Wait for that to finish, then try again.")
            self._job = job = _Job()
        threading.Thread(target=self._run, args=(job, feeds), name="page-import").start()
        return self._follow(visit, job)

    def _run(self, job: _Job, feeds: Iterable[Feed]) -> None:
        try:
            for feed in feeds:
                job.reports += add_feeds(self._library, [feed], job.advance).files
        except _StoppedError:
            job.problem = "Stopped. What was added so far stays; add the same again to get the rest."
        except AbstractsError as error:
            job.problem = str(error)
        except Exception:
            log.exception("An import failed")
            job.problem = UNEXPECTED
        finally:
            job.done.set()

    def _follow(self, visit: Visit, job: _Job) -> Iterator[Update]:
        while not job.done.is_set():
            yield {Region.IMPORT: render("import", job=job, describe=describe, in_page_words=_in_page_words)}
            job.done.wait(_REFRESH)
        yield {
            Region.IMPORT: render("import", job=job, describe=describe, in_page_words=_in_page_words)
        } | self._shelf.listing(visit)


def _in_page_words(remark: str) -> str:
    return re.sub("--abstract-column|--encoding", "the field below", remark)


def _read_and_delete(files: list[Path], encoding: str | None, abstract_column: str | None) -> Iterator[Feed]:
    """Each under the name that the user knows it by."""
    for file in files:
        try:
            if file.stat().st_size:
                for feed in read_paths([file], encoding=encoding, abstract_column=abstract_column):
                    yield replace(feed, name=feed.name.replace(str(file), file.name))
            else:
                failure = Failure(file.name, "The file is empty. Choose one that holds abstracts.")
                yield Feed(file.name, "empty", iter([failure]))
        finally:
            file.unlink(missing_ok=True)
