"""Procedures: lessons, routines and the user's own how-tos.

A procedure holds no counts and no "last used" date. Those come from `sightings`, which only real work writes, so
nothing that edits a procedure can make it look fresh.
"""

import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from zouroboros.core.clock import DAY, day
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, select, transaction

LESSON_SESSIONS = 2
"""A mistake is a lesson once it was made in this many sessions."""
LESSON_LIFE = 60 * DAY
"""A lesson expires when nothing has repeated or confirmed it for this long."""


class Procedure(NamedTuple):
    id: str
    kind: str  # lesson, routine or manual
    signature: str
    version: int
    project: str | None
    text: str
    steps: list[str]
    sessions: int  # of a lesson, those that made the mistake; otherwise those in which it worked
    confirmed_at: float | None  # the last real success


def live(db: Database, as_of: float, project: str | None = None) -> list[Procedure]:
    """The newest version of each procedure in force at `as_of`, best attested first."""
    rows = db.execute(
        """
        SELECT id, kind, p.signature, version, p.project, text, steps,
               count(DISTINCT session) FILTER (WHERE outcome = iif(kind = 'lesson', 'mistake', 'success')) AS sessions,
               max(at) FILTER (WHERE outcome = 'success')
        FROM procedures p LEFT JOIN sightings s ON s.signature = p.signature AND at <= :as_of
        WHERE (archived_at IS NULL OR archived_at > :as_of)
          AND (:project IS NULL OR p.project IS NULL OR p.project = :project)
          AND version = (SELECT max(version) FROM procedures WHERE signature = p.signature AND created_at <= :as_of)
        GROUP BY id
        HAVING kind != 'lesson' OR (sessions >= :repeats AND max(at) > :as_of - :life)
        ORDER BY sessions DESC, text
        """,
        {"as_of": as_of, "repeats": LESSON_SESSIONS, "life": LESSON_LIFE, "project": project},
    )
    return [Procedure(*row)._replace(steps=json.loads(row[6])) for row in rows]


def signature_of(name: str, project: str | None) -> str:
    """What the versions of a procedure that a person wrote have in common."""
    return "manual:" + digest(name.strip().casefold(), project)


def add(db: Database, name: str, steps: Sequence[str], project: str | None) -> dict[str, Any]:
    """Store a procedure. Under a known name it is the next version, and the earlier ones stay."""
    name, script = redact(name.strip()), json.dumps([redact(step) for step in steps])
    signature = signature_of(name, project)
    with transaction(db):
        id, version, last, archived_at = db.execute(
            "SELECT id, max(version), steps, archived_at FROM procedures WHERE signature = ?", (signature,)
        ).fetchone()
        if last != script or archived_at:
            version = (version or 0) + 1
            id = digest(signature, version, length=12)
            row = (id, signature, version, project, name, script, time.time())
            db.execute("INSERT INTO procedures VALUES (?, 'manual', ?, ?, ?, ?, ?, ?, NULL)", row)
    return {"id": id, "version": version}


def versions(db: Database, id: str) -> list[dict[str, Any]]:
    query = (
        "SELECT id, version, text, steps, created_at, archived_at FROM procedures WHERE signature = ? ORDER BY version"
    )
    return [row | {"steps": json.loads(row["steps"])} for row in select(db, query, (_signature(db, id),))]


def report(db: Database, id: str, outcome: str) -> None:
    """Note that someone followed a procedure, and how that went."""
    now = time.time()
    row = (_signature(db, id), f"reported-{now}", outcome, now)
    db.execute("INSERT INTO sightings (signature, session, outcome, at, data) VALUES (?, ?, ?, ?, '{}')", row)


def archive(db: Database, id: str) -> None:
    query = "UPDATE procedures SET archived_at = ? WHERE signature = ? AND archived_at IS NULL"
    db.execute(query, (time.time(), _signature(db, id)))


def _signature(db: Database, id: str) -> str:
    if row := db.execute("SELECT signature FROM procedures WHERE id = ?", (id.strip(),)).fetchone():
        return str(row[0])
    raise ZouroborosError(f"There is no procedure {id}. See: zouroboros memory procedures list")


def last_lesson_day(db: Database) -> str | None:
    """The last day on which there was evidence for any lesson."""
    query = "SELECT max(at) FROM procedures JOIN sightings USING (signature) WHERE kind = 'lesson'"
    (at,) = db.execute(query).fetchone()
    return (at and day(at)) or None
