"""What an evaluation found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_RESAMPLES = 2000


@dataclass(frozen=True)
class Figure:
    """With its 95% bootstrap interval."""

    name: str
    value: float
    low: float
    high: float
    count: int


@dataclass(frozen=True)
class Miss:
    id: str
    asked: str
    figures: tuple[str, ...]
    stage: str  # the one that lost it
    got: str


@dataclass(frozen=True)
class Outcome:
    figures: list[Figure] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    collection: str
    papers: int
    model: str | None
    sections: dict[str, dict[str, Outcome]]  # by section, then by system; ours comes first


def figure(name: str, values: Sequence[float], statistic: Callable[..., Any] = np.mean) -> Figure:
    data = np.array(values, float)
    resampled = statistic(np.random.default_rng(0).choice(data, (_RESAMPLES, len(data))), axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Figure(name, float(statistic(data)), float(low), float(high), len(data))


def latency(seconds: Sequence[float]) -> list[Figure]:
    return [figure("median s", seconds, np.median), figure("p95 s", seconds, lambda x, **k: np.percentile(x, 95, **k))]
