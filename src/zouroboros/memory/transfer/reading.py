"""`memory import`: facts as JSON Lines, one of our exports, or the original's database. All of a file or none of it."""

import json
import sqlite3
import time
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from zouroboros.adapters.git import project_of
from zouroboros.core import documents
from zouroboros.core.clock import parse_time
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.values import redact_all
from zouroboros.memory import facts
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.facts import Fact
from zouroboros.memory.transfer import original
from zouroboros.memory.transfer.writing import FACT_COLUMNS, JSON_COLUMNS, TABLES

BATCH = 2_000
_TYPES = {"TEXT": str, "REAL": int | float, "INTEGER": int}


class Imported(Struct):
    added: int  # facts
    declined: int  # facts that the user had us forget
    records: dict[str, int]  # other rows added, by table
    ignored_keys: list[str]


class _Line(Struct):
    text: str
    id: str | int | None = None
    entity: str | None = None
    key: str | int | None = None
    source: str | int | None = None
    project: str | None = None
    category: str | None = None
    decay: str | None = None
    created_at: str | float | None = None
    expires_at: str | float | None = None
    superseded_at: str | float | None = None


def import_file(db: Database, path: Path) -> Imported:
    importer = _Importer(db)
    try:
        with transaction(db):
            if original.is_database(path):
                for record in original.records(path):
                    importer.take(record)
            else:
                for _ in documents.load_lines(path, dict[str, Any], importer.take):
                    pass
            importer.flush()
    except ZouroborosError as error:
        place = "" if str(path) in str(error) else f"{path}: "
        raise ZouroborosError(f"{place}{error} Nothing was imported.") from None
    return Imported(importer.added, importer.declined, dict(+importer.records), sorted(importer.ignored))


class _Importer:
    def __init__(self, db: Database) -> None:
        self.db, self.now, self.added, self.declined = db, time.time(), 0, 0
        self.records: Counter[str] = Counter()
        self.ignored: set[str] = set()
        self.batch: list[Fact] = []
        self.texts: dict[str, str] = {}
        self.project = cache(project_of)

    def take(self, record: dict[str, Any]) -> None:
        if "record" in record:
            self.flush()
            self._row(str(record.pop("record")), record)
            return
        if "decay_class" in record:
            record["decay"] = record.pop("decay_class")
        self.ignored |= record.keys() - _Line.__struct_fields__
        line = documents.convert(record, _Line, "the fact")
        id, key, source = (None if value is None else str(value) for value in (line.id, line.key, line.source))
        created, expires, superseded = map(_time, (line.created_at, line.expires_at, line.superseded_at))
        project = self.project(line.project.strip()) if line.project and line.project.strip() else None
        about = (id, line.entity, key, source, project, line.category, line.decay)
        fact = facts.checked(Fact(line.text, self.now if created is None else created, *about, expires, superseded))
        if fact.id:
            self._refuse_other_text(fact.id, fact)
        self.batch.append(fact)
        if len(self.batch) == BATCH:
            self.flush()

    def flush(self) -> None:
        if self.batch:
            stored = facts.add(self.db, self.batch, undated=self.now)
            self.added += sum(fact.added for fact in stored)
            self.declined += sum(not fact.id for fact in stored)
            self.batch, self.texts = [], {}

    def _refuse_other_text(self, id: str, fact: Fact) -> None:
        row = self.db.execute("SELECT text FROM facts WHERE id = ?", (id,)).fetchone()
        known = row[0] if row else self.texts.setdefault(id, fact.text)
        if known != fact.text and facts.gist(known) != facts.gist(facts.redacted(fact).text):
            raise ZouroborosError(f"The id {id} already belongs to another text. Give each fact its own id, or none.")

    def _row(self, table: str, row: dict[str, Any]) -> None:
        if table not in TABLES:
            raise ZouroborosError(f"There is no kind of record {table!r}. {suggestion(table, TABLES)}")
        types = dict(self.db.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall())
        for name, value in row.items():
            if name in FACT_COLUMNS.get(table, ()):
                found = self.db.execute("SELECT seq FROM facts WHERE id = ?", (str(value),)).fetchone()
                if not found:  # the fact was forgotten here
                    return
                row[name] = found[0]
                continue
            nested = JSON_COLUMNS.get((table, name))
            if name not in types or not (value is None or isinstance(value, nested or _TYPES[types[name]])):
                raise ZouroborosError(f"{table} cannot hold this {name}. Export the memory again.")
            row[name] = json.dumps(redact_all(value)) if nested else redact_all(value)
        try:
            self.records[table] += self.db.execute(
                f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) ON CONFLICT DO NOTHING",
                tuple(row.values()),
            ).rowcount
        except (sqlite3.IntegrityError, OverflowError) as error:
            raise ZouroborosError(f"The record is not whole ({error}). Export the memory again.") from None


def _time(value: str | float | None) -> float | None:
    """An ISO time, or seconds or milliseconds since the epoch."""
    if isinstance(value, str):
        return parse_time(value) if value.strip() else None
    if value is not None and not 1e8 <= value < 1e14:
        raise ZouroborosError(f"{value:g} is not a time. Write it as 2026-02-04T09:30:00Z.")
    return value and (value / 1000 if value >= 1e11 else value)
