"""Files that grow, move, break or are no transcripts, and runs that are killed."""

import random
import signal
import subprocess
import sys
from codecs import BOM_UTF8
from contextlib import closing
from functools import partial

import pytest
from histories import Claude, Codex

from zouroboros.adapters.transcripts import reader
from zouroboros.core.errors import ZouroborosError
from zouroboros.memory.database import connect
from zouroboros.memory.ingest import Report, ingest, reading, run, usual_places

HOSTS = [Claude, *(partial(Codex, shape=shape) for shape in ("legacy", "paginated", "bare"))]
CONTENTS = (
    "SELECT id, text, entity, source, project, created_at, superseded_at FROM facts ORDER BY seq",
    "SELECT * FROM tool_calls ORDER BY seq",
    *(f"SELECT * FROM {table} ORDER BY id" for table in ("episodes", "skill_executions", "recall_cases", "procedures")),
    "SELECT * FROM sightings",
)


def contents(db):
    return [db.execute(query).fetchall() for query in CONTENTS]


def clean_read(tmp_path, path):
    with closing(connect(tmp_path / "clean.db")) as db:
        return ingest(db, [path]), contents(db)


def random_session(rng, id="s1"):
    session = rng.choice(HOSTS)(id).prompt("Prices are in cents")
    steps = [
        lambda n: session.prompt(f"Table {n} 需要 another index"),
        lambda n: session.reply(f"The ledger query {n} was slow."),
        lambda n: session.shell("pytest | tail", rng.choice(["1 failed", "1 passed"])),
        lambda n: session.shell(f"make step{n}", "no rule", rng.choice([0, 2])),
        lambda n: session.edit("a.py", rng.choice([None, "no such line"])),
        lambda n: session.commit(f"Index ledger table {n}"),
        lambda n: session.declined("git push"),
        lambda n: session.raw("not a record", {"type": "unheard-of"}),
    ]
    if isinstance(session, Claude):
        steps += [
            lambda n: session.skill("ship"),
            lambda n: session.slash("review-it"),
            lambda n: session.prompt("[Request interrupted by user]"),
            lambda n: session.raw({"type": "ai-title", "aiTitle": f"Ledger indexes {n}"}),
        ]
    for n in range(25):
        rng.choice(steps)(n)
    return session


@pytest.mark.parametrize("seed", range(60))
def test_any_history_of_a_file_gives_the_memory_of_one_clean_read(db, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    session = random_session(rng)
    clean, expected = clean_read(tmp_path, session.write(tmp_path / "clean"))
    monkeypatch.setattr(reader, "PAUSE_LINES", rng.randint(1, 30))
    monkeypatch.setattr(reading, "MOST_ROWS", rng.randint(1, 30))

    whole = rng.choice([b"", BOM_UTF8]) + session.bytes().replace(b"\n", rng.choice([b"\n", b"\r\n"]))
    line_ends = [n for n, byte in enumerate(whole) if byte == ord("\n")]
    sizes = sorted([*rng.sample(range(len(whole)), 4), *rng.sample(line_ends, 4), len(whole.rstrip())])
    sizes.insert(rng.randrange(len(sizes)), rng.randrange(len(whole)))  # a truncation, or a leap ahead
    sizes.append(rng.choice([len(whole), rng.randrange(len(whole))]))
    path, reports = tmp_path / "0.jsonl", []
    for n, size in enumerate(sizes):
        if rng.random() < 0.2:  # copied or moved
            path = tmp_path / f"{n}.jsonl"
        path.write_bytes(whole[:size])
        reports.append(ingest(db, [path]))

    assert contents(db) == expected
    for count in ("sessions", "tool_calls", "failures", "skipped_lines", "cases"):
        assert sum(getattr(report, count) for report in reports) == getattr(clean, count)
    assert ingest(db, [path]) == Report(files=1)


def test_a_file_that_grew_is_read_from_where_it_ended(db, tmp_path, monkeypatch):
    session = Claude("s1").prompt("Prices are in cents")
    ingest(db, [session.write(tmp_path)])
    read, original = [], reader.claude.Claude.read
    monkeypatch.setattr(reader.claude.Claude, "read", lambda *args: (read.append(args[2]), original(*args)))
    assert ingest(db, [session.shell("ls").write(tmp_path)]).tool_calls == 1
    assert read == [1, 2]


def test_a_file_that_was_replaced_by_a_longer_one_is_read_from_the_top(db, tmp_path):
    ingest(db, [Claude("s1").prompt("Prices are in cents").write(tmp_path, "latest.jsonl")])
    report = ingest(db, [Codex("s2").prompt("Rates are in percent").shell("ls").write(tmp_path, "latest.jsonl")])
    assert report == Report(sessions=1, tool_calls=1, facts=1, files=1)


KILLED_RUN = """
import os, signal, sys
from pathlib import Path
from zouroboros.memory.database import connect
from zouroboros.memory.ingest import ingest, reading

reading.MOST_ROWS, commits = 1, []
def kill_at_commit(statement):
    if statement == "COMMIT":
        commits.append(statement)
        if len(commits) == int(sys.argv[3]):
            os.kill(os.getpid(), signal.SIGKILL)
db = connect(Path(sys.argv[1]))
db.set_trace_callback(kill_at_commit)
ingest(db, [Path(sys.argv[2])])
"""


def test_a_kill_before_any_commit_loses_and_doubles_nothing(tmp_path):
    logs = tmp_path / "logs"
    for day in (1, 2):
        session = (
            Claude(f"s{day}", start=f"2026-02-0{day}T09:00:00Z").prompt(f"Raise the limit to {day}00").skill("tune")
        )
        session.read("config.yml", error="File does not exist.").read("config.yaml").commit("Raise the rate limit")
        session.write(logs)
    _, expected = clean_read(tmp_path, logs)
    assert all(expected)
    for commit in range(1, 50):
        path = tmp_path / f"{commit}.db"
        with closing(connect(path)) as db:
            code = subprocess.run([sys.executable, "-c", KILLED_RUN, path, logs, str(commit)]).returncode
            ingest(db, [logs])
            assert contents(db) == expected
        if code != -signal.SIGKILL:
            break
    assert code == 0
    assert commit > 4


def test_bad_lines_are_counted_and_bad_files_named(db, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "LONGEST_LINE", 5_000)
    logs = tmp_path / "logs"
    path = Claude("s1").prompt("word " * 5_000).write(logs)
    broken = [b'{"type":"user", cut\n', b"\xff\xfe\x00\n", b"[1]\n", b'{"a":' + b"[" * 4_000 + b"\n"]
    path.write_bytes(b"".join([*broken, b"\n", path.read_bytes(), Claude("s1").shell("ls").bytes()]))
    (logs / "prices.jsonl").write_text('{"price": 3}\n')
    (logs / "empty.jsonl").touch()
    (logs / "latin.md").write_bytes("Café au lait".encode("latin-1"))
    steps = []
    report = ingest(db, [logs], lambda *step: steps.append(step))
    assert (report.files, report.skipped_lines, report.tool_calls) == (4, 5, 1)
    assert sorted(problem.split()[0] for problem in report.problems) == [f"{logs}/latin.md", f"{logs}/prices.jsonl"]
    total = sum(file.stat().st_size for file in logs.iterdir())
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == ((0, total), (total, total))


def test_a_missing_path_is_an_error(db, tmp_path):
    with pytest.raises(ZouroborosError, match="gone"):
        ingest(db, [tmp_path / "gone"])


def test_the_usual_places(home, monkeypatch):
    assert usual_places() == []
    for folder in (".claude/projects", ".codex/sessions", "work/projects", "work/archived_sessions"):
        (home / folder).mkdir(parents=True)
    assert usual_places() == [home / ".claude/projects", home / ".codex/sessions"]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    monkeypatch.setenv("CODEX_HOME", str(home / "work"))
    assert usual_places() == [home / "work/projects", home / "work/archived_sessions"]


def test_a_second_process_reads_the_same(db, tmp_path, monkeypatch):
    logs = tmp_path / "logs"
    for seed in range(5):
        random_session(random.Random(seed)).write(logs, f"{seed}.jsonl")
    (logs / "other.jsonl").write_text('{"level": "info"}\n')
    clean, expected = clean_read(tmp_path, logs)
    monkeypatch.setattr(run, "WORTH_A_PROCESS", 0)
    monkeypatch.setattr(run, "has_spare_core", lambda: True)
    told = []
    assert ingest(db, [logs], lambda done, total: told.append(done / total)) == clean
    assert contents(db) == expected
    assert told == sorted(told)
    assert told[-1] == 1
