"""The only code that writes a change to live state, and the record that lets it be undone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from zouroboros.core.clock import DAY
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import lock
from zouroboros.engine import audit, change, looks
from zouroboros.engine.change import Diff
from zouroboros.engine.subject import Subject
from zouroboros.memory.database import Database, transaction

REST = 7 * DAY
"""How long the cycle leaves a playbook alone after a person undid or rejected its change."""


class Entry(Struct, frozen=True):
    id: str
    playbook: str
    status: str  # kept, reported, undone, awaiting_approval, rejected, expired or void
    summary: str
    diff: Diff
    seal: str  # a hash of the diff, its base and the policy; an approval holds for this alone
    override: bool
    at: float
    expires_at: float | None = None
    files_due: bool = False


@contextmanager
def exclusive(live: Subject) -> Iterator[None]:
    """One cycle, trial, approval or undo at a time. It first finishes what a killed one left."""
    busy = "Another cycle or change is running on this memory. Try again when it has finished."
    with lock(live.workspace.cycle_lock, busy):
        settle(live.db)
        yield


def promote(db: Database, entry: Entry) -> None:
    """Apply a change's rows and record it, in the caller's transaction. `settle` then brings its files along."""
    change.write_rows(db, entry.diff)
    save(db, msgspec.structs.replace(entry, files_due=bool(entry.diff.files)))


def settle(db: Database) -> None:
    """Write the files of committed changes, and expire requests that waited too long."""
    for entry in _select(db, "files_due"):
        change.write_files(entry.diff.inverse() if entry.status == "undone" else entry.diff)
        db.execute("UPDATE changes SET files_due = 0 WHERE id = ?", (entry.id,))
    for entry in _select(db, "status = 'awaiting_approval' AND expires_at <= ?", time.time()):
        close(db, entry, "expired", "Nobody approved it in time.")


def undo(live: Subject, id: str) -> Entry:
    """Apply a change's inverse. Everything written since stays."""
    with exclusive(live):
        with transaction(live.db):
            entry = get(live.db, id)
            if entry.status not in ("kept", "reported"):
                raise ZouroborosError(f"{id} is {entry.status.replace('_', ' ')}, so there is nothing to undo.")
            inverse = entry.diff.inverse()
            # A row that has gone since, with a forgotten fact or a weight that the user set, is not brought back.
            rows = [r for r in inverse.rows if not r.before or change.read_row(live.db, r.table, r.key)]
            try:
                change.write_rows(live.db, Diff(rows, inverse.files))
            except change.Conflict as conflict:
                raise ZouroborosError(f"{id} was not undone: {conflict}. {_way_out(live.db, entry)}") from None
            if entry.diff.weights:
                looks.abandon(live.db)
            entry = close(
                live.db, msgspec.structs.replace(entry, files_due=bool(inverse.files)), "undone", "On request."
            )
        settle(live.db)
    return entry


def close(db: Database, entry: Entry, status: str, reason: str) -> Entry:
    entry = msgspec.structs.replace(entry, status=status, at=time.time())
    with transaction(db):
        save(db, entry)
        audit.note(
            db, "decision", status, entry.summary, {"id": entry.id, "playbook": entry.playbook, "reason": reason}
        )
    return entry


def save(db: Database, entry: Entry) -> None:
    row = msgspec.structs.asdict(entry) | {"diff": msgspec.json.encode(entry.diff).decode()}
    db.execute(f"INSERT OR REPLACE INTO changes VALUES ({', '.join(':' + name for name in row)})", row)


def find(db: Database, id: str) -> Entry | None:
    return next(_select(db, "id = ?", id.strip().lower()), None)


def get(db: Database, id: str) -> Entry:
    if entry := find(db, id):
        return entry
    raise ZouroborosError(f"No change {id} was made or is waiting. The commands history and approvals list them.")


def waiting(db: Database) -> list[Entry]:
    return list(_select(db, "status = 'awaiting_approval' AND expires_at > ?", time.time()))


def paused(db: Database) -> set[str]:
    """The playbooks that wait for a person, or that a person turned down lately."""
    rows = db.execute(
        "SELECT playbook FROM changes WHERE status = 'awaiting_approval' AND expires_at > :now"
        " OR status IN ('undone', 'rejected') AND at > :now - :rest",
        {"now": time.time(), "rest": REST},
    )
    return {playbook for (playbook,) in rows}


def last_kept(db: Database) -> str | None:
    return next((p for (p,) in db.execute("SELECT playbook FROM changes WHERE status = 'kept' ORDER BY at DESC")), None)


def lineage(db: Database, weights: dict[str, float]) -> Iterator[dict[str, float]]:
    """The accepted weights that led to these, back to where the user or the defaults last set them."""
    for entry in _select(db, "status = 'kept' AND json_extract(diff, '$.weights') != '{}'"):
        if any(weights.get(name) != new for name, (_, new) in entry.diff.weights.items()):
            return
        weights = weights | {name: old for name, (old, _) in entry.diff.weights.items()}
        yield weights


def _select(db: Database, condition: str, *values: object) -> Iterator[Entry]:
    for row in db.execute(f"SELECT * FROM changes WHERE {condition} ORDER BY at DESC", values).fetchall():
        fields = dict(zip(Entry.__struct_fields__, row, strict=True))
        yield msgspec.convert(fields | {"diff": msgspec.json.decode(fields["diff"])}, Entry, strict=False)


def _way_out(db: Database, entry: Entry) -> str:
    later = [e.id for e in _select(db, "status = 'kept' AND playbook = ? AND at > ?", entry.playbook, entry.at)]
    return f"First undo the later changes, newest first: {' '.join(later)}" if later else "Take that edit back first."
