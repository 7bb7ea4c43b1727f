"""Opens the one SQLite file, and writes to it in short, immediate transactions."""

import os
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from zouroboros.core.clock import iso
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import lock, private_folder

Database = sqlite3.Connection

STEPS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""Append-only: a released step is never edited, renamed or reordered."""
LIVE = (
    "created_at <= :as_of AND (expires_at IS NULL OR expires_at > :as_of)"
    " AND (superseded_at IS NULL OR superseded_at > :as_of)"
)
"""SQL that holds for a fact in force at `:as_of`."""
IN_PROJECT = "(:project IS NULL OR project IS NULL OR project = :project)"
"""SQL that holds for a row that `:project` may see: its own and the global ones, or with no project, all."""
APPLICATION_ID = 0x5A4F5552  # "ZOUR"
PATIENCE = 120.0
"""Seconds that a writer waits for another."""


def connect(path: Path) -> Database:
    """Open the memory, creating or migrating it first when it needs that."""
    if not path.exists():
        _create(path)
    elif _has_log(path):
        with closing(
            read_only(path, in_use=True)
        ) as probe:  # closing a writable connection would fold a stranger's log in
            version(probe, path)
    db = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)
    try:
        if version(db, path) < len(STEPS):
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


@contextmanager
def snapshot(db: Database) -> Iterator[None]:
    """Several reads of one state, while others go on writing."""
    db.execute("SAVEPOINT reading")
    try:
        yield
    finally:
        db.execute("RELEASE reading")


def read_only(path: Path, in_use: bool = False) -> Database:
    """Open any SQLite file so that nothing is written to it or beside it."""
    mode = "mode=ro" if in_use or _has_log(path) else "immutable=1"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", timeout=PATIENCE, uri=True)


def select(db: Database, query: str, values: Sequence[object] | Mapping[str, object] = ()) -> list[dict[str, Any]]:
    """Rows for showing: by column name, with times in ISO form."""
    cursor = db.execute(query, values)
    names = [column[0] for column in cursor.description]
    times = [name for name in names if name == "at" or name.endswith("_at")]
    rows = [dict(zip(names, row, strict=True)) for row in cursor]
    return [row | {name: iso(row[name]) for name in times if row[name] is not None} for row in rows]


def verify(db: Database) -> None:
    if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(f"database disk image is malformed: {finding.splitlines()[-1]}")


def explain(error: sqlite3.Error, path: Path) -> str:
    """What an error of SQLite means for the user, and what to do."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    damaged = "is damaged", "Return to the last backup with: zouroboros memory restore"
    unwritable = "cannot be opened for writing", "Check that it is a file of yours, in a folder that you can write to."
    state, mend = {
        sqlite3.SQLITE_FULL: (
            "cannot grow: the disk is full",
            "Nothing stored is lost. Free some space and try again.",
        ),
        sqlite3.SQLITE_IOERR: ("cannot be written", "Nothing stored is lost. Is the disk full, or a quota reached?"),
        sqlite3.SQLITE_BUSY: (f"was held by another process for {PATIENCE:g} s", "Try again when that has finished."),
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_NOTADB: damaged,
        sqlite3.SQLITE_CANTOPEN: unwritable,
        sqlite3.SQLITE_READONLY: unwritable,
    }.get(code, ("could not be used", "Run: zouroboros doctor"))
    return f"{path} {state} ({error}). {mend}"


def copy(db: Database, path: Path, durable: bool = False) -> None:
    """Copy a consistent state of the memory to a new file, through SQLite."""
    _create(path)
    with closing(sqlite3.connect(path)) as target:
        target.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        db.backup(target)


def _has_log(path: Path) -> bool:
    return path.with_name(path.name + "-wal").exists()


def _create(path: Path) -> None:
    private_folder(path.parent)
    os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))


def version(db: Database, path: Path) -> int:
    """The format of one of our databases, 0 for an empty file. Any other file is refused."""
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
    # sqlite-utils is slow to import, and twice as slow when it finds numpy or pandas, which migrations do not need.
    hidden = {"numpy", "pandas"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import sqlite_utils
    finally:
        for name in hidden:
            del sys.modules[name]

    migrations = sqlite_utils.Migrations("zouroboros")
    for number, file in enumerate(STEPS, start=1):

        def step(db: sqlite_utils.Database, file: Path = file, number: int = number) -> None:
            db.executescript(f"{file.read_text()} PRAGMA user_version = {number};")

        migrations(name=file.stem)(step)
    with lock(path.with_name(path.name + ".lock")), closing(sqlite3.connect(path, timeout=PATIENCE)) as connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db = sqlite_utils.Database(connection, execute_plugins=False)
        db.enable_wal()
        migrations.apply(db)
