"""HTTP for a shared public service: spaced out, patient with short outages, and silent about keys."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx

from ingest.formats.document import Document
from ingest.formats.limits import UnreadableError
from ingest.sources.search import ServiceError

Page = TypeVar("Page")

TOOL = "ask-abstracts"
ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 90
MAX_REPLY_BYTES = 200_000_000
_TIMEOUT = httpx.Timeout(90, connect=10)
_RUN_AGAIN = "What arrived is kept. Run the same search later to get the rest."


class BadPageError(Exception):
    """The reply came, but isn't the page that was asked for. Asking again often helps."""


@dataclass
class Client:
    service: str
    interval: float  # seconds from one reply to the next request
    http: httpx.Client
    next_request_at: float = 0.0

    def page(
        self, url: str, parameters: Mapping[str, str | int], parse: Callable[[str], Page], *, post: bool = False
    ) -> Page:
        for attempt in range(ATTEMPTS):
            wait = 2.0**attempt
            try:
                response, body = self._send(url, parameters, post)
                if response.is_success:
                    return parse(body)
                problem = f"it answered with status {response.status_code}"
                wait = max(wait, self._wait_asked_for(response))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = f"it can't be reached ({type(error).__name__})"  # the error's own text may hold the key
            except BadPageError as error:
                problem = str(error)
            except (UnreadableError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
                problem = "its reply can't be read"
            self.next_request_at = time.monotonic() + max(wait, self.interval)
        raise ServiceError(f"{self.service} failed {ATTEMPTS} times: {problem}. {_RUN_AGAIN}")

    def _send(self, url: str, parameters: Mapping[str, str | int], post: bool) -> tuple[httpx.Response, str]:
        time.sleep(max(0.0, self.next_request_at - time.monotonic()))
        method, query, form = ("POST", None, parameters) if post else ("GET", parameters, None)
        body = bytearray()
        with self.http.stream(method, url, params=query, data=form) as response:
            for block in response.iter_bytes():
                body += block
                if len(body) > MAX_REPLY_BYTES:
                    raise ServiceError(f"{self.service} sent more than {MAX_REPLY_BYTES:,} bytes at once. {_RUN_AGAIN}")
        self.next_request_at = time.monotonic() + self.interval
        return response, body.decode("utf-8", "replace")

    def _wait_asked_for(self, response: httpx.Response) -> float:
        """Raises if there is no point in asking again now."""
        if response.status_code not in (408, 429) and not response.is_server_error:
            raise ServiceError(
                f"{self.service} refused the search with status {response.status_code}. "
                "Check the search's syntax, and the key if you have set one."
            )
        seconds = _seconds(response.headers.get("Retry-After", "0"))
        if seconds > LONGEST_WAIT_SECONDS:
            span = f"{seconds / 3600:.0f} hours" if seconds >= 5400 else f"{seconds / 60:.0f} minutes"
            raise ServiceError(f"{self.service} asks for a pause of {span}; a free key raises its limits. {_RUN_AGAIN}")
        return seconds


@contextmanager
def connect(service: str, interval: float) -> Iterator[Client]:
    logging.getLogger("httpx").addFilter(_has_no_key)  # it logs every URL
    with httpx.Client(timeout=_TIMEOUT, follow_redirects=True, headers={"User-Agent": TOOL}) as http:
        yield Client(service, interval, http)


def as_document(reply: str) -> Document:
    return Document(reply, iter([reply]))


def _has_no_key(entry: logging.LogRecord) -> bool:
    return "api_key=" not in entry.getMessage()


def _seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0.0
