import json
from pathlib import Path

import numpy as np
import pytest

from assistant.models.cores import usable_cores
from assistant.models.embedder import LocalEmbedder
from assistant.models.entailment import ENTAILMENT
from assistant.models.reader import READER, read
from assistant.models.reranker import RERANKER
from assistant.models.runtime import load_model
from assistant.settings import DEFAULT_EMBEDDER

RECORDED = json.loads((Path(__file__).parents[1] / "fixtures/model_outputs.json").read_text())


def outputs(name):
    model = load_model(name)
    return zip(
        model.run([model.tokens(tuple(pair)) for pair in RECORDED["pairs"]]), RECORDED["outputs"][name], strict=True
    )


def test_the_embedder_agrees_with_transformers():
    for states, expected in outputs(DEFAULT_EMBEDDER):
        vector = states.mean(axis=0)
        assert vector @ expected / np.linalg.norm(vector) / np.linalg.norm(expected) > 0.98


@pytest.mark.parametrize("name", [RERANKER, ENTAILMENT])
def test_the_classifiers_agree_with_transformers(name):
    for logits, expected in outputs(name):
        assert logits[0] == pytest.approx(expected, abs=0.4)


def test_the_reader_agrees_with_transformers():
    for logits, expected in outputs(READER):
        assert np.corrcoef(logits[:24, 0], expected)[0, 1] > 0.98


def test_the_reader_gives_offsets_past_its_first_window():
    text = "Der Fluß 𝔸 is wide here. " * 60 + "The tower is 330 metres tall."
    best = max(read(["How tall is the tower?"], [text])[0].values(), key=lambda reading: reading.margin)
    assert text[best.start : best.end] == "330 metres"


def test_a_repository_with_its_own_graph_gives_the_same_vectors():
    text = ["Tidal heating keeps the ocean of Europa liquid."]
    assert LocalEmbedder("Xenova/all-MiniLM-L6-v2").vectors(text)[0] @ LocalEmbedder().vectors(text)[0] > 0.98


def test_a_container_limit_caps_the_cores(tmp_path):
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert usable_cores(tmp_path) == 1
