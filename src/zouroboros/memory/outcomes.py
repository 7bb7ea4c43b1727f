"""Outcomes: whether an executor solved a task, by a check and not by its own word, and what that cost."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction

TASK_LENGTH = 2_000


class Outcome(NamedTuple):
    task_id: str
    executor: str
    task: str
    success: bool
    cost: float  # dollars
    routed_at: float | None = None  # None for an imported outcome
    procedures: tuple[str, ...] = ()  # keys of those that the executor was given with the task


def abridged(text: str) -> str:
    """As much of a task as is kept. It is redacted first, as half a secret would not be recognised."""
    return redact(text)[:TASK_LENGTH]


def add(db: Database, outcomes: Iterable[Outcome]) -> int:
    """Store outcomes, and count the new ones. A second account of one task and executor replaces the first."""
    clean = cache(abridged)
    rows = [(clean(o.task_id), clean(o.executor), clean(o.task), *o[3:6], json.dumps(o.procedures)) for o in outcomes]
    with transaction(db):
        before = count(db)
        db.executemany(
            "INSERT INTO outcomes VALUES (?,?,?,?,?,?,?) ON CONFLICT DO UPDATE"
            " SET task = excluded.task, success = excluded.success, cost = excluded.cost",
            rows,
        )
        return count(db) - before


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM outcomes").fetchone()[0])


def load(db: Database, as_of: float) -> list[Outcome]:
    """Every imported outcome, and those routed up to `as_of`."""
    query = "SELECT * FROM outcomes WHERE routed_at IS NULL OR routed_at <= ? ORDER BY task_id, executor"
    keys = cache(lambda text: tuple(json.loads(text)))
    return [
        Outcome(id, executor, task, bool(success), cost, at, keys(given))
        for id, executor, task, success, cost, at, given in db.execute(query, (as_of,))
    ]


class _Line(Struct):
    task_id: str | int
    task: str
    executor: str
    success: bool
    cost: Annotated[float, Meta(ge=0, le=1e9)]


def read(path: Path) -> list[Outcome]:
    """The outcomes in a JSON Lines file."""

    def build(line: _Line) -> Outcome:
        outcome = Outcome(str(line.task_id).strip(), line.executor.strip(), line.task.strip(), line.success, line.cost)
        if blank := [name for name in ("task_id", "task", "executor") if not getattr(outcome, name)]:
            raise ZouroborosError(f"{blank[0]} is blank. Fill it in, or remove the line.")
        return outcome

    return list(documents.load_lines(path, _Line, build))
