"""Uploaded files, imported one after another in the background."""

import os
import secrets
import tempfile
import threading
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

from assistant.errors import InputError, NotFoundError
from assistant.library import Library
from ingest.formats import read_paths
from ingest.job import FileReport, Progress, add_feeds
from ui.api.errors import explain
from ui.api.limits import MAX_IMPORTS

_JOBS_REMEMBERED = 100


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True)
class Job:
    id: str
    name: str  # of the file being read; an archive holds several
    state: JobState = JobState.WAITING
    records: int = 0
    fraction: float | None = None
    files: tuple[FileReport, ...] = ()
    error: str | None = None


class Imports:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._pool = ThreadPoolExecutor(1, "import")
        self._places = threading.Semaphore(MAX_IMPORTS)
        self._closing = threading.Event()
        self._jobs: dict[str, Job] = {}
        self._finished: deque[str] = deque()

    def close(self) -> None:
        """Stops after the batch in hand. What is stored stays, so sending the file again completes it."""
        self._closing.set()
        self._pool.shutdown()

    def job(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise NotFoundError(f"There is no such job. Only the last {_JOBS_REMEMBERED} since the server began are kept.")

    async def start(self, name: str, content: AsyncIterator[bytes]) -> Job:
        if not self._places.acquire(blocking=False):
            full = f"{MAX_IMPORTS} imports are under way, which is the limit. Send this one when one is done."
            raise HTTPException(503, full, {"Retry-After": "10"})
        try:
            upload = await _saved(content)
        except BaseException:
            self._places.release()
            raise
        job = Job(secrets.token_hex(8), name)
        self._jobs[job.id] = job
        self._pool.submit(self._run, job, upload)
        return job

    def _run(self, job: Job, upload: Path) -> None:
        def report(progress: Progress) -> None:
            if self._closing.is_set():
                raise HTTPException(503, "The server was stopped. Send the file again.")
            self._jobs[job.id] = Job(job.id, progress.name, JobState.RUNNING, progress.records, progress.fraction)

        try:
            feeds = (replace(feed, name=feed.name.replace(str(upload), job.name)) for feed in read_paths([upload]))
            files = add_feeds(self._library, feeds, report).files
            ended = Job(job.id, job.name, JobState.DONE, sum(file.records for file in files), 1.0, files)
        except Exception as error:
            ended = replace(self._jobs[job.id], state=JobState.FAILED, error=explain(error).detail)
        self._places.release()
        upload.unlink(missing_ok=True)
        self._jobs[job.id] = ended
        self._finished.append(job.id)
        if len(self._finished) > _JOBS_REMEMBERED:
            del self._jobs[self._finished.popleft()]


async def _saved(content: AsyncIterator[bytes]) -> Path:
    descriptor, name = tempfile.mkstemp(prefix="abstracts-upload-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            async for block in content:
                await run_in_threadpool(file.write, block)
            if not file.tell():
                raise InputError("The body is empty. Send the file's content as the body of the request.")
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)
