"""`memory export`: the facts in the form that `import` documents, then every other row, tagged with its table."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from zouroboros.core import documents
from zouroboros.core.clock import iso
from zouroboros.core.errors import ZouroborosError
from zouroboros.memory import facts
from zouroboros.memory.database import Database, snapshot
from zouroboros.memory.transfer.original import is_database
from zouroboros.memory.tunings import PREFIX

TABLES = (
    *("links", "fact_uses", "recall_cases", "episodes", "skill_executions", "tool_calls"),
    *("procedures", "sightings", "open_loops", "tunings", "looks", "forgotten", "outcomes"),
    *("sessions", "turns", "statements", "asides", "subjects"),  # so that a later ingest knows what it has seen
)
FACT_COLUMNS = {"links": ("source", "target"), "fact_uses": ("fact",)}
"""Columns that hold a fact's row number, which travels as its id."""
JSON_COLUMNS: dict[tuple[str, str], type] = {
    ("episodes", "data"): dict,
    ("looks", "look"): dict,
    ("outcomes", "procedures"): list,
    ("procedures", "steps"): list,
    ("recall_cases", "expected"): list,
    ("recall_cases", "excluded"): list,
}


def export_file(db: Database, path: Path, weights: Mapping[str, float]) -> None:
    if is_database(path):
        raise ZouroborosError(f"{path} is a database, and was left untouched. Name a new file, such as memory.jsonl.")
    with snapshot(db):
        documents.write(path, (json.dumps(record, ensure_ascii=False) + "\n" for record in _records(db, weights)))


def _records(db: Database, weights: Mapping[str, float]) -> Iterator[dict[str, Any]]:
    for row in db.execute(f"SELECT {facts.COLUMNS} FROM facts ORDER BY seq"):
        fields = zip(facts.Fact._fields, row, strict=True)
        yield {name: iso(value) if name.endswith("_at") else value for name, value in fields if value is not None}
    # Learned weights lie over settings that stay behind, so all those in force go, standing on nothing.
    if db.execute("SELECT 1 FROM tunings").fetchone():
        yield from ({"record": "tunings", "key": PREFIX + name, "value": value} for name, value in weights.items())
    for table in (table for table in TABLES if table != "tunings"):
        names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE name != 'seq'", (table,))]
        columns = (
            f"(SELECT id FROM facts WHERE seq = t.{n})" if n in FACT_COLUMNS.get(table, ()) else n for n in names
        )
        for row in db.execute(f"SELECT {', '.join(columns)} FROM {table} t NOT INDEXED"):
            fields = zip(names, row, strict=True)
            yield {"record": table} | {n: json.loads(v) if (table, n) in JSON_COLUMNS else v for n, v in fields}
