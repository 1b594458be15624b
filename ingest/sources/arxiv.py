"""arXiv's query API."""

import re
from functools import partial

from ingest.formats import xml_files
from ingest.formats.document import Items
from ingest.records import Failure, Record
from ingest.sources.client import BadPageError, as_document, connect
from ingest.sources.search import Search, ServiceError

BASE_URL = "https://export.arxiv.org/api"
PAGE_SIZE = 500  # it allows 2,000, but large pages time out
REACHABLE = 30_000
INTERVAL_SECONDS = 3.0

_ARXIV_SYNTAX = re.compile(r"\b(?:ti|au|abs|co|jr|cat|rn|id|all|submittedDate):|\b(?:AND|OR|ANDNOT)\b")
_TOTAL = re.compile(r"totalResults[^>]*>\s*(\d+)")


def results(search: Search) -> Items:
    start = 0
    with connect("arXiv", INTERVAL_SECONDS) as client:
        while start < search.wanted:
            parameters: dict[str, str | int] = {
                "search_query": _search_query(search.query),
                "start": start,
                "max_results": min(PAGE_SIZE, search.wanted - start),
            }
            entries = client.page(f"{search.base_url}/query", parameters, partial(_entries, search, start))
            yield from entries[: search.wanted - start]
            start += len(entries)  # not the page size: a page may come back short


def _search_query(query: str) -> str:
    """arXiv takes bare words as alternatives, where people mean all of them."""
    if _ARXIV_SYNTAX.search(query):
        return query
    return " AND ".join(f"all:{term}" for term in re.findall(r'"[^"]+"|[^\s"]+', query))


def _entries(search: Search, start: int, reply: str) -> list[Record | Failure]:
    total = _TOTAL.search(reply)
    entries = list(xml_files.read(as_document(reply)))
    match entries:
        case [Record(title="Error", abstract=message)]:
            raise ServiceError(f"arXiv refused the search: {(message or '')[:200]}. Check its syntax.")
    if total is None or not reply.rstrip().endswith("feed>"):
        raise BadPageError("its reply can't be read")
    if entries or not start:  # an empty page in mid-result also claims that there are no results at all
        search.found(int(total[1]), REACHABLE)
    if not entries and start < search.wanted:
        raise BadPageError("it sent an empty page before the end of the results")
    return entries
