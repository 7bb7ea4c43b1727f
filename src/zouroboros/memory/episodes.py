"""Episodes: what happened, in the user's work or in our own loop."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from zouroboros.core.clock import WINDOW
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.memory.database import IN_PROJECT, Database, select, transaction

DOING = "origin = 'work' AND kind IN ('turn', 'note', 'imported', 'route')"
"""SQL for the episodes in which work was done, and not merely judged or advised on."""


class Episode(NamedTuple):
    id: str
    origin: Literal["work", "loop"]  # the loop's own episodes count in no metric
    kind: str
    summary: str
    outcome: str  # of work: success, failure, resolved, ongoing or unknown. The last two count in no metric
    at: float
    session: str | None = None
    project: str | None = None
    data: Mapping[str, Any] = {}


def record(db: Database, episodes: Iterable[Episode]) -> None:
    """Append episodes. The audit trail is never rewritten; work is restated when its transcript has grown."""
    rows = [(*e[:3], redact(e.summary), *e[4:8], json.dumps(e.data)) for e in episodes]
    with transaction(db):
        db.executemany(
            "INSERT INTO episodes VALUES (?,?,?,?,?,?,?,?,?) ON CONFLICT (id) DO UPDATE"
            " SET summary = excluded.summary, outcome = excluded.outcome, at = excluded.at, data = excluded.data"
            " WHERE origin = 'work'",
            rows,
        )


def recent(db: Database, project: str | None, outcome: str | None, limit: int) -> list[dict[str, Any]]:
    """The user's work, newest first."""
    return select(
        db,
        "SELECT id, kind, summary, outcome, at, session, project FROM episodes WHERE origin = 'work'"
        f" AND {IN_PROJECT} AND (:outcome IS NULL OR outcome = :outcome) ORDER BY at DESC LIMIT :limit",
        {"project": project, "outcome": outcome, "limit": limit},
    )


def resolve(db: Database, id: str) -> None:
    """Mark work that was left open, or that failed, as dealt with."""
    if not db.execute(
        "UPDATE episodes SET outcome = 'resolved', data = json_set(data, '$.resolved_by', 'hand')"
        " WHERE id = ? AND origin = 'work' AND outcome != 'success'",
        (id,),
    ).rowcount:
        raise ZouroborosError(f"There is no open or failed episode {id}. See: zouroboros memory episodes list")


def any_since(db: Database, since: float) -> bool:
    return bool(db.execute(f"SELECT 1 FROM episodes WHERE {DOING} AND at > ?", (since,)).fetchone())


def last_busy(db: Database) -> float | None:
    """When the last fortnight with ten or more episodes of work ended; without one, when any work last did."""
    at: float | None = db.execute(
        "SELECT coalesce(max(at) FILTER (WHERE at - tenth < ?), max(at))"
        f" FROM (SELECT at, lag(at, 9) OVER (ORDER BY at) AS tenth FROM episodes WHERE {DOING})",
        (WINDOW,),
    ).fetchone()[0]
    return at
