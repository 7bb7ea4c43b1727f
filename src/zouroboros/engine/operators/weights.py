"""Proposes search weights: a target, and a small step toward it."""

import math
import random
from collections.abc import Iterator

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.core.wording import plural
from zouroboros.engine import looks
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Proposal, RowEdit
from zouroboros.engine.looks import Weights
from zouroboros.memory.tunings import PREFIX

GROWTH = 1.25
"""An idea that failed is tested again only when there are this many times more cases."""
DETOURS = 6


def tune_weights(bench: Bench) -> Iterator[Proposal]:
    now, known = bench.subject.weights, len(bench.subject.pools)
    if walk := looks.walk(bench.looks, now):
        yield from _steps(bench, walk.target)
        return
    tested = [look for look in bench.looks if look.start == now and known < GROWTH * look.known]
    usual = _nearest(DEFAULT_WEIGHTS, now)
    # The defaults owe nothing to this memory's cases, so all of them can test a way back from hand-set weights.
    if known and bench.subject.settings.chosen_weights and all(look.target != usual for look in tested):
        yield from _steps(bench, usual)
    if looks.walk(bench.looks, now) or any(look.target != usual for look in tested):
        return
    from zouroboros.engine.fitting import fit

    seen = bench.search_cases()
    fitted = _nearest(fit(seen, DEFAULT_WEIGHTS), now) if seen else now
    if fitted != usual and sum(pool.recall(fitted) - pool.recall(now) for pool in seen) > 0:
        yield from _steps(bench, fitted)


def _nearest(target: Weights, now: Weights) -> dict[str, float]:
    """The multiple of `target` that the fewest steps reach."""
    if looks.alike(target, now):
        return dict(now)
    gaps = [math.log(now[name] / target[name]) for name in now]
    factor = math.exp((max(gaps) + min(gaps)) / 2)
    return {name: _short(target[name] * factor) for name in now}


def _steps(bench: Bench, target: dict[str, float]) -> Iterator[Proposal]:
    """The full step; then, while the target stands, steps of only some weights, to get round a dip on the way."""
    now, settings = bench.subject.weights, bench.subject.settings
    reach = math.inf if bench.unlimited else settings.governor.max_step * 0.999  # rounding must not pass the limit
    step = {
        name: _short(min(max(target[name], old * (1 - reach)), old * (1 + reach)))
        for name, old in now.items()
        if target[name] != old
    }
    chosen = list(step)
    for detour in range(DETOURS + 1):
        if not chosen:
            return
        rows = [
            RowEdit("tunings", {"key": PREFIX + name}, {"value": step[name], "base": settings.chosen_weights.get(name)})
            for name in chosen
        ]
        yield Proposal(f"Move {plural(len(rows), 'search weight')} toward their target", rows, target=target)
        walk = looks.walk(bench.looks, now)
        if not walk or len(step) == 1:
            return
        chosen = random.Random(f"{step} {walk.stalls} {detour}").sample(
            list(step), max(1, len(step) // (2 + detour // 2))
        )


def _short(weight: float) -> float:
    return float(f"{weight:.6g}")
