"""What measuring gives: a reading, or the reason why there is none."""

from msgspec import Struct


class Reading(Struct, frozen=True):
    value: float
    samples: int
    detail: str
    yardstick: str = ""  # a hash of the cases, where the value comes from cases
    scores: dict[str, float] = {}  # by case


class Unmeasured(Struct, frozen=True):
    reason: str


def movement(before: Reading, after: Reading) -> float | None:
    """How far the value moved. Readings with cases are compared on those they share; with none shared, not at all."""
    if not before.scores and not after.scores:
        return after.value - before.value
    shared = before.scores.keys() & after.scores.keys()
    return sum(after.scores[case] - before.scores[case] for case in sorted(shared)) / len(shared) if shared else None
