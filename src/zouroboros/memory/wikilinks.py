"""Joins a fact that says [[name]] to the newest fact about that entity, whichever of the two is written first."""

from collections.abc import Sequence

from zouroboros.memory import names
from zouroboros.memory.database import Database

_SHARED_PROJECT = "(a.project IS NULL OR b.project IS NULL OR a.project = b.project)"


def connect(db: Database, fresh: Sequence[tuple[int, str, str | None]]) -> None:
    """Make the links of new facts, given as (seq, text, entity)."""
    written = [(name, seq) for seq, text, _ in fresh for name in names.wikilinks(text)]
    db.executemany("INSERT OR IGNORE INTO wikilinks VALUES (?, ?)", written)
    for entity in {names.fold(entity) for _, _, entity in fresh if entity}:
        written += db.execute(
            "SELECT name, fact FROM wikilinks WHERE name = ? AND NOT EXISTS ("
            " SELECT 1 FROM links JOIN facts ON seq = target"
            " WHERE links.source = fact AND relation = 'wikilink' AND evidence = name AND superseded_at IS NULL)",
            (entity,),
        )
    db.executemany(
        "INSERT OR IGNORE INTO links SELECT a.seq, b.seq, 'wikilink', :name FROM facts a, facts b"
        " WHERE a.seq = :seq AND b.entity = :name COLLATE NOCASE AND b.seq != a.seq AND b.superseded_at IS NULL"
        f" AND {_SHARED_PROJECT} ORDER BY b.seq > a.seq, abs(b.seq - a.seq) LIMIT 1",
        [{"name": name, "seq": seq} for name, seq in set(written)],
    )
