"""Every request here goes to a server that the tests started on loopback, and so does every URL inside one."""

import http.client
import re
import time

import pytest
from fastapi.routing import iter_route_contexts

from assistant.errors import InputError
from tests.api.calls import BEARER, PATIENCE, TOKEN
from ui.api.access import Lock, token_for
from ui.api.app import create_app
from ui.api.limits import MAX_BODY, MAX_UPLOAD
from ui.server import listen

SEARCH = {"query": "sampling"}


def route_table(app, prefix=""):
    for route in iter_route_contexts(app.routes):
        path = prefix + re.sub(r"{[^}]*}", "x", route.path or "")
        mounted = getattr(route.original_route, "app", None)
        if route.methods:
            yield from ((method, path) for method in route.methods)
        elif hasattr(mounted, "routes"):
            yield from route_table(mounted, path)
        else:
            yield "GET", f"{path}/x"


def test_every_route_but_health_refuses_a_caller_without_the_token(stranger, sample):
    table = set(route_table(create_app(sample, token=TOKEN, read_only=False)))
    assert {("POST", "/api/ask"), ("POST", "/gradio_api/queue/join"), ("GET", "/config"), ("GET", "/docs")} < table
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        let_in = {route for route in table if stranger.request(*route, headers=headers).status_code != 401}
        assert let_in == {("GET", "/health")}


def test_only_loopback_may_go_without_a_token():
    assert token_for("127.0.0.1", None) is token_for("::1", None) is None
    assert token_for("127.0.0.1", "mine") == token_for("0.0.0.0", "mine") == "mine"
    made_up = {token_for(address, None) for address in ("0.0.0.0", "::", "192.0.2.7")}
    assert [len(token) for token in made_up] == [32] * 3


def test_signing_in_gives_a_cookie_that_is_not_the_token(stranger):
    assert 'name="token"' in stranger.get("/", headers={"Accept": "text/html"}).text
    assert "not the token" in stranger.post("/login", data={"token": "wröng"}).text
    assert not stranger.cookies
    cookie = stranger.post("/login", data={"token": TOKEN}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert TOKEN not in cookie
    assert stranger.get("/config").status_code == stranger.get("/api/papers").status_code == 200


def test_a_cookie_that_is_old_or_altered_is_refused(stranger):
    lock, tomorrow = Lock(TOKEN), str(int(time.time()) + 86400)

    def status(session):
        return stranger.get("/api/papers", headers={"Cookie": f"{lock._cookie_name()}={session}"}).status_code

    assert status(lock._session(tomorrow)) == 200
    for session in (lock._session("1"), "9" + lock._session(tomorrow), Lock("other")._session(tomorrow), "x"):
        assert status(session) == 401


@pytest.mark.parametrize("path", ["/api/papers", "/", "/config"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1", "Origin": "http://[::1]:1"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
    ],
)
def test_other_sites_are_kept_out(client, path, headers, status):
    assert client.get(path, headers=headers).status_code == status


def test_it_works_with_the_headers_of_a_tls_proxy(stranger):
    proxied = {"Host": "papers.example", "Origin": "https://papers.example", "X-Forwarded-Proto": "https"}
    cookie = stranger.post("/login", data={"token": TOKEN}, headers=proxied).headers["set-cookie"]
    assert "Secure" in cookie
    signed_in = proxied | {"Cookie": cookie.partition(";")[0]}
    assert stranger.get("/config", headers=signed_in).json()["root"] == "https://papers.example"
    assert stranger.post("/api/search", json=SEARCH, headers=signed_in).status_code == 200
    from_elsewhere = signed_in | {"Origin": "https://other.example"}
    assert stranger.post("/api/search", json=SEARCH, headers=from_elsewhere).status_code == 403


def test_read_only_refuses_every_change(member, flash):
    for reply in (
        member.delete(f"/api/papers/{flash.id}"),
        member.post("/api/imports", content="An abstract."),
        member.post("/gradio_api/upload", files={"files": ("a.txt", "An abstract.")}),
    ):
        assert (reply.status_code, "read-only" in reply.json()["detail"]) == (403, True)
    assert member.get("/api/papers").json()["total"] == 13


def test_gradio_reads_no_path_and_fetches_no_url(client, server, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    [uploaded] = client.post("/gradio_api/upload", files={"files": ("a.txt", "An abstract.")}).json()
    for target in (f"{server.url}/health", str(private), f"{uploaded}/../../../..{private}"):
        file = {"path": target, "meta": {"_type": "gradio.FileData"}}
        replies = [client.get(f"/gradio_api/{route}{target}") for route in ("file=", "file/", "proxy=")]
        replies += [
            client.post(f"/gradio_api/{route}", json={"data": [[file]], "fn_index": 0, "session_hash": "a"})
            for route in ("queue/join", "run/predict", "call/predict")
        ]
        replies.append(client.get("/config", params={"deep_link": target}))
        assert [reply.status_code for reply in replies] == [403] * 7


@pytest.mark.parametrize(
    ("path", "limit", "words"),
    [
        ("/api/ask", MAX_BODY, "4 MB"),
        ("/gradio_api/queue/join", MAX_BODY, "4 MB"),
        ("/api/imports", MAX_UPLOAD, "512 MB"),
        ("/gradio_api/upload", MAX_UPLOAD, "512 MB"),
    ],
)
def test_a_large_body_is_refused_before_it_is_sent(server, path, limit, words):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=PATIENCE)
    connection.request("POST", path, headers={"Content-Length": str(limit + 1)})
    reply = connection.getresponse()
    assert (reply.status, words in reply.read().decode()) == (413, True)
    connection.close()


@pytest.mark.parametrize("path", ["/api/ask", "/v1/chat/completions", "/gradio_api/queue/join", "/login"])
def test_a_body_of_undeclared_length_is_counted(member, path):
    reply = member.post(path, content=iter([b" " * MAX_BODY, b" "]))
    assert (reply.status_code, "4 MB" in reply.text) == (413, True)


def test_every_reply_carries_the_content_security_policy(stranger):
    for reply in (stranger.get("/"), stranger.get("/", headers=BEARER), stranger.get("/api/x", headers=BEARER)):
        policy = reply.headers["content-security-policy"].split("; ")
        assert {"default-src 'self'", "img-src 'self' data: blob:", "frame-ancestors 'none'"} < set(policy)


def test_a_port_that_cant_be_used_is_explained():
    with listen("127.0.0.1", 0) as taken, pytest.raises(InputError, match=r"in use.*--port"):
        listen("127.0.0.1", taken.getsockname()[1])
    with pytest.raises(InputError, match="65535"):
        listen("127.0.0.1", 70000)
