"""Tests of target weights on held-out cases, and the walk toward a target that passed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

import msgspec
from msgspec import Struct

from zouroboros.core.digest import digest
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.engine import statistics
from zouroboros.engine.recall import Pool
from zouroboros.memory.database import Database

Weights = Mapping[str, float]

FEWEST_GROUPS = 6
"""With fewer independent cases than this, not even a clean sweep is significant."""
HOMEWARD_GROUPS, HOMEWARD_ALLOWANCE, HOMEWARD_DIP = 15, 0.3, 0.01
"""The defaults were proved on other cases. To return to them from hand-set weights, this memory's need only agree."""
STALLS = 3
"""Cycles in a row without a harmless step, after which a target is given up."""


class Look(Struct):
    id: str
    start: dict[str, float]
    target: dict[str, float]
    cases: list[str]  # those that it was tested on
    known: int  # how many cases there were in all
    groups: int
    before: float
    after: float
    p: float
    allowance: float
    homeward: bool
    stalls: int = 0

    @property
    def passed(self) -> bool:
        rose = self.after > self.before - HOMEWARD_DIP * self.homeward
        return self.groups >= FEWEST_GROUPS and rose and self.p <= self.allowance

    def leads_from(self, weights: Weights) -> bool:
        """Whether the walk is still on, and `weights` lie on its way."""
        if not self.passed or self.stalls >= STALLS or self.target == weights or self.target.keys() != weights.keys():
            return False
        return all((self.start[name] - now) * (self.target[name] - now) <= 0 for name, now in weights.items())

    def account(self) -> str:
        return (
            f"recall {self.before:.1%} to {self.after:.1%} on {len(self.cases)} held-out cases,"
            f" p = {self.p:.2g} against {self.allowance:.2g}"
        )


def take(start: Weights, target: Weights, held_out: Sequence[Pool], known: int, earlier: Sequence[Look]) -> Look:
    """One paired test. Cases of one session count as one, and the bar rises with each earlier use of these cases."""
    ids = [pool.case.id for pool in held_out]
    gains = defaultdict(list)
    for pool in held_out:
        gains[pool.case.session or pool.case.id].append(pool.standing(target) - pool.standing(start))
    reuse = sum(
        len(set(look.cases).intersection(ids)) for look in earlier if look.groups >= FEWEST_GROUPS and not look.homeward
    )
    before, after = (fmean([pool.recall(weights) for pool in held_out] or [0]) for weights in (start, target))
    p = statistics.chance_of_luck([fmean(group) for group in gains.values()])
    homeward = len(gains) >= HOMEWARD_GROUPS and alike(target, DEFAULT_WEIGHTS)
    allowance = HOMEWARD_ALLOWANCE if homeward else statistics.allowance(reuse / max(1, len(ids)))
    id = digest(dict(start), dict(target), ids)
    return Look(id, dict(start), dict(target), ids, known, len(gains), before, after, p, allowance, homeward)


def alike(first: Weights, second: Weights) -> bool:
    """Whether two sets of weights have the same proportions, which are all that matters to a ranking."""
    ratios = [first[name] / second[name] for name in second]
    return max(ratios) / min(ratios) < 1.001


def load(db: Database) -> list[Look]:
    return [msgspec.json.decode(look, type=Look) for (look,) in db.execute("SELECT look FROM looks ORDER BY rowid")]


def save(db: Database, looks: Sequence[Look]) -> None:
    db.executemany(
        "INSERT INTO looks VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET look = excluded.look",
        [(look.id, msgspec.json.encode(look).decode()) for look in looks],
    )


def walk(looks: Sequence[Look], weights: Weights) -> Look | None:
    """The confirmed target that `weights` are on their way to."""
    latest = next((look for look in reversed(looks) if look.passed), None)
    return latest if latest and latest.leads_from(weights) else None


def abandon(db: Database) -> None:
    save(db, [msgspec.structs.replace(look, stalls=STALLS) for look in load(db) if look.passed])
