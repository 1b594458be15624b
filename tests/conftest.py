import os
from pathlib import Path

import pytest

from assistant.library import Library
from assistant.settings import Settings, silence_telemetry
from ingest.job import add_feeds, add_files
from ingest.sample import sample_feed

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure():
    silence_telemetry()
    for name in list(os.environ):
        if name.startswith(("ABSTRACTS_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            del os.environ[name]


def missing(reason):
    """Skip on a developer's machine; in CI nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_files(tmp_path_factory):
    """No test reads a developer's .env or touches their library."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("working"))
        patch.setenv("ABSTRACTS_LIBRARY", str(tmp_path_factory.mktemp("default-library")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not (SHARED / "data").is_dir():
        missing("the real data is not in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def library(tmp_path):
    """An empty library."""
    with Library(settings=Settings(library=tmp_path / "library")) as opened:
        yield opened


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The built-in sample. Shared by all tests: don't change it."""
    with Library(settings=Settings(library=tmp_path_factory.mktemp("sample"))) as opened:
        add_feeds(opened, [sample_feed()])
        yield opened


@pytest.fixture(scope="session")
def epilogue(tmp_path_factory, shared_data):
    """The 13 real abstracts that the sample summarises. Shared by all tests: don't change it."""
    with Library(settings=Settings(library=tmp_path_factory.mktemp("epilogue"))) as opened:
        add_files(opened, [shared_data / "epilogue/papers.txt"])
        yield opened
