"""Six signals of how well an executor suits a task, each from 0 to 1, and their weighted ranking."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from zouroboros.core.clock import DAY
from zouroboros.core.digest import digest
from zouroboros.core.executors import TIERS, Tier
from zouroboros.engine.routing.likeness import content_words
from zouroboros.memory.outcomes import Outcome
from zouroboros.memory.procedures import Procedure

NEUTRAL = 0.5
"""A signal with no data."""
RECENT = 7 * DAY
MOST_PROCEDURES = 3


class Signals(NamedTuple):
    capability: float
    health: float
    complexity_fit: float
    history: float
    procedures: float
    recent: float


def rank(signals: Mapping[str, Signals], weights: Mapping[str, float]) -> dict[str, float]:
    """Each executor's score, best first. It depends on nothing else, so recorded signals can be ranked again."""
    total = sum(weights.values())
    scores = {
        name: sum(weights[signal] * value for signal, value in values._asdict().items()) / total
        for name, values in signals.items()
    }
    return dict(sorted(scores.items(), key=lambda entry: (-round(entry[1], 9), entry[0])))


def capability(keywords: Sequence[str], words: Collection[str]) -> float:
    """Each keyword found halves the distance to 1, so a long list is no handicap. With none found it is 0.25."""

    def found(part: str) -> bool:
        return part in words or (len(part) > 3 and any(word.startswith(part) for word in words))

    hits = sum(bool(parts) and all(map(found, parts)) for parts in map(content_words, keywords))
    return 1 - NEUTRAL * 0.5**hits if hits or not keywords else NEUTRAL / 2


def complexity_fit(tier: Tier | None, needed: Tier) -> float:
    return NEUTRAL if tier is None else 1 - 0.4 * abs(TIERS.index(tier) - TIERS.index(needed))


def key_of(procedure: Procedure) -> str:
    """The same for all its versions, and free of its text."""
    return digest(procedure.signature)


class Repertoire:
    """The procedures in force, by the words of their titles."""

    def __init__(self, live: Iterable[Procedure]) -> None:
        self._titled = [(set(content_words(procedure.text)), procedure) for procedure in live]

    def about(self, words: Collection[str]) -> list[Procedure]:
        """Those with more than half of their title in a task."""
        fitting = [procedure for title, procedure in self._titled if 2 * len(title.intersection(words)) > len(title)]
        return fitting[:MOST_PROCEDURES]


class Record:
    """How executors did on the tasks that we routed: lately, and when given each procedure."""

    def __init__(self, outcomes: Iterable[Outcome], now: float) -> None:
        self._lately: dict[str, list[bool]] = defaultdict(list)
        self._following: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for outcome in outcomes:
            if outcome.routed_at is not None and outcome.routed_at > now - RECENT:
                self._lately[outcome.executor].append(outcome.success)
            for key in outcome.procedures:
                self._following[outcome.executor, key].append(outcome.success)

    def recent(self, name: str) -> float:
        return _rate(self._lately[name])

    def following(self, name: str, procedures: Iterable[Procedure]) -> float:
        return _rate([won for procedure in procedures for won in self._following[name, key_of(procedure)]])


def _rate(results: Sequence[bool]) -> float:
    return (sum(results) + 1) / (len(results) + 2)
