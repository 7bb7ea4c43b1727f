"""Whether one version of a file really measures better than another, on a metric that may be noisy.

Versions are texts, and `Gauge` measures one. Scores here are oriented so that higher is better.
"""

import random
import secrets
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean, stdev
from typing import Protocol

from msgspec import Struct

from zouroboros.engine.statistics import evidence_of_gain
from zouroboros.engine.trial import Crash

STEADY_RUNS, NOISY_RUNS = 5, 8
"""Baseline runs: this many equal ones mean that there is no noise; otherwise this many estimate it."""
PROMISE = 0.15
"""A first run must beat the champion's mean by this many standard deviations to earn more runs."""
PROOF = 40.0
MOST_PAIRS = 24
SIMPLER_MARGIN = 0.5
"""The loss, in standard deviations, that must be ruled out before a simpler version is called no worse."""
FINAL_PAIRS = 8
REMEMBERED = 16


class Gauge(Protocol):
    def __call__(self, text: str, seed: int, guard: bool = False) -> float:
        """One fresh run. With `guard`, the guard command must pass too. Raises `Crash` or `Tampering`."""


class Pairs(Struct, frozen=True):
    """Scores of two versions from interleaved runs, each pair with one seed."""

    first: list[float] = []
    second: list[float] = []

    @property
    def differences(self) -> list[float]:
        return [first - second for first, second in zip(self.first, self.second, strict=True)]


class Duel(Struct, frozen=True):
    pairs: Pairs
    better: bool
    no_worse: bool
    exact: bool = False  # a second run gave the very same score


def fresh_seed() -> int:
    return secrets.randbelow(2**31 - 1) + 1


def baseline(gauge: Gauge, text: str) -> list[float]:
    scores = [gauge(text, fresh_seed(), guard=run == 0) for run in range(STEADY_RUNS)]
    if len(set(scores)) > 1:
        scores += [gauge(text, fresh_seed()) for _ in range(NOISY_RUNS - STEADY_RUNS)]
    return scores


def level(scores: Sequence[float]) -> tuple[float, float]:
    """The mean and standard deviation of a version's latest runs, since machines speed up and slow down."""
    recent = scores[-REMEMBERED:]
    return (recent[0], 0.0) if len(set(recent)) == 1 else (fmean(recent), stdev(recent))


def promising(gain: float, spread: float, simpler: bool, paired: bool = False) -> bool:
    """Whether a first run's gain earns fresh runs. A `paired` gain is noisier, so less will do."""
    if not spread:
        return gain > 0 or (simpler and gain == 0)
    return gain > spread * (PROMISE - 0.6 * paired - SIMPLER_MARGIN * simpler)


def duel(gauge: Gauge, challenger: str, champion: str, spread: float, simpler: bool, seen: Pairs | None) -> Duel:
    """Fresh runs decide. On a metric that has shown no noise, one will do if it repeats the scores `seen` at first."""
    pairs, guard = Pairs(), not seen
    if seen and gauge(challenger, fresh_seed(), guard=True) == seen.first[0]:
        return Duel(seen, seen.first > seen.second, seen.first >= seen.second, exact=True)
    margin = SIMPLER_MARGIN * spread * simpler
    for _ in range(MOST_PAIRS):
        if not _add_pair(gauge, pairs, challenger, champion, guard):
            continue
        guard, differences = False, pairs.differences
        eased = [difference + margin for difference in differences]
        better = evidence_of_gain(differences) >= PROOF
        if better or (sum(differences) >= 0 and evidence_of_gain(eased) >= PROOF):
            return Duel(pairs, better, no_worse=True)
        # Give up once the total falls behind what a gain worth having would have built up.
        scale = min(spread, stdev(eased)) if len(eased) > 3 else spread
        if sum(eased) <= 0.6 * scale * (len(eased) - 4) and (spread or len(eased) > 1):
            break
    return Duel(pairs, better=False, no_worse=False)


def rematch(gauge: Gauge, best: str, original: str, expected: Pairs | None) -> Pairs:
    """The measurement that is reported. Its runs chose nothing, so it carries no winner's luck.

    One pair is enough if it gives the `expected` scores of a metric without noise.
    """
    pairs = Pairs()
    with suppress(TimeoutError):
        for _ in range(FINAL_PAIRS):
            with suppress(Crash):
                _add_pair(gauge, pairs, best, original, guard=False)
            if pairs == expected:
                break
    return pairs


def standard_error(pairs: Pairs) -> float | None:
    return stdev(pairs.differences) / len(pairs.first) ** 0.5 if len(pairs.first) > 1 else None


def _add_pair(gauge: Gauge, pairs: Pairs, first: str, second: str, guard: bool) -> bool:
    """Run both in random order, so that warming up and drift favour neither. A crash of `second` voids the pair."""
    seed, scores = fresh_seed(), {}
    for side in random.sample((0, 1), 2):
        try:
            scores[side] = gauge((first, second)[side], seed, guard and side == 0)
        except Crash:
            if side == 0:
                raise
            return False
    pairs.first.append(scores[0])
    pairs.second.append(scores[1])
    return True
