import json
import shutil
import time

import httpx

QUESTION = "Which GPUs was FlashSampling tested on?"
TOKEN = "a-token-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PATIENCE = 120  # seconds; only a failing test waits this long


def client_of(server, **options):
    return httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False, **options)


def copy_of(library, folder):
    """The catalog is all that a library needs, and the copy has a Chroma of its own."""
    folder.mkdir(exist_ok=True)
    for file in library.settings.library.glob("catalog.sqlite*"):
        shutil.copy(file, folder)
    return folder


def events(response):
    """The name and data of each server-sent event, as it arrives."""
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


def finished(client, job):
    deadline = time.monotonic() + PATIENCE
    while job["state"] in ("waiting", "running"):
        assert time.monotonic() < deadline, job
        time.sleep(0.1)
        job = client.get(f"/api/jobs/{job['id']}").json()
    return job
