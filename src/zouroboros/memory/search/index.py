"""Keeps the search index in step with the facts table."""

from collections.abc import Sequence

from zouroboros.memory.database import Database

_WORDS = "seq, text || ' ' || coalesce(entity, '') || ' ' || coalesce(key, '') FROM facts WHERE seq = ?"


def add(db: Database, seqs: Sequence[int]) -> None:
    """Index rows that were just inserted, in the same transaction."""
    db.executemany(f"INSERT INTO facts_fts (rowid, text) SELECT {_WORDS}", zip(seqs))


def remove(db: Database, seqs: Sequence[int]) -> None:
    """Drop rows from the index, just before they are deleted."""
    db.executemany(f"INSERT INTO facts_fts (facts_fts, rowid, text) SELECT 'delete', {_WORDS}", zip(seqs))


def scrub(db: Database) -> None:
    """Rewrite the index, so that nothing is left of the words of removed facts."""
    db.execute("INSERT INTO facts_fts (facts_fts) VALUES ('optimize')")
