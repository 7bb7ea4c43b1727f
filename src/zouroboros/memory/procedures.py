"""Procedures: lessons, routines and the user's own how-tos.

A procedure holds no counts and no "last used" date. Those come from `sightings`, which only real work writes, so
nothing that edits a procedure can make it look fresh.
"""

import json
from typing import NamedTuple

from zouroboros.core.clock import DAY
from zouroboros.memory.database import Database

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


def live(db: Database, as_of: float) -> list[Procedure]:
    """The newest version of each procedure in force at `as_of`, best attested first."""
    rows = db.execute(
        """
        SELECT id, kind, p.signature, version, p.project, text, steps,
               count(DISTINCT session) FILTER (WHERE outcome = iif(kind = 'lesson', 'mistake', 'success')) AS sessions,
               max(at) FILTER (WHERE outcome = 'success')
        FROM procedures p LEFT JOIN sightings s ON s.signature = p.signature AND at <= :as_of
        WHERE (archived_at IS NULL OR archived_at > :as_of)
          AND version = (SELECT max(version) FROM procedures WHERE signature = p.signature AND created_at <= :as_of)
        GROUP BY id
        HAVING kind != 'lesson' OR (sessions >= :repeats AND max(at) > :as_of - :life)
        ORDER BY sessions DESC, text
        """,
        {"as_of": as_of, "repeats": LESSON_SESSIONS, "life": LESSON_LIFE},
    )
    return [Procedure(*row)._replace(steps=json.loads(row[6])) for row in rows]
