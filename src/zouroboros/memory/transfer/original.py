"""Reads shared-facts.db, the database of the TypeScript original, as records of our export format."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from zouroboros.core.clock import parse_time
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.memory import facts, names, procedures
from zouroboros.memory.database import APPLICATION_ID, read_only

Record = dict[str, Any]
Reader = Callable[[str], Iterator[Record]]


def is_database(path: Path) -> bool:
    """Asks SQLite, because closing a descriptor of our own on a live database would drop this process's locks."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        with closing(read_only(path)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)
    return True


def records(path: Path) -> Iterator[Record]:
    try:
        with closing(read_only(path)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
                raise ZouroborosError(
                    f"{path} is a Zouroboros memory. Export it first: ZOUROBOROS_MEMORY_DB={path} zouroboros memory"
                    " export FILE."
                )
            db.row_factory = sqlite3.Row
            db.execute("BEGIN")
            tables = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")} | {"facts"}

            def read(table: str) -> Iterator[Record]:
                return map(dict, db.execute(f"SELECT * FROM {table} ORDER BY rowid") if table in tables else ())

            for part in (_facts_and_links, _episodes_and_procedures, _loops_and_executions):
                yield from part(read)
    except (sqlite3.DatabaseError, LookupError, TypeError, ValueError) as error:
        raise ZouroborosError(f"{path} is damaged, or is no shared-facts.db ({error}). Check the path.") from None


def _facts_and_links(read: Reader) -> Iterator[Record]:
    links, ends = list(read("fact_links")), {}
    linked = {link[end] for link in links for end in ("source_id", "target_id")}
    for row in read("facts"):
        value, text = row["value"] or "", row["text"] or ""
        text = (text if value in text else f"{value}\n{text}").strip() or row["entity"]
        if row["id"] in linked:
            ends[row["id"]] = names.named_by(text, row["entity"], row["key"])
        decays = row["decay_class"] in facts.DECAY and (row["expires_at"] or row["decay_class"] == "permanent")
        yield {name: row[name] for name in ("id", "entity", "key", "source", "created_at", "expires_at")} | {
            "text": text,
            "category": row["category"] if row["category"] in facts.CATEGORIES else "other",
            "decay": row["decay_class"] if decays else None,
        }
    for link in links:
        source, target = link["source_id"], link["target_id"]
        evidence = min(ends.get(source, set()) & ends.get(target, set()), default=None)
        yield {
            "record": "links",
            "source": source,
            "target": target,
            "relation": link["relation"],
            "evidence": evidence,
        }


def _episodes_and_procedures(read: Reader) -> Iterator[Record]:
    entities, followed, signatures = defaultdict(list), defaultdict(set), {}
    for row in read("episode_entities"):
        entities[row["episode_id"]].append(row["entity"])
    for row in read("procedure_episodes"):
        followed[row["episode_id"]].add(row["procedure_id"])
    for row in read("procedures"):
        signatures[row["id"]] = signature = procedures.signature_of(row["name"], None)
        steps = [
            ", ".join(f"{name}: {value}" for name, value in step.items()) if isinstance(step, dict) else str(step)
            for step in json.loads(row["steps"])
        ]
        kept = {"id": row["id"], "version": row["version"], "text": row["name"], "created_at": row["created_at"] or 0}
        yield {"record": "procedures", "kind": "manual", "signature": signature, "steps": steps} | kept
    for row in read("episodes"):
        id, at, tags = row["id"], row["happened_at"], entities[row["id"]]
        yield {
            "record": "episodes",
            "id": id,
            "origin": "loop" if any(tag.startswith("zouroboros.") for tag in tags) else "work",
            "kind": "imported",
            "summary": row["summary"],
            "outcome": row["outcome"],
            "at": at,
            "data": {"entities": tags, "duration_ms": row["duration_ms"], "metadata": row["metadata"]},
        }
        for procedure in (followed[id] | {row["procedure_id"]}) & signatures.keys():
            if outcome := {"success": "success", "resolved": "success", "failure": "failure"}.get(row["outcome"]):
                seen = {"signature": signatures[procedure], "session": id, "outcome": outcome, "at": at, "data": "{}"}
                yield {"record": "sightings"} | seen


def _loops_and_executions(read: Reader) -> Iterator[Record]:
    for row in read("open_loops"):
        yield {name: row[name] for name in ("id", "kind", "status", "priority", "entity", "resolved_at")} | {
            "record": "open_loops",
            "title": row["title"] if row["summary"] == row["title"] else f"{row['title']}: {row['summary']}",
            "created_at": row["created_at"] or 0,
        }
    for row in read("skill_executions"):
        yield {name: row[name] for name in ("skill", "outcome", "duration_ms")} | {
            "record": "skill_executions",
            "id": digest(row),
            "at": parse_time(row["created_at"]),
            "error": row["error_message"],
        }
