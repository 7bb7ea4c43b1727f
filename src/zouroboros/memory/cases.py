"""Recall cases: a query, and the facts that it should find."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction


class Case(NamedTuple):
    id: str
    query: str
    expected: tuple[str, ...]
    need: int
    origin: str  # user, feedback, commit, pull_request or title
    session: str | None = None  # cases of one session stand or fall together, so they are never split
    project: str | None = None
    before: float | None = None  # search only what was said before this moment
    excluded: tuple[str, ...] = ()  # facts that give the answer away
    active: bool = True  # a case in reserve counts for nothing until playbook A adds it


def add(db: Database, cases: Iterable[Case]) -> int:
    """Store the cases whose ids are new, and count them."""
    rows = [(c.id, redact(c.query), json.dumps(c.expected), *c[3:8], json.dumps(c.excluded), c.active) for c in cases]
    with transaction(db):
        return db.executemany("INSERT OR IGNORE INTO recall_cases VALUES (?,?,?,?,?,?,?,?,?,?)", rows).rowcount


def load(db: Database, active: bool = True) -> list[Case]:
    rows = db.execute("SELECT * FROM recall_cases WHERE active = ? ORDER BY id", (active,))
    return [
        case._replace(expected=tuple(json.loads(row[2])), excluded=tuple(json.loads(row[8])), active=active)
        for row in rows
        for case in [Case(*row)]
    ]
