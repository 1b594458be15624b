import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from assistant import Settings
from eval.datasets import load_collection
from eval.harness import OURS, evaluate
from tests.helpers import abstracts_json, write_papers
from tests.scripted_llm import scripted_llm


def figures(report, section, system=OURS):
    return {figure.name: figure.value for figure in report.sections[section][system].figures}


def test_the_sample_meets_its_floors(tmp_path):
    report = abstracts_json(tmp_path / "unused", "eval", "--output", tmp_path)
    got = {f["name"]: f["value"] for section in report["sections"].values() for f in section[OURS]["figures"]}
    floors = {"nDCG@10": 0.9, "right": 0.85, "follow-up": 1, "compare": 1, "citations hold": 1, "refuses off_topic": 1}
    assert {name: got[name] for name, floor in floors.items() if got[name] < floor} == {}
    assert got["unsupported verified"] == 0
    assert list(report["sections"]["retrieval"]) == [OURS, "tutorial recipe", "BM25 alone"]
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "report.json").read_text()) == report


def test_real_questions_meet_their_floors_and_the_outside_scorer_agrees(shared_data):
    ours = figures(evaluate(load_collection(str(shared_data / "epilogue")), Settings(), baselines=False), "answers")
    assert ours["right"] >= 0.88
    assert ours["citations hold"] == ours["refuses off_topic"] == ours["refuses no_such_method"] == 1
    command = [sys.executable, shared_data.parent / "tools/score.py", "answers", shared_data / "epilogue"]
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    lines = subprocess.run(command, capture_output=True, text=True, env=env, check=True).stdout.splitlines()
    theirs = {name: float(value) for value, name in (line.split(None, 1) for line in lines) if name != "median s"}
    assert len(theirs) > 8
    assert {name: round(ours[name], 3) for name in theirs} == theirs


def test_own_questions_from_a_spreadsheet_with_the_stage_of_each_miss(sample, tmp_path):
    rows = (
        "My questions\r\nQuestion;Answers\r\nWhich GPUs was FlashSampling tested on?;B300|B200\r\n;\r\nWhat "
        "is SPEAR?;zebra\r\n"
    )
    (tmp_path / "mine.csv").write_text(rows, encoding="utf-16")
    report = evaluate(load_collection(str(tmp_path / "mine.csv")), sample.settings, ablate=True)
    assert figures(report, "answers")["right"] == 0.5
    assert [miss.stage for miss in report.sections["answers"][OURS].misses] == ["select evidence"]
    assert len(report.sections["answers"]) == 6


def test_with_an_llm_it_reports_before_and_after_the_check(sample, tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"question": "Which GPUs was FlashSampling tested on?", "answers": ["B300"]}')
    with scripted_llm("FlashSampling was tested on H100, H200, B200 and B300 GPUs. It is 9x faster.") as server:
        report = evaluate(
            load_collection(str(tmp_path / "mine.jsonl")), replace(sample.settings, model="m", base_url=server.url)
        )
    got = figures(report, "answers")
    assert [got[f"LLM, {when} the check: sentences with a citation"] for when in ("before", "after")] == [0, 1]
    assert [got[f"LLM, {when} the check: sentences verified"] for when in ("before", "after")] == [0.5, 1]


def test_scifact_is_downloaded_once(tmp_path, monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(write_papers(tmp_path / "corpus.jsonl", 12), "scifact/corpus.jsonl")
        archive.writestr("scifact/queries.jsonl", '{"_id": "1", "text": "site3"}\n{"_id": "2", "text": "site5"}\n')
        archive.writestr("scifact/qrels/test.tsv", "query-id\tcorpus-id\tscore\n1\tp3\t1\n2\tabsent\t1\n")
    (tmp_path / "scifact.zip").write_bytes(content.getvalue())
    monkeypatch.setattr("eval.datasets.user_cache_path", lambda *_, **__: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("ABSTRACTS_SCIFACT_URL", f"http://127.0.0.1:{server.server_port}/scifact.zip")
        load_collection("scifact")
    report = evaluate(load_collection("scifact"), Settings())
    assert figures(report, "retrieval")["nDCG@10"] == 0.5
    assert [miss.id for miss in report.sections["retrieval"][OURS].misses] == ["2"]


@pytest.mark.slow
def test_look_alike_papers_meet_their_floors(shared_data):
    report = evaluate(load_collection(str(shared_data / "efficient-llms")), Settings(), baselines=False)
    answers, statements = figures(report, "answers"), figures(report, "statements")
    assert answers["citations hold"] == 1
    assert min(answers["right"], answers["follow-up"], answers["compare"], statements["supported verified"]) >= 0.78
    assert statements["unsupported verified"] <= 0.07


@pytest.mark.slow
def test_the_benchmark_runs(tmp_path):
    measures = abstracts_json(tmp_path / "unused", "bench", write_papers(tmp_path / "papers.jsonl", 30), "--size", 20)
    got = {measure["name"]: measure["ours"] for measure in measures}
    assert (got["abstracts added"], got["Chroma's recall@10 of an exact scan"]) == (20, pytest.approx(1, abs=0.02))
