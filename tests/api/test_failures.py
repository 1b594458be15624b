"""Faults that a real server can't be made to have on request."""

import pytest
from fastapi.testclient import TestClient

from assistant.errors import LibraryError, ModelError
from ui.api.app import create_app

SECRET = "/home/someone/library sk-secret"


@pytest.mark.parametrize(("fault", "status"), [(LibraryError, 500), (ModelError, 502), (KeyError, 500)])
def test_a_fault_is_told_to_the_log_and_not_to_the_caller(sample, monkeypatch, caplog, fault, status):
    def stream(_asked):
        yield {"text": "so far"}
        raise fault(SECRET)

    monkeypatch.setattr("ui.api.questions.build_chain", lambda _: type("Chain", (), {"stream": staticmethod(stream)}))
    monkeypatch.setattr("ui.api.app.mount_chat", lambda *_, **__: None)
    app = create_app(sample, token=None, read_only=False)
    with TestClient(app, "http://localhost", raise_server_exceptions=False) as client:
        plain = client.post("/api/ask", json={"question": "Why?"})
        streamed = client.post("/api/ask", json={"question": "Why?", "stream": True})
    assert plain.status_code == status
    assert "log says why" in plain.json()["detail"]
    assert "someone" not in plain.text
    assert streamed.text == f'event: partial\ndata: {{"text":"so far"}}\n\nevent: error\ndata: {plain.text}\n\n'
    assert SECRET in caplog.text
