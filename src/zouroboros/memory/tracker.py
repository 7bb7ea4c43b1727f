"""Skill executions: which skill ran, and whether the work that followed went well."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, select, transaction

ERROR_LENGTH = 2_000
_WINDOW = "FROM skill_executions WHERE at > ?1 AND at <= ?2 AND (?3 IS NULL OR skill = ?3 COLLATE NOCASE)"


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


def stats(db: Database, since: float, until: float, skill: str | None = None) -> list[dict[str, Any]]:
    """Each skill's record, least successful first."""
    return select(
        db,
        "SELECT skill, count(*) AS runs, sum(outcome = 'success') AS successes, sum(outcome = 'failure') AS failures,"
        f" avg(outcome = 'success') AS success_rate, avg(duration_ms) AS mean_duration_ms {_WINDOW}"
        " GROUP BY skill ORDER BY success_rate, runs DESC",
        (since, until, skill),
    )


def failures(db: Database, since: float, until: float, skill: str | None, limit: int) -> list[dict[str, Any]]:
    query = f"SELECT skill, error, at, duration_ms, session {_WINDOW} AND outcome = 'failure' ORDER BY at DESC LIMIT ?4"
    return select(db, query, (since, until, skill, limit))
