"""Searches arXiv, PubMed or OpenAlex and yields the results as a Feed, like a file's."""

from enum import StrEnum
from importlib import import_module

from assistant.errors import InputError
from assistant.settings import environment
from ingest.records import Feed
from ingest.sources.search import Search, feed_of

__all__ = ["Service", "search_service"]


class Service(StrEnum):
    arxiv = "arxiv"
    pubmed = "pubmed"
    openalex = "openalex"


def search_service(service: Service, query: str, limit: int, *, base_url: str | None = None) -> Feed:
    """The first `limit` results, fetched as they are read. If the service fails midway, a Failure ends the feed."""
    if not query.strip():
        raise InputError("The search is empty. Give some words to search for.")
    if limit < 1:
        raise InputError("The number of results must be at least 1.")
    variable = f"ABSTRACTS_{service.upper()}_URL"
    base_url = base_url or environment().get(variable) or None
    if base_url and not base_url.startswith(("http://", "https://")):
        raise InputError(f"The service's address must begin with http:// or https://. Check {variable}.")
    module = import_module(f"{__name__}.{service}")  # late, so that naming a Service doesn't load an HTTP client
    search = Search(query.strip(), limit, (base_url or module.BASE_URL).rstrip("/"))
    return feed_of(search, service, module.results(search))
