"""Does a statement follow from a premise?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.models.runtime import Floats, load_model

ENTAILMENT = "cross-encoder/nli-deberta-v3-base"


@dataclass(frozen=True)
class Judgement:
    """Log odds of each, against the other two labels."""

    entailment: float
    contradiction: float


def judge(pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
    """Each pair is a premise and a statement."""
    model = load_model(ENTAILMENT)

    def log_odds(logits: Floats, label: str) -> float:
        index = model.config["label2id"][label]
        return float(logits[index] - np.logaddexp.reduce(np.delete(logits, index)))

    outputs = model.run([model.tokens(pair) for pair in pairs])
    return [Judgement(log_odds(logits[0], "entailment"), log_odds(logits[0], "contradiction")) for logits in outputs]
