"""The loop's own episodes: an append-only account of every cycle, trial, refusal and decision."""

import json
import secrets
import time
from typing import Any

import msgspec

from zouroboros.core.clock import iso
from zouroboros.memory import episodes
from zouroboros.memory.database import Database


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


def note(db: Database, kind: str, outcome: str, summary: str, evidence: object) -> None:
    data = msgspec.to_builtins(evidence)
    episodes.record(
        db, [episodes.Episode(secrets.token_hex(8), "loop", kind, summary, outcome, time.time(), data=data)]
    )


def entries(db: Database, kinds: tuple[str, ...], limit: int = -1, id: str | None = None) -> list[dict[str, Any]]:
    """Entries of these kinds, newest first, each with its evidence. `id` keeps those about one change."""
    rows = db.execute(
        "SELECT kind, outcome, summary, at, data FROM episodes WHERE origin = 'loop'"
        " AND kind IN (SELECT value FROM json_each(?1)) AND (?2 IS NULL OR json_extract(data, '$.id') = ?2)"
        " ORDER BY at DESC, rowid DESC LIMIT ?3",
        (json.dumps(kinds), id, limit),
    )
    return [
        json.loads(data) | {"kind": kind, "outcome": outcome, "summary": summary, "at": iso(at)}
        for kind, outcome, summary, at, data in rows
    ]
