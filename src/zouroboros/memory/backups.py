"""Rotating backups, made through SQLite, and the way back from one."""

import glob
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from zouroboros.core.clock import day
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace
from zouroboros.memory import database
from zouroboros.memory.database import Database

KEPT = 3


def listed(workspace: Workspace) -> list[Path]:
    """Newest first."""
    return sorted(workspace.backups.glob("????-??-??.db"), reverse=True)


def replaced(workspace: Workspace) -> list[Path]:
    """The files that `restore` has set aside."""
    return sorted(workspace.database.parent.glob(f"{glob.escape(workspace.database.name)}.replaced-*[0-9]"))


def take(db: Database, workspace: Workspace) -> None:
    """Write today's backup. A damaged memory raises instead, so that it never pushes out a sound one."""
    database.verify(db)
    _copy(db, workspace.backups / f"{day(time.time())}.db")
    for old in listed(workspace)[KEPT:]:
        old.unlink()


def restore(workspace: Workspace, backup: Path | None) -> tuple[Path, Path]:
    """Put a backup in the memory's place. Returns it, and where the replaced file now lies."""
    backup = backup or next(iter(listed(workspace)), None)
    if backup is None:
        raise ZouroborosError(
            f"There is no backup in {workspace.backups}. Move {workspace.database} away to start anew."
        )
    live = workspace.database
    ready, aside = (live.with_name(f"{live.name}.{suffix}") for suffix in ("restored", f"replaced-{int(time.time())}"))
    try:
        with closing(database.read_only(backup)) as source:
            if not database.version(source, backup):
                raise sqlite3.DatabaseError("it is empty")
            database.verify(source)
            _copy(source, ready)
    except sqlite3.DatabaseError as error:
        raise ZouroborosError(f"{backup} could not be restored ({error}). Nothing changed; try another.") from None
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{live}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    ready.rename(live)
    return backup, aside


def _copy(db: Database, path: Path) -> None:
    draft = path.with_name("draft")
    try:
        draft.unlink(missing_ok=True)
        database.copy(db, draft, durable=True)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
