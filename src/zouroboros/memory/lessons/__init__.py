"""Finds what an agent keeps getting wrong, and what keeps working, in its tool calls."""

from collections.abc import Collection

from zouroboros.memory.database import Database, transaction


def learn(db: Database, sessions: Collection[str]) -> None:
    with transaction(db):
        db.executemany("DELETE FROM sightings WHERE session = ?", [(session,) for session in sessions])
