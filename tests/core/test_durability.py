"""Nothing is lost: real processes, real Chroma."""

import gzip
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

from assistant import Library, Settings, ask, search
from assistant.errors import LibraryError
from ingest import add_files
from ingest.upkeep import rebuild, remove_import
from tests.helpers import COMMAND, abstracts, abstracts_json, write_papers
from tests.serving import running_server

FORMAT_1 = Path(__file__).parents[1] / "fixtures/library-format-1.sqlite.gz"


def open_library(folder, **settings):
    return Library(settings=Settings(library=folder, **settings))


def stored(folder, table="papers"):
    try:
        with closing(sqlite3.connect(f"file:{folder}/catalog.sqlite?mode=ro", uri=True)) as db:
            return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_whole(folder, count, **settings):
    with open_library(folder, **settings) as library:
        library.catch_up()
        assert len(library) == library.keywords.catch_up().num_docs == stored(folder, "vectors") == count
        assert library.vectors._collection.count() == count
        last = list(library.papers())[-1]
        vector = library.embedder().vectors([f"{last.title}\n{last.abstract}"])[0]
        assert max(library.vectors.search(vector, 5).values()) > 0.999
        assert search(library, last.title)[0].paper == last


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_import_is_finished_by_the_same_command(tmp_path, stop):
    folder, papers = tmp_path / "library", write_papers(tmp_path / "papers.jsonl", 1000)
    job = subprocess.Popen([*COMMAND, "add", papers, "--library", folder], stderr=subprocess.PIPE, text=True)
    wait_for(lambda: stored(folder) > 200)
    job.send_signal(stop)
    assert "Traceback" not in job.communicate(timeout=60)[1]
    kept = stored(folder)
    assert kept < 1000
    report = abstracts_json(folder, "add", papers)["files"][0]
    assert (report["duplicates"], report["added"], report["import_id"]) == (kept, 1000 - kept, 1)
    assert_whole(folder, 1000)


@pytest.mark.slow
def test_kill_at_any_moment(tmp_path):
    folder, papers = tmp_path / "library", write_papers(tmp_path / "papers.jsonl", 6000)
    for turn in range(14):
        job = subprocess.Popen([*COMMAND, "add", papers, "--library", folder])
        time.sleep(0.3 + 0.37 * turn)
        job.kill()
        job.wait()
    assert abstracts_json(folder, "add", papers)["files"][0]["records"] == 6000
    assert_whole(folder, 6000)


def test_a_full_disk(tmp_path):
    resource = pytest.importorskip("resource")
    folder, papers = tmp_path / "library", write_papers(tmp_path / "papers.jsonl", 700)
    abstracts_json(folder, "add", write_papers(tmp_path / "few.jsonl", 5))
    full = abstracts(
        folder, "add", papers, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000,) * 2)
    )
    assert full.returncode == 1
    assert "Free some" in full.stderr
    assert "Traceback" not in full.stderr
    assert stored(folder) >= 5
    abstracts_json(folder, "add", papers)
    assert_whole(folder, 700)


def test_two_imports_at_once(tmp_path):
    files = [write_papers(tmp_path / f"{first}.jsonl", 400, first) for first in (0, 200)]
    jobs = [subprocess.Popen([*COMMAND, "add", file, "--library", tmp_path / "library"]) for file in files]
    assert [job.wait(200) for job in jobs] == [0, 0]
    assert_whole(tmp_path / "library", 600)


@pytest.mark.parametrize("index", ["chroma", "keywords"])
@pytest.mark.parametrize("harm", ["deleted", "overwritten"])
def test_a_lost_index_is_rebuilt_from_the_catalog(tmp_path, index, harm):
    with open_library(tmp_path) as library:
        add_files(library, [write_papers(tmp_path / "papers.jsonl", 20)])
    if harm == "deleted":
        shutil.rmtree(tmp_path / index)
    for file in (tmp_path / index).rglob("[!.]*"):
        if file.is_file():
            file.write_bytes(b"\xff" * file.stat().st_size)
    assert_whole(tmp_path, 20)


def test_sound_indexes_are_kept_and_a_restored_backup_replaces_them(tmp_path):
    folder = tmp_path / "library"
    with open_library(folder) as library:
        add_files(library, [write_papers(tmp_path / "a.jsonl", 5)])
    shutil.copy(folder / "catalog.sqlite", tmp_path / "backup")
    segments = {path.name for path in (folder / "chroma").iterdir() if path.is_dir()}
    with open_library(folder) as library:
        add_files(library, [write_papers(tmp_path / "b.jsonl", 5, 5)])
    assert segments == {path.name for path in (folder / "chroma").iterdir() if path.is_dir()} != set()
    shutil.copy(tmp_path / "backup", folder / "catalog.sqlite")
    assert_whole(folder, 5)


def test_a_running_server_answers_from_papers_that_another_process_adds(tmp_path):
    folder = tmp_path / "library"
    abstracts_json(folder, "add", write_papers(tmp_path / "a.jsonl", 5))
    with running_server(folder) as server:
        abstracts_json(folder, "add", write_papers(tmp_path / "b.jsonl", 5, 5))
        hits = httpx.post(f"{server.url}/api/search", json={"query": "site8"}, timeout=60).json()["hits"]
        assert hits[0]["paper"]["source_ids"] == ["p8"]
    assert_whole(folder, 10)


def test_a_library_of_format_1_opens_whole(tmp_path):
    (tmp_path / "catalog.sqlite").write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    with open_library(tmp_path) as library:
        papers = list(library.papers())
        assert [(paper.source_ids, paper.year, paper.retracted) for paper in papers] == [
            (("a", "c"), 2020, False),
            (("b",), 2024, True),
        ]
        assert library.catalog.count(has_abstract=False) == 1
        assert "240 walls" in ask(library, "How many walls were surveyed?").text
        rebuild(library)
        assert [(paper.id, paper.abstract) for paper in library.papers()] == [(p.id, p.abstract) for p in papers]
        remove_import(library, 2)
        assert next(library.papers()).source_ids == ("a",)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    open_library(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "catalog.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "catalog.sqlite").read_bytes()
    with pytest.raises(LibraryError, match=r"newer version.*Upgrade"):
        open_library(tmp_path)
    assert (tmp_path / "catalog.sqlite").read_bytes() == before


@contextmanager
def chroma_server(folder, port):
    command = [
        Path(sys.executable).with_name("chroma"),
        "run",
        "--path",
        folder,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ)

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(is_up)
        yield
    finally:
        server.kill()
        server.wait()


def test_a_chroma_server_shared_by_two_processes_and_restarted(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, folder = f"http://127.0.0.1:{port}", tmp_path / "library"
    with open_library(folder, chroma_url=url) as library:
        with chroma_server(tmp_path / "server", port):
            first = add_files(library, [write_papers(tmp_path / "a.jsonl", 10)]).files[0]
            abstracts_json(folder, "add", write_papers(tmp_path / "b.jsonl", 10, 10), env={"ABSTRACTS_CHROMA_URL": url})
            assert_whole(folder, 20, chroma_url=url)
            library.catch_up()
        assert "Chroma server can't be reached" in ask(library, "What was found at site13?").notes[0]
        add_files(library, [write_papers(tmp_path / "c.jsonl", 10, 20)])
        remove_import(library, first.import_id)
        assert search(library, "site25")[0].paper.source_ids == ("p25",)
        with chroma_server(tmp_path / "server", port):
            library.catch_up()
            assert library.vectors.trouble is None
            assert_whole(folder, 20, chroma_url=url)
            rebuild(library)
            assert_whole(folder, 20, chroma_url=url)
            assert len(library.vectors._client.list_collections()) == 1
    assert not (folder / "chroma").exists()
