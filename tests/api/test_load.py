"""Sixteen clients for two minutes while an import runs. Run with -s to see the figures."""

import json
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from ingest.job import add_files
from tests.api.calls import client_of, events
from tests.serving import running_server

CLIENTS, SECONDS = 16, 120
PLANTS = ["moss", "lichen", "clover", "barley", "willow", "nettle", "fern", "heather"]


def own_paper(number):
    name = f"Rain{'ABCDEFGHIJKLMNOP'[number]}Net"
    abstract = f"We present {name}, a model of rainfall on roofs. {name} was tested on {100 + number} roofs."
    return {"id": name, "title": f"{name}: a model of rainfall", "abstract": abstract}


def filler(count):
    chance = random.Random(7)
    for number in range(count):
        sentences = (
            f"In plot {chance.randrange(10**6)}, {chance.choice(PLANTS)} grew {chance.randrange(999)} mm beside "
            f"{chance.choice(PLANTS)} over {chance.randrange(99)} weeks."
            for _ in range(8)
        )
        yield {"title": f"Field notes {number}", "doi": f"10.5555/{number}", "abstract": " ".join(sentences)}


def keep_asking(server, number, until):
    name, statuses, seconds = own_paper(number)["id"], Counter(), []
    body = {"question": f"How many roofs was {name} tested on?", "stream": number % 2 == 0}
    with client_of(server) as client:
        while (started := time.monotonic()) < until:
            reply = client.post("/api/ask", json=body)
            seconds.append(time.monotonic() - started)
            statuses[reply.status_code] += 1
            if reply.status_code == 200:
                answer = dict(events(reply))["answer"] if body["stream"] else reply.json()
                assert [source["paper"]["source_ids"] for source in answer["sources"]] == [[name]]
                assert f"{100 + number} roofs" in answer["text"]
    return statuses, seconds


@pytest.mark.slow
def test_under_load(library, tmp_path):
    (own := tmp_path / "own.jsonl").write_text("\n".join(json.dumps(own_paper(n)) for n in range(CLIENTS)))
    add_files(library, [own])
    library.close()
    with running_server(library.settings.library) as server, client_of(server) as client:
        job = client.post("/api/imports", content="\n".join(map(json.dumps, filler(40_000)))).json()
        process, until = psutil.Process(server.process.pid), time.monotonic() + SECONDS
        health, memory = [], []
        with ThreadPoolExecutor(CLIENTS) as pool:
            callers = [pool.submit(keep_asking, server, number, until) for number in range(CLIENTS)]
            while time.monotonic() < until:
                health.append(client.get("/health").raise_for_status().elapsed.total_seconds())
                memory.append(process.memory_info().rss / 2**20)
                time.sleep(0.2)
        job = client.get(f"/api/jobs/{job['id']}").json()
        server.process.terminate()
        assert server.process.wait(60) == 0
    statuses = sum((caller.result()[0] for caller in callers), Counter())
    seconds = [taken for caller in callers for taken in caller.result()[1]]
    quarter = len(memory) // 4
    early, late = statistics.median(memory[quarter : 2 * quarter]), statistics.median(memory[-quarter:])
    print(f"replies {dict(statuses)}, median {statistics.median(seconds):.2f} s; imported {job['records']}")
    print(f"/health median {statistics.median(health) * 1000:.0f} ms, slowest {max(health) * 1000:.0f} ms")
    print(f"memory {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    assert set(statuses) == {200}
    assert (job["state"], job["records"] > 0) == ("running", True)
    assert late < early * 1.15
    assert max(health) < 0.2
