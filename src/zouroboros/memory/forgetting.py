"""Erases a fact and what was derived from it, from the memory, its log and its backups."""

import json
import sqlite3
from contextlib import closing
from typing import NamedTuple

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace, empty_folder, lock
from zouroboros.memory import backups, database, facts, wikilinks
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.facts import GONE, Fact
from zouroboros.memory.search import index

SHORTEST_QUOTE = 12
"""A text shorter than this turns up elsewhere by chance, so such places are not quotations of it."""

_QUOTING = {
    "episodes": ("summary", "data"),
    "tool_calls": ("target", "arguments", "output"),
    "skill_executions": ("error",),
    "open_loops": ("title",),
    "subjects": ("text",),
    "outcomes": ("task",),
    "evaluations": ("report",),
    "run_steps": ("step",),
}
_JSON = {"data", "arguments", "report", "step"}


class Forgotten(NamedTuple):
    same_text: list[str]  # ids of other facts with this text, which stay
    unerased: list[str]  # copies of the memory that could not be opened, and may still hold it


def forget(db: Database, workspace: Workspace, id: str) -> Forgotten:
    seq = facts.seq_of(db, id)
    fact, unerased = Fact(*db.execute(f"SELECT {facts.COLUMNS} FROM facts WHERE seq = ?", (seq,)).fetchone()), []
    with lock(workspace.cycle_lock):  # a running cycle holds a copy of the fact
        empty_folder(workspace.stage)
        # The live fact goes last, so that after a kill the same command can finish the job.
        for path in backups.listed(workspace) + backups.replaced(workspace):
            try:
                with closing(database.connect(path)) as copy:
                    _erase(copy, id, fact)
            except (sqlite3.Error, ZouroborosError):
                unerased.append(str(path))
        _erase(db, id, fact)
    return Forgotten([twin for (twin,) in db.execute("SELECT id FROM facts WHERE text = ?", (fact.text,))], unerased)


def _erase(db: Database, id: str, fact: Fact) -> None:
    text = fact.text
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (facts.marks(fact)[1],))
        for (seq,) in db.execute("SELECT seq FROM facts WHERE id = ?", (id,)).fetchall():
            _drop_from_changes(db, seq)
        db.execute(
            "UPDATE episodes SET summary = ? WHERE id IN (SELECT message FROM statements WHERE fact = ?)", (GONE, id)
        )
        db.execute("DELETE FROM statements WHERE fact = ?", (id,))
        _drop_from_cases(db, id)
        if len(text.strip()) >= SHORTEST_QUOTE:
            _drop_quotations(db, text.strip())
        facts.remove(db, [id])
        wikilinks.connect(db, [(0, "", fact.entity)])  # what pointed at it now points at the entity's next fact
        index.scrub(db)
    db.execute("VACUUM")  # pages keep stale copies of rows that once moved
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise ZouroborosError(
            "The fact is gone, but another process is reading, so SQLite's log still holds it. It is cleared when every"
            " zouroboros process has ended."
        )


def _drop_from_cases(db: Database, id: str) -> None:
    rows = db.execute(
        "SELECT id, expected, excluded FROM recall_cases WHERE instr(expected || excluded, ?)", (json.dumps(id),)
    ).fetchall()
    for case, *lists in rows:
        expected, excluded = ([other for other in json.loads(ids) if other != id] for ids in lists)
        db.execute(
            "UPDATE recall_cases SET expected = ?, excluded = ?, need = min(need, ?) WHERE id = ?",
            (json.dumps(expected), json.dumps(excluded), len(expected), case),
        )
    db.execute("DELETE FROM recall_cases WHERE need = 0")


def _drop_from_changes(db: Database, seq: int) -> None:
    """A stored diff holds the evidence of each link that it added."""
    for change, stored in db.execute("SELECT id, diff FROM changes WHERE instr(diff, '\"links\"')").fetchall():
        diff = json.loads(stored)
        diff["rows"] = [row for row in diff["rows"] if row["table"] != "links" or seq not in row["key"].values()]
        db.execute("UPDATE changes SET diff = ? WHERE id = ?", (json.dumps(diff), change))


def _drop_quotations(db: Database, text: str) -> None:
    escaped = {json.dumps(text, ensure_ascii=ascii)[1:-1] for ascii in (True, False)}
    for table, columns in _QUOTING.items():
        for column in columns:
            query = f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)"
            if column in _JSON:  # a text that happens to match JSON's own syntax must not break it
                query += f" AND json_valid(replace({column}, ?1, ?2))"
            db.executemany(query, [(form, GONE) for form in (escaped if column in _JSON else [text])])
    for form in escaped:
        db.execute("DELETE FROM sightings WHERE instr(data || signature, ?)", (form,))
        db.execute("DELETE FROM procedures WHERE instr(text, ?) OR instr(steps, ?)", (text, form))
    db.execute("DELETE FROM recall_cases WHERE instr(query, ?)", (text,))
