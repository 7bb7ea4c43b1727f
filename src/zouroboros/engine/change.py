"""A proposal is data. Staging it on a copy gives the real diff, and that diff is all that ever reaches live state."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import empty_folder
from zouroboros.engine.subject import Subject
from zouroboros.memory import database
from zouroboros.memory.database import Database

Row = dict[str, Any]


class RowEdit(Struct, frozen=True):
    table: str
    key: Row  # the whole primary key
    values: Row | None  # the columns to set; None deletes the row


class Proposal(Struct, frozen=True):
    summary: str
    rows: list[RowEdit] = []
    files: dict[str, str | None] = {}  # the new text by path within the skills folder; None deletes the file
    target: dict[str, float] | None = None  # the weights that this is a step toward
    report: list[Row] = []


class RowDiff(Struct, frozen=True):
    table: str
    key: Row
    before: Row | None
    after: Row | None


class FileDiff(Struct, frozen=True):
    path: str  # with links followed
    before: str | None
    after: str | None
    names: int = 1  # how many paths lead to the file; each counts as a file touched


class Diff(Struct, frozen=True):
    rows: list[RowDiff] = []
    files: list[FileDiff] = []
    weights: dict[str, tuple[float, float]] = {}  # those in force, before and after
    structure: list[str] = []  # what was aimed at that is no ordinary table or column

    def inverse(self) -> "Diff":
        return Diff(
            [RowDiff(row.table, row.key, row.after, row.before) for row in reversed(self.rows)],
            [FileDiff(file.path, file.after, file.before, file.names) for file in self.files],
            {name: (new, old) for name, (old, new) in self.weights.items()},
        )

    def as_proposal(self, summary: str) -> Proposal:
        rows = [RowEdit(row.table, row.key, row.after) for row in self.rows]
        return Proposal(summary, rows, {file.path: file.after for file in self.files})


class Conflict(ZouroborosError):
    """Live state is no longer what the diff started from."""


@contextmanager
def copy_of(live: Subject) -> Iterator[Subject]:
    """A read-only copy of the memory at this instant. Trials use it, so writers to the real one never wait for them."""
    folder = live.workspace.stage
    try:
        empty_folder(folder)
        database.copy(live.db, folder / "memory.db")
        with closing(database.connect(folder / "memory.db")) as db:
            db.execute("PRAGMA query_only = ON")
            yield replace(live, db=db)
    finally:
        empty_folder(folder)


@contextmanager
def staged(copy: Subject, proposal: Proposal) -> Iterator[tuple[Subject, Diff]]:
    """The copy with the proposal applied, and what really differs. It is rolled back afterwards."""
    db, old_weights = copy.db, copy.weights
    structure = sorted({edit.table for edit in proposal.rows if not _ordinary(db, edit)})
    edits = [] if structure else proposal.rows
    touched = {(edit.table, *sorted(edit.key.items())): edit for edit in edits}.values()
    before = [read_row(db, edit.table, edit.key) for edit in touched]
    db.execute("PRAGMA query_only = OFF")
    db.execute("BEGIN")
    try:
        for edit in edits:
            _write_row(db, edit.table, edit.key, edit.values)
        rows = [
            RowDiff(e.table, e.key, old, read_row(db, e.table, e.key)) for e, old in zip(touched, before, strict=True)
        ]
        rows = [row for row in rows if row.before != row.after]
        after = copy.changed({row.table for row in rows})
        weights = {name: (old, after.weights[name]) for name, old in old_weights.items() if old != after.weights[name]}
        yield after, Diff(rows, _file_diffs(copy.workspace.skills, proposal.files), weights, structure)
    finally:
        db.rollback()
        db.execute("PRAGMA query_only = ON")


def write_rows(db: Database, diff: Diff) -> None:
    """Apply a diff's rows in the caller's transaction, provided that everything it touches is as it was."""
    for file in diff.files:
        if _text_of(Path(file.path)) != file.before:
            raise Conflict(f"{file.path} has been edited since")
    for row in diff.rows:
        if read_row(db, row.table, row.key) != row.before:
            raise Conflict(f"a row of {row.table} ({', '.join(map(str, row.key.values()))}) has changed since")
        try:
            _write_row(db, row.table, row.key, row.after)
        except sqlite3.IntegrityError:
            raise Conflict(f"a row of {row.table} refers to something that has been removed since") from None


def write_files(diff: Diff) -> None:
    """Bring files to the diff's new side. Safe to repeat, and a file that someone else edited is left alone."""
    for file in diff.files:
        if _text_of(path := Path(file.path)) == file.before:
            path.unlink() if file.after is None else documents.write(path, file.after)


def read_row(db: Database, table: str, key: Row) -> Row | None:
    cursor = db.execute(f"SELECT * FROM {table} WHERE {_matching(key)}", tuple(key.values()))
    row = cursor.fetchone()
    return dict(zip((column[0] for column in cursor.description), row, strict=True)) if row else None


def _write_row(db: Database, table: str, key: Row, values: Row | None) -> None:
    if values is None:
        db.execute(f"DELETE FROM {table} WHERE {_matching(key)}", tuple(key.values()))
        return
    row = values | key
    assignments = ", ".join(f"{column} = ?" for column in row)
    if not db.execute(
        f"UPDATE {table} SET {assignments} WHERE {_matching(key)}", (*row.values(), *key.values())
    ).rowcount:
        db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", tuple(row.values()))


def _matching(key: Row) -> str:
    return " AND ".join(f"{column} = ?" for column in key)


def _ordinary(db: Database, edit: RowEdit) -> bool:
    """Whether an edit names one row of a data table, and only columns that exist."""
    columns = dict(db.execute("SELECT name, pk FROM pragma_table_info(?)", (edit.table,)).fetchall())
    internal = edit.table.lower().startswith(("_", "sqlite_")) or "_fts" in edit.table.lower()
    whole_key = bool(edit.key) and edit.key.keys() == {name for name, in_key in columns.items() if in_key}
    return not internal and whole_key and (edit.values or {}).keys() <= columns.keys()


def _file_diffs(root: Path, files: dict[str, str | None]) -> list[FileDiff]:
    diffs = []
    for name, text in files.items():
        given = root.resolve() / name
        path = given.resolve()
        names = (path.stat().st_nlink if path.exists() else 1) + given.is_symlink()
        if (before := _text_of(path)) != text:
            diffs.append(FileDiff(str(path), before, text, names))
    return diffs


def _text_of(path: Path) -> str | None:
    return path.read_bytes().decode() if path.exists() else None
