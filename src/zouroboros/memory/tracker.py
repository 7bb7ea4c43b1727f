"""Skill executions: which skill ran, and whether the work that followed went well."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction

ERROR_LENGTH = 2_000


class Execution(NamedTuple):
    id: str
    skill: str
    outcome: Literal["success", "failure"]
    at: float
    duration_ms: int | None = None
    error: str | None = None
    session: str | None = None


def record(db: Database, executions: Iterable[Execution]) -> None:
    """Store executions. One with a known id replaces the earlier account of it."""
    rows = [e._replace(skill=redact(e.skill), error=e.error and redact(e.error)[:ERROR_LENGTH]) for e in executions]
    with transaction(db):
        db.executemany("INSERT OR REPLACE INTO skill_executions VALUES (?,?,?,?,?,?,?)", rows)
