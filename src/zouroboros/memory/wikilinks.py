"""Joins a fact that says [[name]] to the nearest fact about that entity, whichever of the two is written first."""

from collections.abc import Sequence

from zouroboros.memory import names
from zouroboros.memory.database import Database

_ABOUT = (
    "SELECT b.seq FROM facts b WHERE b.entity = :name COLLATE NOCASE AND b.superseded_at IS NULL"
    " AND (a.project IS NULL OR b.project IS NULL OR a.project = b.project)"
)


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
        "INSERT OR IGNORE INTO links SELECT seq, target, 'wikilink', :name FROM (SELECT seq,"
        f" coalesce(({_ABOUT} AND b.seq < :seq ORDER BY b.seq DESC),"
        f" ({_ABOUT} AND b.seq > :seq ORDER BY b.seq)) AS target"
        " FROM facts a WHERE seq = :seq) WHERE target IS NOT NULL",
        [{"name": name, "seq": seq} for name, seq in set(written)],
    )
