"""Turns readings into scores, statuses and a composite."""

from typing import Literal

from msgspec import Struct

from zouroboros.core.settings import Thresholds
from zouroboros.engine.metrics import Metric

Status = Literal["HEALTHY", "WARNING", "CRITICAL", "UNMEASURED"]


class Line(Struct, frozen=True):
    name: str
    value: float | None
    samples: int
    target: float
    critical: float
    weight: float
    score: float | None
    status: Status
    detail: str
    trend: float | None = None  # the value's movement since the last stored scorecard


class Opportunity(Struct, frozen=True):
    metric: str
    impact: float  # composite points that reaching the target would add
    action: str


class Scorecard(Struct, frozen=True):
    as_of: str
    composite: float | None
    trend: float | None
    weakest: str | None
    metrics: list[Line]
    opportunities: list[Opportunity]


def grade(metric: Metric, levels: Thresholds, value: float | None, samples: int = 0, detail: str = "") -> Line:
    score: float | None = None
    status: Status = "UNMEASURED"
    if value is not None:
        place = round((value - levels.critical) / (levels.target - levels.critical), 9)
        score = min(1.0, max(0.0, place))
        status = "HEALTHY" if place >= 1 else "WARNING" if place >= 0 else "CRITICAL"
    return Line(metric.name, value, samples, levels.target, levels.critical, metric.weight, score, status, detail)


def composite(lines: list[Line]) -> float | None:
    """From 0 to 100, over the metrics that are measured."""
    scored = [(line.score, line.weight) for line in lines if line.score is not None]
    if not scored:
        return None
    return round(100 * sum(score * weight for score, weight in scored) / sum(weight for _, weight in scored), 1)


def weakest_first(lines: list[Line]) -> list[Line]:
    """The measured metrics by score; the heavier wins a tie."""
    return sorted((line for line in lines if line.score is not None), key=lambda line: (line.score, -line.weight))
