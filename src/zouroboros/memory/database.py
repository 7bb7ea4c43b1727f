"""Opens the one SQLite file, and writes to it in short, immediate transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import lock, private_folder

Database = sqlite3.Connection

STEPS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""Append-only: a released step is never edited, renamed or reordered."""
APPLICATION_ID = 0x5A4F5552  # "ZOUR"
PATIENCE = 120.0
"""Seconds that a writer waits for another."""


def connect(path: Path) -> Database:
    """Open the memory, creating or migrating it first when it needs that."""
    if not path.exists():
        private_folder(path.parent)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    db = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)
    try:
        if _version(db, path) < len(STEPS):
            _migrate(path)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All or nothing. Inside another transaction it is part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def _version(db: Database, path: Path) -> int:
    application, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise ZouroborosError(
            f"{path} is another program's database, and was left untouched. Unset ZOUROBOROS_MEMORY_DB or point it at"
            f" a new file. If this is a shared-facts.db, then copy it in with: zouroboros memory import {path}"
        )
    if version > len(STEPS):
        raise ZouroborosError(
            f"{path} was written by a newer Zouroboros (format {version}; this one reads up to {len(STEPS)}), and was"
            " left untouched. Upgrade Zouroboros, or point ZOUROBOROS_MEMORY_DB at another file."
        )
    return int(version)


def _migrate(path: Path) -> None:
    import sqlite_utils  # slow to import, so only when there is something to do

    migrations = sqlite_utils.Migrations("zouroboros")
    for version, file in enumerate(STEPS, start=1):

        def step(db: sqlite_utils.Database, file: Path = file, version: int = version) -> None:
            db.executescript(f"{file.read_text()} PRAGMA user_version = {version};")

        migrations(name=file.stem)(step)
    with lock(path.with_name(path.name + ".lock")), closing(sqlite3.connect(path, timeout=PATIENCE)) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db = sqlite_utils.Database(connection, execute_plugins=False)
        db.enable_wal()
        migrations.apply(db)
