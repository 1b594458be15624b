import json
import logging
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from assistant.errors import InputError
from ingest.records import Failure
from ingest.sources import Service, arxiv, client, openalex, pubmed, search_service

Reply = tuple[int, dict[str, str], str]
PAGE_SIZE = 3
each_service = pytest.mark.parametrize("service", Service)


def atom(total: int, entries: str) -> str:
    return f"<feed><opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"


@dataclass
class Stub:
    """All three services on one loopback port, holding papers titled "Paper 1" and up."""

    total: int = 8
    missing: tuple[str, ...] = ()
    faults: Callable[[int], Reply | None] = lambda _request_number: None
    requests: list[dict[str, str]] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    def reply(self, path: str, query: dict[str, str]) -> Reply:
        self.requests.append(query)
        return self.faults(len(self.requests)) or (200, {}, self.page(path, query))

    def numbers(self, start: int | str, count: int | str) -> range:
        return range(int(start) + 1, min(self.total, int(start) + int(count)) + 1)

    def page(self, path: str, query: dict[str, str]) -> str:
        if path == "/query":
            numbers = self.numbers(query["start"], query["max_results"])
            return atom(self.total, "".join(f"<entry><title>Paper {number}</title></entry>" for number in numbers))
        if path == "/esearch.fcgi":
            ids = [str(number) for number in self.numbers(0, query["retmax"])]
            return json.dumps({"esearchresult": {"count": str(self.total), "idlist": ids}})
        if path == "/efetch.fcgi":
            articles = "".join(
                f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Paper {pmid}</ArticleTitle>"
                "</Article></MedlineCitation></PubmedArticle>"
                for pmid in query["id"].split(",")
                if pmid not in self.missing
            )
            return f"<PubmedArticleSet>{articles}</PubmedArticleSet>"
        numbers = self.numbers(query["cursor"].replace("*", "0"), query["per_page"])
        meta = {"count": self.total, "next_cursor": str(numbers[-1]) if numbers else None}
        return json.dumps({"meta": meta, "results": [{"title": f"Paper {number}"} for number in numbers]})


@pytest.fixture(autouse=True)
def stub(monkeypatch: pytest.MonkeyPatch) -> Iterator[Stub]:
    stub = Stub()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address, form = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = stub.reply(address.path, dict(parse_qsl(address.query or form.decode())))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for service in Service:
        monkeypatch.setenv(f"ABSTRACTS_{service.upper()}_URL", f"http://127.0.0.1:{server.server_port}")
    for variable in ("NCBI_API_KEY", "OPENALEX_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=stub.waits.append, monotonic=lambda: 0.0))
    for module, name in ((arxiv, "PAGE_SIZE"), (pubmed, "BATCH_SIZE"), (openalex, "PAGE_SIZE")):
        monkeypatch.setattr(module, name, PAGE_SIZE)
    yield stub
    server.shutdown()
    server.server_close()


def search(service: Service, limit: int = 100, query: str = "moss") -> tuple[list[str | None], tuple[str, ...]]:
    feed = search_service(service, query, limit)
    return [item.reason if isinstance(item, Failure) else item.title for item in feed.items], feed.notes()


def papers(count: int) -> list[str]:
    return [f"Paper {number}" for number in range(1, count + 1)]


@each_service
def test_pages_up_to_the_limit_or_the_end(service: Service, stub: Stub) -> None:
    assert search(service, 7) == (papers(7), ("Fetched the first 7 of 8 results.",))
    assert search(service) == (papers(8), ("Fetched all 8 results.",))
    stub.total = 0
    assert search(service) == ([], ("The search found nothing.",))


@pytest.mark.parametrize(
    ("service", "interval"), [(Service.arxiv, 3), (Service.pubmed, 1 / 3), (Service.openalex, 0.1)]
)
def test_requests_are_spaced_out(service: Service, interval: float, stub: Stub) -> None:
    search(service)
    assert stub.waits == [0] + [interval] * (len(stub.requests) - 1)


@each_service
@pytest.mark.parametrize("fault", [(429, {}, ""), (503, {"Retry-After": "7"}, ""), (200, {}, "<html>Busy")])
def test_passing_fault_is_retried(service: Service, fault: Reply, stub: Stub) -> None:
    stub.faults = {2: fault}.get
    assert search(service)[0] == papers(8)
    assert stub.waits[2] >= int(fault[1].get("Retry-After", 1))


@each_service
def test_lasting_fault_keeps_what_arrived(service: Service, stub: Stub) -> None:
    stub.faults = lambda number: (500, {}, "") if number > 1 + (service == Service.pubmed) else None
    (*titles, reason), notes = search(service)
    assert (titles, notes) == (papers(3), ("Fetched the first 3 of 8 results.",))
    assert "status 500" in reason


def test_long_pause_is_reported_not_slept(stub: Stub) -> None:
    stub.faults = {1: (429, {"Retry-After": "54000"}, "")}.get
    assert "15 hours" in search(Service.openalex)[0][0]
    assert stub.waits == [0]


def test_arxiv_empty_and_short_pages(stub: Stub) -> None:
    stub.faults = {2: (200, {}, atom(0, "")), 3: (200, {}, atom(8, "<entry><title>Paper 4</title></entry>"))}.get
    assert search(Service.arxiv)[0] == papers(8)


def test_arxiv_error_entry_is_no_paper(stub: Stub) -> None:
    stub.faults = {1: (200, {}, atom(1, "<entry><title>Error</title><summary>bad field</summary></entry>"))}.get
    assert search(Service.arxiv)[0] == ["arXiv refused the search: bad field. Check its syntax."]


def test_arxiv_is_asked_for_all_the_words(stub: Stub) -> None:
    search(Service.arxiv, 1, 'moss "stone wall"')
    search(Service.arxiv, 1, "ti:moss OR cat:q-bio")
    assert [query["search_query"] for query in stub.requests] == [
        'all:moss AND all:"stone wall"',
        "ti:moss OR cat:q-bio",
    ]


def test_pubmed_accounts_for_records_that_it_does_not_send(stub: Stub) -> None:
    stub.missing = ("2",)
    first, failure, third = search_service(Service.pubmed, "moss", 3).items
    assert (first.pmid, failure.where, third.pmid) == ("1", "PMID 2", "3")
    assert {query["tool"] for query in stub.requests} == {"ask-abstracts"}


def test_pubmed_says_when_the_rest_is_out_of_reach(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(pubmed, "REACHABLE", 5)
    titles, notes = search(Service.pubmed)
    assert titles == papers(5)
    assert "only the first 5" in notes[1]


@pytest.mark.parametrize(
    ("service", "variable"), [(Service.pubmed, "NCBI_API_KEY"), (Service.openalex, "OPENALEX_API_KEY")]
)
def test_key_is_sent_but_never_shown(
    service: Service, variable: str, stub: Stub, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    monkeypatch.setenv(variable, "made-up-key")
    stub.faults = {2: (400, {}, "made-up-key is invalid")}.get
    with caplog.at_level(logging.DEBUG):
        outcome = search(service)
    assert [query["api_key"] for query in stub.requests] == ["made-up-key"] * 2
    assert "status 400" in outcome[0][-1]
    assert "made-up-key" not in f"{outcome}{caplog.text}"


@pytest.mark.parametrize(("query", "limit", "base_url"), [(" ", 1, None), ("moss", 0, None), ("moss", 1, "127.0.0.1")])
def test_wrong_arguments(query: str, limit: int, base_url: str | None) -> None:
    with pytest.raises(InputError):
        search_service(Service.arxiv, query, limit, base_url=base_url)
