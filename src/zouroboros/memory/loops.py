"""Open loops: things that were started or promised, and are not finished."""

import time
from typing import Any

from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.memory.database import IN_PROJECT, Database, select
from zouroboros.memory.facts import gist

KINDS = ("task", "bug", "incident", "approval", "commitment", "other")


def add(db: Database, title: str, kind: str, priority: float, entity: str | None, project: str | None) -> str:
    """Open a loop. The same title in the same project is the same loop, opened again."""
    title = redact(title.strip())
    id = digest(gist(title), project, length=12)
    db.execute(
        "INSERT INTO open_loops VALUES (?, ?, ?, 'open', ?, ?, ?, ?, NULL) ON CONFLICT (id) DO UPDATE"
        " SET status = 'open', resolved_at = NULL, kind = excluded.kind, priority = excluded.priority",
        (id, title, kind, priority, entity and redact(entity), project, time.time()),
    )
    return id


def listed(db: Database, project: str | None, closed_too: bool = False) -> list[dict[str, Any]]:
    return select(
        db,
        f"SELECT * FROM open_loops WHERE {IN_PROJECT} AND (:closed_too OR status = 'open')"
        " ORDER BY status != 'open', priority DESC, created_at DESC",
        {"project": project, "closed_too": closed_too},
    )


def resolve(db: Database, id: str) -> None:
    query = "UPDATE open_loops SET status = 'resolved', resolved_at = coalesce(resolved_at, ?) WHERE id = ?"
    if not db.execute(query, (time.time(), id.strip())).rowcount:
        raise ZouroborosError(f"There is no loop {id}. See: zouroboros memory loops list")
