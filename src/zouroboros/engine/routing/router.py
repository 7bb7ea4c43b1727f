"""Plans a task: by history where that has something to say, and by the tier rules where it has not."""

import time
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.executors import TIERS, Executor, Tier
from zouroboros.engine import models
from zouroboros.engine.routing.cascade import Cascade, Forecast
from zouroboros.engine.routing.complexity import Assessment, assess
from zouroboros.engine.routing.history import History
from zouroboros.engine.routing.likeness import Leaning, Likeness, content_words
from zouroboros.engine.routing.signals import NEUTRAL, Record, Repertoire, Signals, capability, complexity_fit, rank
from zouroboros.memory import outcomes, procedures
from zouroboros.memory.database import Database
from zouroboros.memory.procedures import Procedure

TIER_COST: dict[Tier | None, int] = {"frugal": 1, "standard": 10, "frontier": 30, None: 10}
NOMINAL = 1e-6
"""Dollars that a frugal attempt is taken to cost besides its price, so that tiers order executors that are free."""
ENOUGH = 5
"""Attempts before history may overrule the tier rules."""
UNHEALTHY = 0.5
SAMPLE = 250
"""Past tasks that are looked at one by one."""


class Plan(NamedTuple):
    task: str
    assessment: Assessment
    executors: list[str]  # in the order to try them
    reserve: list[str]  # the other runnable ones, for when none of those answers
    signals: dict[str, Signals]
    scores: dict[str, float]
    procedures: list[Procedure]  # to hand over with the task
    foreseen: list[str]  # the first executors, as far as history chose them
    expected: Forecast | None  # of those


class Router:
    """Reads the memory and fits once, then plans any number of tasks."""

    def __init__(
        self,
        db: Database,
        executors: Mapping[str, Executor],
        weights: Mapping[str, float],
        project: str | None = None,
        *,
        to_run: bool = False,
        as_of: float | None = None,
    ) -> None:
        """With `to_run`, executors that are known only from outcomes are left out of the plans."""
        now = time.time() if as_of is None else as_of
        past = outcomes.load(db, now)
        self._executors, self._weights = executors, weights
        self._history = History(past)
        self._likeness = Likeness(self._history)
        self._names = sorted({*executors, *(() if to_run else self._history.names)})
        if not self._names:
            raise ZouroborosError(
                "There is no executor to route to. Start Ollama, or add one, such as: zouroboros config set"
                " executors.claude '{backend: claude-code}'. To plan only, `route import` is enough."
            )
        health = models.health(db, now)  # it recovers by the second, which must not reorder equals
        self._health = {name: round(health.get(name, 1.0), 3) for name in self._names}
        self._record = Record(past, now)
        self._repertoire = Repertoire(procedures.live(db, now, project))
        self._cascade = cache(self._fit)

    def plan(self, task: str) -> Plan:
        assessment, words, leaning = assess(task), set(content_words(task)), self._likeness.of(task)
        tier, guides = assessment.tier, self._repertoire.about(words)
        chances = dict(zip(self._history.names, leaning.on(self._history.after(frozenset())).chance, strict=True))
        signals = {
            name: Signals(
                capability(self._executors[name].keywords if name in self._executors else (), words),
                self._health[name],
                complexity_fit(self._tier(name), tier),
                float(chances.get(name, NEUTRAL)),
                self._record.following(name, guides),
                self._record.recent(name),
            )
            for name in self._names
        }
        scores = rank(signals, self._weights)
        runnable = {name: score for name, score in scores.items() if name in self._executors}
        order, foreseen, expected = self._order(tier, leaning, runnable)
        reserve = [name for name in runnable if name not in order]
        return Plan(task, assessment, order, reserve, signals, scores, guides, foreseen, expected)

    def _order(
        self, tier: Tier, task: Leaning, scores: Mapping[str, float]
    ) -> tuple[list[str], list[str], Forecast | None]:
        fit = [name for name in scores if self._level(name) >= TIERS.index(tier)]
        if not any(map(self._healthy, fit)):  # the strongest that there are
            fit += sorted((name for name in scores if name not in fit), key=self._level, reverse=True)
        ruled = sorted(fit, key=lambda name: (not self._healthy(name), self._tier(name) != tier))
        cascade = self._cascade(tier)
        if cascade is None:
            return ruled, [], None
        chosen = cascade.reordered(cascade.order(task), task, scores)
        order = list(chosen)
        for name in (name for name in ruled if name not in chosen):
            if self._healthy(name) and not self._proven(name):  # it has to be tried to get a history
                dearer = (place for place, other in enumerate(order) if self._level(other) > self._level(name))
                order.insert(next(dearer, len(order)), name)
            elif not self._healthy(name) or self._may_rescue(name, chosen):
                order.append(name)
        foreseen = list(takewhile(chosen.__contains__, order))
        return order, foreseen, cascade.forecast(foreseen, task) if foreseen else None

    def _fit(self, tier: Tier) -> Cascade | None:
        """The cascade for tasks of a tier, if history is to plan them."""
        healthy = [name for name in self._names if self._healthy(name)] or self._names
        if tier == "frontier" and any(self._tier(name) == tier for name in healthy):
            return None  # a cheap first try is no saving on what cannot be undone
        usable = [name for name in healthy if self._proven(name) and self._reaches(name, tier)]
        if not usable and not self._executors:
            usable = healthy
        overheads = {name: NOMINAL * TIER_COST[self._tier(name)] for name in usable}
        return Cascade(self._history, overheads, self._likeness.sample(SAMPLE)) if usable else None

    def _reaches(self, name: str, tier: Tier) -> bool:
        """Whether its record is about tasks of this tier. One made on easy tasks alone says nothing of hard ones."""
        if name not in self._executors or self._level(name) >= TIERS.index(tier):
            return True
        evidence = 0
        for task, beside_others in self._history.solved_by(name)[:SAMPLE]:
            evidence += beside_others or TIERS.index(assess(task).tier) >= TIERS.index(tier)
            if evidence == ENOUGH:
                return True
        return False

    def _may_rescue(self, name: str, chosen: Sequence[str]) -> bool:
        """Whether it is of a higher tier than those, and history has seldom seen it try what they failed."""
        stronger = self._level(name) > max(map(self._level, chosen))
        return stronger and self._history.second_chances(name, chosen) < ENOUGH

    def _proven(self, name: str) -> bool:
        return name in self._history.columns and bool(self._history.attempts[self._history.columns[name]] >= ENOUGH)

    def _healthy(self, name: str) -> bool:
        return self._health[name] >= UNHEALTHY

    def _tier(self, name: str) -> Tier | None:
        return self._executors[name].tier if name in self._executors else None

    def _level(self, name: str) -> int:
        """Its tier as a number, or -1 if it has none."""
        return TIERS.index(tier) if (tier := self._tier(name)) else -1
