"""Import, export and forgetting."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from histories import Claude
from memories import evolve, linkable, load, spoiled, topics, write_lines

from zouroboros.memory.transfer.writing import TABLES
from zouroboros.workflows.demo import write_history

ORIGINAL = """
PRAGMA journal_mode = WAL;
CREATE TABLE facts (id, entity, key, value, text, category, decay_class, source, created_at, expires_at);
CREATE TABLE fact_links (source_id, target_id, relation);
CREATE TABLE episodes (id, summary, outcome, happened_at, duration_ms, procedure_id, metadata);
CREATE TABLE episode_entities (episode_id, entity);
CREATE TABLE procedures (id, name, version, steps, created_at);
CREATE TABLE open_loops (id, title, summary, kind, status, priority, entity, created_at, resolved_at);
CREATE TABLE skill_executions (id, skill, outcome, duration_ms, error_message, created_at);
INSERT INTO facts VALUES
    ('f1', 'service.mail', 'queue', 'Uses [[store.redis]]', NULL, 'decision', 'permanent', 'cli', 1700000000000, NULL),
    ('f2', 'store.redis', 'stub', '', NULL, 'novel', 'stable', 'cli', 1700000000000, NULL),
    ('f3', 'store.redis', 'port', '6379', 'redis port: 6379', 'fact', 'active', 'cli', 1700000000000, 1700000900);
INSERT INTO fact_links VALUES ('f1', 'f3', 'depends_on'), ('f1', 'gone', 'related');
INSERT INTO procedures VALUES ('p1', 'release', 1, '[{"executor": "codex"}]', 1700000000);
INSERT INTO episodes VALUES
    ('e1', 'Released', 'success', 1700000100, 5, 'p1', NULL), ('e2', 'Scored', 'success', 1700000100, 5, NULL, NULL);
INSERT INTO episode_entities VALUES ('e2', 'zouroboros.introspection');
INSERT INTO open_loops VALUES ('l1', 'Fix mail', 'Fix mail', 'bug', 'open', 0.9, NULL, 1700000000, NULL);
INSERT INTO skill_executions VALUES (1, 'deploy', 'failure', 30, 'timed out', '2023-11-14 22:13:20');
"""


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "theirs" / "shared-facts.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(ORIGINAL)
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_originals_database_is_read_whole_and_never_written(z, original):
    before = contents(original.parent)
    assert [z("memory", "import", original)["added"] for _ in range(2)] == [3, 0]
    stats = z("memory", "stats")
    expected = {
        "live_facts": 2,
        "episodes": 2,
        "work_episodes": 1,
        "procedures": 1,
        "open_loops": 1,
        "skill_executions": 1,
    }
    assert {name: stats[name] for name in expected} == expected
    shown = z("memory", "show", "f1")
    assert shown["created_at"] == "2023-11-14T22:13:20Z"
    assert {"depends_on", "wikilink"} == {link["relation"] for link in shown["links"]}
    assert z("memory", "procedures", "list")["procedures"][0]["confirmed_at"] == "2023-11-14T22:15:00Z"
    assert contents(original.parent) == before


def test_the_originals_database_is_refused_as_the_memory(z, original, monkeypatch):
    before = contents(original.parent)
    monkeypatch.setenv("ZOUROBOROS_MEMORY_DB", str(original))
    assert f"memory import {original}" in z.error("cycle")
    assert contents(original.parent) == before


def test_export_then_import_loses_nothing(z, original, tmp_path, monkeypatch):
    z("ingest", write_history(tmp_path / "history"))
    z("memory", "import", original)
    for value in ("Uses [[store.redis]]", "Uses files", "Uses a table"):
        id = z("memory", "store", "--entity", "queue", "--key", "kind", "--value", value, "--decay", "stable")["id"]
    z("memory", "feedback", id, "--query", "queue", "--used")
    z("memory", "store", "--entity", "store.redis", "--value", "Runs in a container")
    z("memory", "forget", "f1")
    outcome = {"task_id": "t", "task": "Fix the typo", "executor": "small", "success": True, "cost": 0.1}
    z("route", "import", write_lines(tmp_path / "outcomes.jsonl", [outcome]))
    z("cycle")

    def picture(name):
        z("memory", "export", tmp_path / name)
        card = z("introspect")
        return sorted((tmp_path / name).read_text().splitlines()), z("memory", "stats"), z("lessons"), card["metrics"]

    first = picture("first.jsonl")
    monkeypatch.setenv("ZOUROBOROS_WORKSPACE", str(tmp_path / "elsewhere"))
    assert z("memory", "import", tmp_path / "first.jsonl")["added"] == first[1]["facts"]
    assert z("memory", "import", tmp_path / "first.jsonl") == {
        "added": 0,
        "declined": 0,
        "records": {},
        "ignored_keys": [],
    }
    assert picture("second.jsonl") == first


def test_every_table_is_exported_or_is_known_to_stay_behind(db):
    rebuilt = {"facts", "wikilinks", "vectors", "fact_places", "passages", "search_totals"}
    local = {"changes", "ingested_files", "broken_lines", "model_calls", "runs", "run_steps"}
    local |= {"seals", "evaluations", "audit_salt"}
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    assert {name for name in tables if not name.startswith(("_", "sqlite_", "facts_fts"))} == {
        *TABLES,
        *rebuilt,
        *local,
    }


def test_export_does_not_overwrite_a_database(z, workspace):
    assert "is a database" in z.error("memory", "export", workspace.database)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut off', "not valid JSON"),
        (b'{"entity": "x"}', "missing required field `text`"),
        (b'{"text": ["x"]}', "Expected `str`"),
        (b'{"text": " "}', "0 characters"),
        (b'["x"]', "not a JSON object"),
        (b'{"text": "x", "created_at": "01/02/2026"}', "not a date"),
        (b'{"text": "x", "decay": "stabel"}', "Did you mean stable"),
        (b'{"text": "other", "id": "a0"}', "already belongs to another text"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"record": "changes"}', "no kind of record"),
        (b'{"record": "episodes", "at": "noon"}', "cannot hold this at"),
        (b'{"text": "' + b"x" * 100_001 + b'"}', "100,000"),
        (b'{"text": ' + b"[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_half_imported(z, tmp_path, line, cause):
    path = write_lines(tmp_path / "facts.jsonl", linkable(1_100))
    path.write_bytes(path.read_bytes() + line + b"\n")
    message = z.error("memory", "import", path)
    assert f"{path}, line 2201" in message and cause in message
    assert z("memory", "stats")["facts"] == 0


def test_a_file_as_windows_saves_it_reads_the_same(z, tmp_path):
    path = tmp_path / "facts.jsonl"
    path.write_bytes(
        '\ufeff{"ID": "a", "Text": "café", "Decay": "Permanent", "mood": 1}\r\n\r\n  \r\n{"text": "b"}'.encode()
    )
    assert z("memory", "import", path) == {"added": 2, "declined": 0, "records": {}, "ignored_keys": ["mood"]}
    assert z("memory", "show", "a")["text"] == "café"


@pytest.mark.parametrize(
    "case", [{"query": "q"}, {"query": "q", "expected": []}, {"query": "q", "expected": ["a"], "need": 2}]
)
def test_a_bad_case_is_named_and_none_is_added(z, tmp_path, case):
    path = write_lines(tmp_path / "cases.jsonl", [{"query": "fine", "expected": ["a"]}, case])
    assert f"{path}, line 2" in z.error("memory", "cases", "add", path)
    assert z("memory", "stats")["cases"] == 0


def test_forgetting_leaves_no_trace_and_ingest_does_not_bring_it_back(z, db, workspace, tmp_path, monkeypatch):
    said = "The zanzibarquokka contract in vendors.py ends early next spring"

    def talk(id):
        session = Claude(id).prompt(said).shell("pytest").reply("The end date in vendors.py is now March.")
        session.prompt("commit it")
        return session.commit("Shorten the supplier agreement").write(tmp_path / "t")

    z("ingest", talk("first"))
    load(z, tmp_path, linkable(300))
    (id,) = [r["id"] for r in z("memory", "search", "zanzibarquokka")["results"] if r["text"] == said]
    z("memory", "feedback", id, "--query", "contract", "--used")
    z("cycle")
    z("cycle")
    assert z("memory", "show", id)["links"]

    def traces():
        return [path for path, content in contents(workspace.state).items() if b"zibarquokka" in content]

    assert len(traces()) >= 2
    z("memory", "forget", id)
    assert traces() == []
    assert id not in json.dumps(z("memory", "cases", "list"))
    shutil.copy(talk("second"), tmp_path / "t" / "copy.jsonl")
    z("ingest", tmp_path / "t")
    load(z, tmp_path, [{"text": said, "created_at": time.time()}])
    assert traces() == []
    z("memory", "store", "--entity", "vendor", "--value", said)
    assert len(z("memory", "search", "zanzibarquokka")["results"]) == 1


def test_importing_an_undated_file_again_does_not_bring_an_old_value_back(z, tmp_path):
    values = [{"entity": "app", "key": "db", "text": text} for text in ("sqlite", "mariadb", "sqlite")]
    path = write_lines(tmp_path / "facts.jsonl", values)
    assert z("memory", "import", path)["added"] == 3
    z("memory", "store", "--entity", "app", "--key", "db", "--value", "postgres")
    assert z("memory", "import", path)["added"] == 0
    assert [result["text"] for result in z("memory", "search", "app db")["results"]] == ["postgres"]


def test_learned_weights_travel_with_an_export(z, tmp_path, monkeypatch):
    load(z, tmp_path, *topics(24))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    z("cycle")
    weights = z("config", "get", "recall.weights")
    z("memory", "export", tmp_path / "all.jsonl")
    monkeypatch.setenv("ZOUROBOROS_WORKSPACE", str(tmp_path / "elsewhere"))
    z("memory", "import", tmp_path / "all.jsonl")
    assert z("config", "get", "recall.weights") == weights != spoiled()


def test_forgetting_reaches_reports_and_replaced_files_and_names_a_damaged_backup(z, workspace):
    said = "The quuxington ledger refuses foreign accounts"
    id = z("memory", "store", "--entity", "ledger", "--value", said)["id"]
    z("track", "record", "--skill", "pay", "--outcome", "failure", "--error", said)
    assert said in json.dumps(evolve(z, "K"))
    z("cycle")
    z("memory", "restore")
    (damaged := workspace.backups / "2020-01-01.db").write_bytes(b"garbage" * 1_000)
    assert z("memory", "forget", id)["unerased"] == [str(damaged)]
    assert [path for path, content in contents(workspace.state).items() if b"uxington" in content] == []


def test_forgetting_a_short_value_holds_for_its_own_subject_and_wikilinks_move_on(z, tmp_path):
    ports = [{"id": name, "entity": name, "key": "port", "text": "8080"} for name in "ab"]
    load(z, tmp_path, [{"entity": "a", "text": "Serves the shop"}, ports[0], {"id": "c", "text": "Calls [[a]]"}])
    z("memory", "forget", "a")
    imported = z("memory", "import", write_lines(tmp_path / "ports.jsonl", ports))
    assert (imported["added"], imported["declined"]) == (1, 1)
    assert [link["text"] for link in z("memory", "show", "c")["links"]] == ["Serves the shop"]
