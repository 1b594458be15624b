import pytest

from tests.api.calls import BEARER, TOKEN, client_of, copy_of
from tests.scripted_llm import Reply, scripted_llm
from tests.serving import running_server


@pytest.fixture(scope="package")
def server(sample, tmp_path_factory):
    """The sample on loopback, with no token. Shared: don't change its papers."""
    with running_server(copy_of(sample, tmp_path_factory.mktemp("open"))) as started:
        yield started


@pytest.fixture
def client(server):
    with client_of(server) as opened:
        yield opened


@pytest.fixture(scope="package")
def uploads(tmp_path_factory):
    return tmp_path_factory.mktemp("uploads")


@pytest.fixture(scope="package")
def changing(tmp_path_factory, uploads):
    """A library that starts empty, for tests that add and remove papers."""
    with running_server(tmp_path_factory.mktemp("changing"), env={"TMPDIR": str(uploads)}) as started:
        yield started


@pytest.fixture(scope="package")
def stub():
    with scripted_llm("") as started:
        yield started


@pytest.fixture
def llm(stub):
    stub.play(Reply(then="hang"))
    yield stub
    stub.may_end.set()


@pytest.fixture(scope="package")
def locked(sample, stub, tmp_path_factory):
    """The sample as a lab would serve it: a token, read-only, and an LLM."""
    env = {
        "ABSTRACTS_TOKEN": TOKEN,
        "ABSTRACTS_MODEL": "stub",
        "OPENAI_BASE_URL": stub.url,
        "OPENAI_API_KEY": "sk-test",
    }
    with running_server(copy_of(sample, tmp_path_factory.mktemp("locked")), "--read-only", env=env) as started:
        yield started


@pytest.fixture
def member(locked):
    with client_of(locked, headers=BEARER) as opened:
        yield opened


@pytest.fixture
def stranger(locked):
    with client_of(locked) as opened:
        yield opened


@pytest.fixture(scope="package")
def flash(sample):
    return next(paper for paper in sample.papers() if paper.label == "FlashSampling")
