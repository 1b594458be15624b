"""What happens while an LLM takes its time."""

import http.client
import json
import select
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from tests.api.calls import BEARER, PATIENCE, QUESTION, client_of, copy_of, events
from tests.scripted_llm import Reply
from tests.serving import running_server
from ui.api.limits import MAX_WAITING, WORKERS
from ui.chat.visitors import COOKIE

CHAT = {"messages": [{"role": "user", "content": QUESTION}]}
FIRST, SECOND = "FlashSampling was tested on H100 GPUs [1]. ", "FlashSampling is an exact sampling method [1]."


def sent(server, path, body):
    """A request whose reply has not been read."""
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=PATIENCE)
    connection.request("POST", path, json.dumps(body), BEARER | {"Content-Type": "application/json"})
    return connection


def test_a_statement_arrives_before_the_llm_is_done(member, llm):
    llm.play(Reply(FIRST + SECOND[:20], then="hang", ending=SECOND[20:]))
    with member.stream("POST", "/api/ask", json={"question": QUESTION, "stream": True}) as reply:
        arriving = events(reply)
        name, early = next(event for event in arriving if event[1]["statements"])
        llm.may_end.set()
        *_, (last_name, answer) = arriving
    assert (name, len(early["statements"])) == ("partial", 1)
    assert (last_name, answer["writer"], len(answer["statements"])) == ("answer", "llm", 2)


@pytest.mark.parametrize(
    "reply", [FIRST + SECOND, FIRST + "It is 977 times faster [1].", "It is 977 times faster [1]."]
)
def test_an_llms_answer_streams_to_a_chat_client_as_it_would_come_whole(member, llm, reply):
    llm.play(reply)
    lines = member.post("/v1/chat/completions", json=CHAT | {"stream": True}).text.split("\n\n")
    deltas = [json.loads(line.removeprefix("data: "))["choices"][0]["delta"] for line in lines[:-2]]
    whole = member.post("/v1/chat/completions", json=CHAT).json()["choices"][0]["message"]["content"]
    assert "".join(delta.get("content", "") for delta in deltas) == whole
    assert lines[-2] == "data: [DONE]"


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(("path", "body"), [("/api/ask", {"question": QUESTION}), ("/v1/chat/completions", CHAT)])
def test_a_dropped_connection_stops_the_llm(locked, llm, path, body, stream):
    llm.play(Reply(FIRST + SECOND[:20], then="hang"))
    with closing(sent(locked, path, body | {"stream": stream})):
        assert llm.asked.wait(PATIENCE)
    assert llm.dropped.wait(PATIENCE)
    assert "Traceback" not in locked.output()


def test_a_full_queue_refuses_at_once_and_frees_the_places_of_those_who_leave(locked, member, llm):
    callers = [sent(locked, "/api/ask", {"question": QUESTION}) for _ in range(WORKERS + MAX_WAITING + 1)]
    [ready], _, _ = select.select([caller.sock for caller in callers], [], [], PATIENCE)
    reply = next(caller for caller in callers if caller.sock is ready).getresponse()
    assert (reply.status, reply.headers["Retry-After"]) == (503, "2")
    assert str(MAX_WAITING) in json.load(reply)["detail"]
    assert member.post("/api/search", json={"query": "sampling"}).status_code == 200
    for caller in callers:
        caller.close()
    deadline = time.monotonic() + PATIENCE
    while member.post("/api/topics", json={}).status_code != 200:  # in the same queue, and the LLM has not ended
        assert time.monotonic() < deadline


def test_sigterm_finishes_the_answer_in_flight_though_a_page_is_open(sample, llm, tmp_path):
    llm.play(Reply(then="hang", ending=FIRST))
    env = {"ABSTRACTS_MODEL": "stub", "OPENAI_BASE_URL": llm.url}
    with (
        running_server(copy_of(sample, tmp_path), env=env) as server,
        client_of(server) as client,
        client.stream("GET", "/gradio_api/heartbeat/page", headers={"Cookie": f"{COOKIE}={0:064}"}) as heartbeat,
        ThreadPoolExecutor() as pool,
    ):
        reply = pool.submit(client.post, "/api/ask", json={"question": QUESTION})
        assert llm.asked.wait(PATIENCE)
        server.process.terminate()
        heartbeat.read()  # ends when the shutdown has begun
        llm.may_end.set()
        assert "H100" in reply.result().json()["statements"][0]["text"]
        assert server.process.wait(PATIENCE) == 0
        assert "Traceback" not in server.output()
        with pytest.raises(httpx.ConnectError):
            client.get("/health")
