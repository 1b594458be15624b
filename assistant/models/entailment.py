"""Does a statement follow from a premise?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.models.runtime import load_model

ENTAILMENT = "cross-encoder/nli-deberta-v3-small"


@dataclass(frozen=True)
class Judgement:
    entailment: float
    neutral: float
    contradiction: float


def judge(pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
    """Probabilities for each (premise, statement)."""
    model = load_model(ENTAILMENT)
    judgements = []
    for logits in model.run([model.tokens(pair) for pair in pairs]):
        odds = np.exp(logits[0] - logits.max())
        labelled = {name: float(odds[index] / odds.sum()) for name, index in model.config["label2id"].items()}
        judgements.append(Judgement(**labelled))
    return judgements
