"""Writing and reading facts."""

from collections.abc import Iterable
from typing import NamedTuple

from zouroboros.core.digest import digest
from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.search import index

LIVE = (
    "created_at <= :as_of AND (expires_at IS NULL OR expires_at > :as_of)"
    " AND (superseded_at IS NULL OR superseded_at > :as_of)"
)
"""SQL that holds for a fact in force at `:as_of`."""


class Fact(NamedTuple):
    text: str
    created_at: float
    id: str | None = None
    entity: str | None = None
    key: str | None = None
    source: str | None = None
    project: str | None = None
    category: str | None = None
    decay: str | None = None


class Stored(NamedTuple):
    id: str
    added: bool


def add(db: Database, facts: Iterable[Fact]) -> list[Stored]:
    """Redact, store and index facts. One with an id is kept as given; one without merges into its restatement."""
    stored, fresh = [], []
    with transaction(db):
        for fact in facts:
            fact = fact._replace(text=redact(fact.text))
            mark = digest(fact.project, fact.entity, fact.key, fact.text.casefold().split())
            fact = fact._replace(id=fact.id or mark)
            cursor = db.execute(
                f"INSERT OR IGNORE INTO facts ({', '.join(Fact._fields)}, fingerprint) VALUES (?,?,?,?,?,?,?,?,?,?)",
                (*fact, int(mark[:12], 16)),
            )
            stored.append(Stored(fact.id or mark, bool(cursor.rowcount)))
            if cursor.rowcount and cursor.lastrowid:
                fresh.append(cursor.lastrowid)
        index.add(db, fresh)
    return stored


def remove(db: Database, ids: Iterable[str]) -> None:
    """Delete facts, with their links and index entries."""
    with transaction(db):
        seqs = [seq for id in ids for (seq,) in db.execute("SELECT seq FROM facts WHERE id = ?", (id,))]
        index.remove(db, seqs)
        db.executemany("DELETE FROM facts WHERE seq = ?", [(seq,) for seq in seqs])
