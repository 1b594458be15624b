import json
import socket
import subprocess
import sys

import pytest

from tests.helpers import abstracts, abstracts_json, write_papers

GPUS = "Which GPUs was FlashSampling tested on?"
NO_NETWORK = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("NETWORK", arguments, file=sys.stderr)
        raise OSError("the network is off")
sys.addaudithook(refuse)
from ui.cli import main
main()
"""


def test_an_answer_reads_well_and_has_exact_offsets(sample):
    text = " ".join(abstracts(sample.settings.library, "ask", GPUS).stdout.split())
    assert "(H100, H200, B200, B300), and its kernel was faster on decode workloads.” [1]" in text
    assert "[1] FlashSampling (model-written sample)" in text
    answer = abstracts_json(sample.settings.library, "ask", GPUS)
    citation = answer["statements"][0]["citations"][0]
    assert answer["sources"][0]["paper"]["abstract"][citation["start"] : citation["end"]] == citation["quote"]


def test_a_week_with_a_library(tmp_path):
    folder = tmp_path / "library"
    assert abstracts_json(folder, "add", "--sample")["files"][0]["added"] == 13
    assert "sample was removed" in abstracts(folder, "add", write_papers(tmp_path / "a.jsonl", 3)).stderr
    lines = write_papers(tmp_path / "b.jsonl", 3, 2).read_text() + '{"broken\n{"title": "Only a title"}\n'
    done = abstracts(folder, "add", "-", "--json", input=lines)
    report = json.loads(done.stdout)["files"][0]
    assert (done.returncode, report["added"], report["duplicates"], report["no_abstract"], len(report["failed"])) == (
        1,
        2,
        1,
        1,
        1,
    )
    assert [paper["source_ids"] for paper in abstracts_json(folder, "list", "--import", report["import_id"])] == [
        ["p3"],
        ["p4"],
    ]
    assert "Only a title" in abstracts(folder, "list", "--no-abstract").stdout
    assert abstracts(folder, "export", "-o", tmp_path / "all.ris").returncode == 0
    assert (tmp_path / "all.ris").read_text().startswith("TY  - ")
    assert abstracts(folder, "export", "-o", tmp_path / "all.xlsx").returncode == 2
    assert abstracts_json(folder, "remove", "--import", report["import_id"]) == {"removed": 2}
    assert abstracts_json(folder, "add", tmp_path / "all.ris")["files"][0]["added"] == 2
    assert abstracts_json(folder, "rebuild")["papers"] == 5
    assert len(abstracts_json(folder, "imports")) == 2
    assert abstracts_json(folder, "search", "site4", "--top", 1)["hits"][0]["paper"]["title"] == "Survey of site4"


def test_table_and_topics(sample, tmp_path):
    folder = sample.settings.library
    done = abstracts(
        folder, "table", "which GPU?", "--search", "SwiGLU kernels", "--top", 1, "--csv", tmp_path / "t.csv"
    )
    assert "H100" in done.stdout
    assert "On an NVIDIA H100 with Qwen-2.5" in (tmp_path / "t.csv").read_text(encoding="utf-8")
    assert "13 papers" in abstracts(folder, "topics").stdout


@pytest.mark.parametrize(
    ("arguments", "env", "status", "advice"),
    [
        (["add", "missing.ris"], {}, 1, "missing.ris"),
        (["add"], {}, 2, "--sample"),
        (["ask", " "], {}, 1, "question is empty"),
        (["ask", "What?", "--paper", "nope"], {}, 1, "abstracts list"),
        (["remove", "--import", "9"], {}, 1, "abstracts imports"),
        (["list"], {"ABSTRACTS_EMBEDDER": "other/model"}, 1, "abstracts rebuild --embedder other/model"),
        (["rebuild", "--embedder", "other/model"], {"HF_HUB_OFFLINE": "1"}, 1, "could not be downloaded"),
        (["eval", "nowhere"], {}, 1, "BEIR"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(sample, arguments, env, status, advice):
    before = sample.catalog.head(), sample.catalog.about()
    done = abstracts(sample.settings.library, *arguments, env=env)
    assert (done.returncode, done.stdout) == (status, "")
    assert advice in done.stderr
    assert "Traceback" not in done.stderr
    assert (sample.catalog.head(), sample.catalog.about()) == before


def test_a_port_in_use_changes_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = abstracts(tmp_path / "library", "serve", "--sample", "--port", taken.getsockname()[1])
    assert (done.returncode, (tmp_path / "library").exists()) == (1, False)
    assert "--port" in done.stderr


def test_with_cached_models_no_connection_is_opened(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", "http://127.0.0.1:9")
    abstracts_json(sample.settings.library, "ask", GPUS, env={"LANGSMITH_TRACING": "false"})  # caches the models
    for arguments in (["add", "--sample"], ["ask", GPUS]):
        command = [sys.executable, "-c", NO_NETWORK, *arguments, "--library", tmp_path]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
    assert "B300" in done.stdout


def test_a_flag_wins_over_the_environment_which_wins_over_dotenv(tmp_path, monkeypatch):
    from assistant import Settings

    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("ABSTRACTS_MODEL=from-file\n")
    assert Settings.load().model == "from-file"
    monkeypatch.setenv("ABSTRACTS_MODEL", "from-environment")
    assert (Settings.load().model, Settings.load(model="from-flag").model) == ("from-environment", "from-flag")


def test_help_imports_nothing_heavy():
    probe = "import sys, ui.cli; print(sorted({'numpy', 'langchain_core', 'chromadb', 'gradio'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout.strip() == "[]"
