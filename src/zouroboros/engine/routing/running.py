"""Walks a plan, escalating only on a verified failure, and records what happened."""

import secrets
import time
from collections.abc import Callable
from typing import Literal, NamedTuple

from zouroboros.engine.models import ModelError
from zouroboros.engine.routing.router import Plan
from zouroboros.engine.routing.signals import key_of
from zouroboros.memory import episodes, outcomes
from zouroboros.memory.database import Database, transaction

Verdict = Literal["success", "failure", "unverified", "skipped"]


class Attempt(NamedTuple):
    executor: str
    verdict: Verdict  # a success or a failure is a check's word, never the executor's
    cost: float = 0.0
    answer: str = ""
    detail: str = ""  # what the check said, or why there was no answer


class Routed(NamedTuple):
    id: str  # of its episode
    attempts: list[Attempt]

    @property
    def last(self) -> Attempt:
        """The attempt that settles the task. It was skipped only if all were."""
        return next((a for a in reversed(self.attempts) if a.verdict != "skipped"), self.attempts[-1])


def route(db: Database, plan: Plan, attempt: Callable[[str], Attempt], project: str | None = None) -> Routed:
    """Call `attempt` with each executor's name in turn, until one succeeds or cannot be judged.

    `attempt` does the work and verifies it. If it raises `ModelError`, there was nothing to judge, and that executor
    is skipped. Whatever ends the walk, the attempts so far are recorded.
    """
    routed = Routed(f"route-{secrets.token_hex(8)}", [])
    try:
        for name in (*plan.executors, *plan.reserve):
            if name in plan.reserve and routed.last.verdict != "skipped":
                break
            try:
                routed.attempts.append(attempt(name))
            except ModelError as error:
                routed.attempts.append(Attempt(name, "skipped", error.cost, detail=str(error)))
            if routed.last.verdict in ("success", "unverified"):
                break
    finally:
        if routed.attempts:
            _record(db, plan, routed, project)
    return routed


def _record(db: Database, plan: Plan, routed: Routed, project: str | None) -> None:
    now, given = time.time(), tuple(map(key_of, plan.procedures))
    judged = [attempt for attempt in routed.attempts if attempt.verdict in ("success", "failure")]
    data = {
        "tier": plan.assessment.tier,
        "complexity": plan.assessment.complexity,
        "planned": plan.executors,
        "signals": {name: signals._asdict() for name, signals in plan.signals.items()},
        "attempts": [{"executor": a.executor, "verdict": a.verdict, "cost": a.cost} for a in routed.attempts],
    } | ({"first_succeeded": judged[0].verdict == "success"} if judged else {})
    outcome = routed.last.verdict if routed.last in judged else "unknown"
    results = [
        outcomes.Outcome(routed.id, a.executor, plan.task, a.verdict == "success", a.cost, now, given) for a in judged
    ]
    summary = outcomes.abridged(plan.task)
    with transaction(db):
        episodes.record(db, [episodes.Episode(routed.id, "work", "route", summary, outcome, now, None, project, data)])
        outcomes.add(db, results)
