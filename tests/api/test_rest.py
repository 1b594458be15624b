import csv
import io
import json

import pytest

from tests.api.calls import QUESTION, events


def test_an_answer_cites_the_exact_words(client, flash):
    answer = client.post("/api/ask", json={"question": QUESTION}).json()
    assert (answer["status"], answer["writer"]) == ("answered", "quotes")
    assert answer["sources"][0]["paper"]["id"] == flash.id
    citation = answer["statements"][0]["citations"][0]
    assert "H100" in citation["quote"] == flash.abstract[citation["start"] : citation["end"]]


def test_a_refusal_is_not_an_error(client):
    reply = client.post("/api/ask", json={"question": "What is the capital of Australia?"})
    assert (reply.status_code, reply.json()["status"], reply.json()["statements"]) == (200, "not_found", [])


def test_a_follow_up_uses_the_history(client, flash):
    history = [{"question": "What is FlashSampling?", "status": "answered", "text": "", "papers": [flash.id]}]
    answer = client.post("/api/ask", json={"question": "Which GPUs was it tested on?", "history": history}).json()
    assert [source["paper"]["id"] for source in answer["sources"]] == [flash.id]


def test_a_stream_ends_with_the_same_answer(client):
    with client.stream("POST", "/api/ask", json={"question": QUESTION, "stream": True}) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        *partials, last = events(reply)
    assert {name for name, _ in partials} == {"partial"}
    assert last == ("answer", client.post("/api/ask", json={"question": QUESTION}).json())


def test_search_ranks_and_filters(client, flash):
    hits = client.post("/api/search", json={"query": "FlashSampling", "top": 3}).json()["hits"]
    assert len(hits) == 3
    assert hits[0]["paper"]["id"] == flash.id
    assert hits[0]["score"] > hits[1]["score"]
    narrowed = client.post("/api/search", json={"query": "quantization", "filter": {"papers": [flash.id]}}).json()
    assert [hit["paper"]["id"] for hit in narrowed["hits"]] == [flash.id]


def test_verify_tells_a_true_statement_from_a_false_one(client, flash):
    def support(statement):
        return client.post("/api/verify", json={"statement": statement, "papers": [flash.id]}).json()["support"]

    assert support(flash.abstract.split(". ")[1] + ".") == "verified"
    assert support("FlashSampling is 977 times faster.") == "rejected"


def test_table_and_topics(client, flash):
    body = {"papers": [flash.id], "questions": ["Which GPUs was it tested on?"]}
    [row] = client.post("/api/table", json=body).json()["rows"]
    assert row["paper"]["id"] == flash.id
    assert "H100" in row["cells"][0]["citation"]["quote"]
    overview = client.post("/api/topics", json={}).json()
    assert overview["papers"] == sum(len(topic["papers"]) for topic in overview["topics"]) == 13


def test_pages_hold_every_paper_once(client, sample, flash):
    pages = [client.get("/api/papers", params={"offset": offset, "limit": 5}).json() for offset in (0, 5, 10, 15)]
    assert [(page["total"], len(page["papers"])) for page in pages] == [(13, 5), (13, 5), (13, 3), (13, 0)]
    assert {paper["id"] for page in pages for paper in page["papers"]} == {paper.id for paper in sample.papers()}
    assert client.get("/api/papers?query=FlashSampling").json()["papers"][0]["id"] == flash.id
    assert client.get("/api/papers?year_from=1900").json()["total"] == 0
    assert client.get(f"/api/papers/{flash.id}").json()["abstract"] == flash.abstract


def test_export(client, flash):
    assert len(list(csv.DictReader(io.StringIO(client.get("/api/export?format=csv").text)))) == 13
    assert client.get("/api/export?format=ris").text.count("ER  - ") == 13
    assert client.get("/api/export", params={"papers": [flash.id]}).json()["abstract"] == flash.abstract


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("ask", {}, 422, "question: Field required"),
        ("ask", {"question": "  "}, 422, "question"),
        ("ask", {"question": "  ", "stream": True}, 422, "question"),
        ("ask", {"question": "a" * 2001}, 422, "2000"),
        ("ask", {"question": "a\ud800"}, 422, "question"),
        ("ask", {"question": "a", "history": [{"question": "b"}] * 51}, 422, "50"),
        ("ask", {"question": "a", "filters": {}}, 422, "filters"),
        ("ask", {"question": "a", "filter": {"year_to": 10**30}}, 422, "filter.year_to"),
        ("ask", {"question": "a", "filter": {"year_to": False}}, 422, "filter.year_to"),
        ("ask", [], 422, "JSON object"),
        ("search", {"query": "a", "top": 1001}, 422, "1000"),
        ("search", {"query": "a", "top": 0}, 422, "top"),
        ("verify", {"statement": "It is fast.", "papers": ["nowhere"]}, 404, "nowhere"),
        ("table", {"papers": ["a"] * 201, "questions": ["a"]}, 422, "200"),
        ("table", {"papers": ["a"], "questions": ["a"] * 11}, 422, "10"),
        ("table", {"papers": ["nowhere"], "questions": ["Which GPUs?"]}, 404, "nowhere"),
        ("nothing", {}, 404, "/docs"),
        ("papers", {}, 405, "GET"),
    ],
)
def test_bad_input_is_explained(client, route, body, status, words):
    reply = client.post(f"/api/{route}", content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert words in reply.json()["detail"]


def test_questions_are_not_logged(client, server):
    client.post("/api/ask", json={"question": "What about zebrafish?"})
    client.get("/api/papers?query=zebrafish")
    assert "zebrafish" not in server.output()
