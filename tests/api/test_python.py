"""The public Python API, against LangChain's own suites."""

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_tests.integration_tests import EmbeddingsIntegrationTests, RetrieversIntegrationTests
from langchain_tests.unit_tests import EmbeddingsUnitTests

import assistant
import ingest
from assistant import AbstractRetriever, Answer, LocalEmbedder, ask, build_chain
from tests.api.calls import QUESTION
from tests.serving import ROOT


class TestRetriever(RetrieversIntegrationTests):
    @pytest.fixture(autouse=True)
    def _library(self, sample):
        self.library = sample

    @property
    def retriever_constructor(self):
        return AbstractRetriever

    @property
    def retriever_constructor_params(self):
        return {"library": self.library}

    @property
    def retriever_query_example(self):
        return "low-bit quantization"


class TestEmbeddings(EmbeddingsIntegrationTests):
    @property
    def embeddings_class(self):
        return LocalEmbedder


class TestEmbeddingsConstruction(EmbeddingsUnitTests):
    @property
    def embeddings_class(self):
        return LocalEmbedder


def test_invoke_stream_and_batch_agree(sample):
    chain, answer = build_chain(sample), ask(sample, QUESTION)
    assert "H100" in answer.text
    assert chain.invoke(QUESTION) == list(chain.stream({"question": QUESTION}))[-1] == answer
    answered, refused = chain.batch([QUESTION, "What is the capital of Australia?"])
    assert (answered, refused.status) == (answer, "not_found")


def test_callbacks_hear_the_run(sample):
    outputs = []

    class Listener(BaseCallbackHandler):
        def on_chain_end(self, output, **_):
            outputs.append(output)

    answer = build_chain(sample).invoke(QUESTION, {"callbacks": [Listener()]})
    assert isinstance(answer, Answer)
    assert outputs[-1] == answer


@pytest.mark.parametrize("package", [assistant, ingest])
def test_every_public_name_exists_and_is_documented(package):
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in package.__all__ if not (getattr(package, name) and f"`{name}" in manual)] == []
