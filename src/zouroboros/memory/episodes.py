"""Episodes: what happened, in the user's work or in our own loop."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction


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
