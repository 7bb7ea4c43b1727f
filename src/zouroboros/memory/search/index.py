"""Keeps the search index in step with the facts table."""

from collections.abc import Sequence

from zouroboros.memory.database import Database


def add(db: Database, seqs: Sequence[int]) -> None:
    """Index rows that were just inserted, in the same transaction."""
    db.executemany("INSERT INTO facts_fts (rowid, text) SELECT seq, text FROM facts WHERE seq = ?", zip(seqs))


def remove(db: Database, seqs: Sequence[int]) -> None:
    """Drop rows from the index, just before they are deleted."""
    db.executemany(
        "INSERT INTO facts_fts (facts_fts, rowid, text) SELECT 'delete', seq, text FROM facts WHERE seq = ?", zip(seqs)
    )
