"""Which message or note stated which fact, so that a fact goes only when nothing says it any more."""

import json
from collections.abc import Sequence

from zouroboros.memory import facts
from zouroboros.memory.database import Database


def add(db: Database, stated: Sequence[tuple[str, facts.Fact]]) -> list[facts.Stored]:
    """Store facts, each given after the id of its message."""
    stored = facts.add(db, [fact for _, fact in stated])
    rows = [(id, fact.source, kept.id, fact.created_at) for (id, fact), kept in zip(stated, stored, strict=True)]
    db.executemany("INSERT OR IGNORE INTO statements VALUES (?,?,?,?)", [row for row in rows if row[2]])
    return stored


def withdraw(db: Database, messages: Sequence[str]) -> list[str]:
    """Forget that these messages said anything, and return the facts that no other message states."""
    rows = db.execute(
        "DELETE FROM statements WHERE message IN (SELECT value FROM json_each(?)) RETURNING fact",
        (json.dumps(messages),),
    )
    return [fact for (fact,) in sorted(set(rows)) if not sources(db, fact) and _exists(db, fact)]


def sources(db: Database, fact: str) -> list[str]:
    return [source for (source,) in db.execute("SELECT source FROM statements WHERE fact = ?", (fact,))]


def _exists(db: Database, fact: str) -> bool:
    return bool(db.execute("SELECT 1 FROM facts WHERE id = ?", (fact,)).fetchone())
