"""A few linear models over named features. `python -m eval.fitting` fits them and writes weights.json."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Features = Mapping[str, float]


@cache
def fitted() -> dict[str, dict[str, float]]:
    return dict(json.loads(files("assistant.evidence").joinpath("weights.json").read_text(encoding="utf-8")))


def score(model: str, features: Features) -> float:
    weights = fitted()[model]
    return weights.get("bias", 0.0) + sum(weights.get(name, 0.0) * value for name, value in features.items())


def chance(model: str, features: Features) -> float:
    return 1 / (1 + math.exp(-max(score(model, features), -30)))
