import http.client
import io
import json
import time
import zipfile

import pytest

from tests.api.calls import PATIENCE, client_of, finished
from ui.api.limits import MAX_IMPORTS

MOSS = {"title": "Moss on roofs", "abstract": "We weighed moss on 40 slate roofs. It held 3 litres of rain a metre."}


@pytest.fixture
def server(changing):
    return changing


def test_import_ask_and_remove(client, uploads):
    reply = client.post("/api/imports?name=moss.jsonl", content=json.dumps(MOSS))
    job = finished(client, reply.json())
    assert (reply.status_code, job["state"], job["records"], job["fraction"]) == (202, "done", 1, 1)
    assert [(file["path"], file["added"]) for file in job["files"]] == [("moss.jsonl", 1)]
    assert not list(uploads.glob("abstracts-upload-*"))
    answer = client.post("/api/ask", json={"question": "How much rain did the moss hold?"}).json()
    assert "3 litres" in answer["text"]
    paper = f"/api/papers/{answer['sources'][0]['paper']['id']}"
    assert [client.request(method, paper).status_code for method in ("DELETE", "GET", "DELETE")] == [204, 404, 404]
    assert "slate" not in client.post("/api/search", json={"query": "moss"}).text


def test_the_name_is_only_a_label_and_a_report_shows_no_path_of_the_server(client, uploads, tmp_path):
    (tmp_path / "moss.jsonl").write_text(json.dumps(MOSS))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("paper.pdf", b"%PDF-1.7\n")
    name = str(tmp_path / "moss.jsonl")
    job = finished(client, client.post("/api/imports", params={"name": name}, content=packed.getvalue()).json())
    [file] = job["files"]
    assert (file["path"], file["added"], "PDF" in file["failed"][0]["reason"]) == (f"{name}/paper.pdf", 0, True)
    assert str(uploads) not in json.dumps(job)


def test_an_empty_upload_and_an_unknown_job_are_explained(client):
    assert "body is empty" in client.post("/api/imports").json()["detail"]
    assert client.get("/api/jobs/nothing").status_code == 404


def test_uploads_are_limited_in_number_and_a_broken_one_leaves_nothing(server, uploads):
    def wait_for_files(count):
        deadline = time.monotonic() + PATIENCE
        while len(list(uploads.glob("abstracts-upload-*"))) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    stalled = [http.client.HTTPConnection(server.url.removeprefix("http://")) for _ in range(MAX_IMPORTS)]
    for connection in stalled:
        connection.request("POST", "/api/imports", b"half", {"Content-Length": "8"})
    wait_for_files(MAX_IMPORTS)
    with client_of(server) as client:
        refused = client.post("/api/imports", content="More.")
        assert (refused.status_code, f"{MAX_IMPORTS} imports" in refused.json()["detail"]) == (503, True)
        for connection in stalled:
            connection.close()
        wait_for_files(0)
        assert client.post("/api/imports").status_code == 422
    assert "Traceback" not in server.output()
