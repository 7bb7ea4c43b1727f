"""Keeps the search index in step with the facts table."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zouroboros.memory.database import Database, transaction
from zouroboros.memory.search import places, traits, words

BATCH = 5_000
_COLUMNS = "seq, source, text, entity, facts.key"
_INSERT = "INSERT INTO facts_fts (rowid, words) VALUES (?,?)"


class _Entry(NamedTuple):
    seq: int
    source: str | None
    tokens: str
    length: int
    traits: int


def add(db: Database, seqs: Sequence[int]) -> None:
    """Index rows that were just inserted, in the same transaction."""
    run = places.run_of(_last_place(db))
    ends: dict[str, int | None] = {}
    for entries in _batches(db, seqs):
        placed = []
        for entry in entries:
            if entry.source and entry.source not in ends:
                ends[entry.source] = _end_of(db, entry.source)
            end = ends.get(entry.source or "")
            if end is None or places.position(end) + 1 == places.RUN_LENGTH:
                place = run = run + places.RUN
            else:
                place = end + 1
            if entry.source:
                ends[entry.source] = place
            placed.append((place, entry))
        placed.sort()  # FTS5 writes a segment each time that rowids step back
        db.executemany("INSERT INTO fact_places VALUES (?,?,?,?)", [(p, e.seq, e.length, e.traits) for p, e in placed])
        db.executemany(_INSERT, _postings(placed))
        _count(db, placed, +1)


def remove(db: Database, seqs: Sequence[int]) -> None:
    """Drop rows from the index, just before they are deleted."""
    for entries in _batches(db, seqs):
        placed = sorted(
            (place, entry)
            for entry in entries
            for (place,) in db.execute("DELETE FROM fact_places WHERE fact = ? RETURNING place", (entry.seq,))
        )
        db.executemany("INSERT INTO facts_fts (facts_fts, rowid, words) VALUES ('delete',?,?)", _postings(placed))
        _count(db, placed, -1)


def scrub(db: Database) -> None:
    """Write the words of every fact afresh, so that nothing is left of those of removed facts.

    FTS5's `optimize` is faster, but in SQLite 3.40 each call adds a level, and some 2,000 calls corrupt the index.
    """
    with transaction(db):
        db.execute("INSERT INTO facts_fts (facts_fts) VALUES ('delete-all')")
        rows = db.execute(f"SELECT place, {_COLUMNS} FROM fact_places CROSS JOIN facts ON seq = fact ORDER BY place")
        while batch := rows.fetchmany(BATCH):
            db.executemany(_INSERT, _postings([(place, _entry(*row)) for place, *row in batch]))


def _batches(db: Database, seqs: Sequence[int]) -> Iterator[list[_Entry]]:
    ordered = sorted(set(seqs))
    for start in range(0, len(ordered), BATCH):
        batch = json.dumps(ordered[start : start + BATCH])
        rows = db.execute(f"SELECT {_COLUMNS} FROM json_each(?) CROSS JOIN facts ON seq = value", (batch,))
        yield [_entry(*row) for row in rows]


def _entry(seq: int, source: str | None, text: str, entity: str | None, key: str | None) -> _Entry:
    said = words.indexed(text)
    labels = words.indexed(f"{entity or ''} {key or ''}")
    # The entity of a keyless turn in a conversation is who spoke, not what it is about.
    subjects = map(words.subject, labels) if key or not source else ()
    tokens = " ".join([*labels, *subjects, *said])
    return _Entry(seq, source, tokens, len(said) + len(labels) or 1, traits.of_fact(text, said))


def _end_of(db: Database, source: str) -> int | None:
    """The last place of a source so far."""
    found = db.execute(
        "SELECT place FROM facts CROSS JOIN fact_places ON fact = seq WHERE source = ? ORDER BY seq DESC LIMIT 1",
        (source,),
    ).fetchone()
    # An old fact that was indexed again stands after the newest.
    return _last_place(db, below=places.run_of(found[0]) + places.RUN) if found else None


def _last_place(db: Database, below: int = 2**62) -> int:
    return int(db.execute("SELECT coalesce(max(place), 0) FROM fact_places WHERE place < ?", (below,)).fetchone()[0])


def _postings(placed: Sequence[tuple[int, _Entry]]) -> list[tuple[int, str]]:
    return [(places.rowid(place, entry.length), entry.tokens) for place, entry in placed]


def _count(db: Database, placed: Sequence[tuple[int, _Entry]], sign: int) -> None:
    """Add facts to, or take them from, the lengths of their passages and of the whole memory."""
    lengths: Counter[int] = Counter()
    for place, entry in placed:
        lengths[place >> places.PASSAGE_BITS] += sign * entry.length
    opened = db.executemany("INSERT OR IGNORE INTO passages VALUES (?, 0)", zip(lengths)).rowcount
    db.executemany("UPDATE passages SET length = length + ? WHERE passage = ?", [(n, p) for p, n in lengths.items()])
    closed = 0
    if sign < 0:
        closed = db.executemany("DELETE FROM passages WHERE passage = ? AND length = 0", zip(lengths)).rowcount
    db.execute(
        "UPDATE search_totals SET facts = facts + ?, passages = passages + ?, length = length + ?",
        (sign * len(placed), opened - closed, lengths.total()),
    )
