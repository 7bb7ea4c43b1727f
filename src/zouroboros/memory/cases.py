"""Recall cases: a query, and the facts that it should find."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from zouroboros.adapters.git import project_of
from zouroboros.core import documents
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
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


class _Line(Struct):
    query: str
    expected: list[str | int] | str | int
    need: int | None = None
    project: str | None = None


def read(path: Path) -> list[Case]:
    """The cases in a JSON Lines file."""

    def build(line: _Line) -> Case:
        given = line.expected if isinstance(line.expected, list) else [line.expected]
        expected = tuple(sorted({str(id).strip() for id in given}))
        need = len(expected) if line.need is None else line.need
        if not line.query.strip() or not expected:
            raise ZouroborosError("A case needs a query and at least one expected fact id. Add what is missing.")
        if not 1 <= need <= len(expected):
            raise ZouroborosError(
                f"need is {need}. Give a number from 1 to {len(expected)}, the count of expected ids."
            )
        query, project = line.query.strip(), line.project and project_of(line.project)
        return Case(digest(query, expected, need, project), query, expected, need, "user", project=project)

    return list(documents.load_lines(path, _Line, build))


def unknown_ids(db: Database, cases: Iterable[Case]) -> list[str]:
    """Expected ids that name no fact. They count as misses."""
    wanted = json.dumps(sorted({id for case in cases for id in case.expected}))
    rows = db.execute(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM facts WHERE facts.id = value)", (wanted,)
    )
    return [id for (id,) in rows]
