"""Kills, crowds, full disks and damaged files, with real processes."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from memories import COMMAND, linkable, load, spoiled, state, topics, write_lines

from zouroboros.core.workspace import Workspace, lock
from zouroboros.memory import backups, database

# Runs a command, and kills it with SIGKILL just before its Nth write to the live database.
KILLER = """
import os, sqlite3, sys
from zouroboros.interfaces.cli import main

left, connect = int(sys.argv[1]), sqlite3.connect

def count(statement):
    global left
    if statement.split()[0] in ("BEGIN", "INSERT", "UPDATE", "DELETE", "COMMIT"):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), 9)

def watched(path, *arguments, **options):
    db = connect(path, *arguments, **options)
    if str(path).endswith(".zouroboros/memory.db"):
        db.set_trace_callback(count)
    return db

sqlite3.connect = watched
main(sys.argv[2:])
"""


def killed_at_each_write(workspace, tmp_path, *arguments, stride=1):
    """The state, and the statuses in the ledger, after a kill at each write; the last run is not killed."""
    for step in range(0, 500, stride):
        folder = tmp_path / f"kill-{step}"
        shutil.copytree(workspace.state, folder / ".zouroboros")
        environment = os.environ | {"ZOUROBOROS_WORKSPACE": str(folder)}
        run = subprocess.run(
            [sys.executable, "-c", KILLER, str(step), *arguments], env=environment, capture_output=True
        )
        assert run.returncode in (0, -signal.SIGKILL), run.stderr
        with closing(database.connect(Workspace.at(folder).database)) as db:
            database.verify(db)
            audited = db.execute("SELECT outcome FROM episodes WHERE kind IN ('trial', 'decision') ORDER BY at")
            yield folder, (state(db), db.execute("SELECT status FROM changes").fetchall(), audited.fetchall())
        if run.returncode == 0:
            return
    pytest.fail("The command never finished")


@pytest.mark.parametrize(("playbook", "stride"), [("B", 4), ("C", 1)])
def test_a_killed_cycle_leaves_the_old_state_or_the_new(z, workspace, tmp_path, monkeypatch, playbook, stride):
    load(z, tmp_path, *(topics(24) if playbook == "B" else [linkable(2)]))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    runs = list(killed_at_each_write(workspace, tmp_path, "cycle", stride=stride))
    old, new = runs[0][1], runs[-1][1]
    assert (old[1:], new[1:]) == (([], []), ([("kept",)], [("kept",)]))
    assert old[0] != new[0]
    assert all(found in (old, new) for _, found in runs)
    monkeypatch.setenv("ZOUROBOROS_WORKSPACE", str([folder for folder, found in runs if found == old][-1]))
    assert z("cycle")["results"][0]["outcome"] == "kept"


def test_a_killed_undo_leaves_the_old_state_or_the_new(z, workspace, tmp_path):
    load(z, tmp_path, linkable(2))
    id = z("cycle")["results"][0]["id"]
    found = [found for _, found in killed_at_each_write(workspace, tmp_path, "undo", id)]
    assert (len(found[0][0]["links"]), found[-1][0]["links"]) == (2, [])
    assert all(each in (found[0], found[-1]) for each in found)


def test_a_second_cycle_is_turned_away_while_one_runs(z, workspace):
    with lock(workspace.cycle_lock):
        assert "Another cycle" in z.error("cycle")
    z("cycle")


WRITER = """
import sys
from zouroboros.interfaces.cli import cli
for n in range(25):
    cli(["memory", "store", "--entity", sys.argv[1], "--value", f"note {n} on shared_file.py"], standalone_mode=False)
"""


def test_eight_writers_and_a_cycle_lose_nothing_even_on_first_use(z):
    jobs = [[sys.executable, "-c", WRITER, f"writer{n}"] for n in range(8)] + [[*COMMAND, "cycle"]]
    running = [subprocess.Popen(job, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for job in jobs]
    assert [(process.communicate()[1], process.returncode) for process in running] == [(b"", 0)] * 9
    assert z("memory", "stats")["facts"] == 200
    assert len(z("memory", "search", "shared_file.py", "--limit", "500")["results"]) == 200


def test_a_full_disk_is_explained_and_nothing_is_half_imported(z, tmp_path):
    load(z, tmp_path, linkable(2))
    big = write_lines(tmp_path / "big.jsonl", [{"text": f"fact {n} " + "filler " * 100} for n in range(3_000)])

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    run = subprocess.run([*COMMAND, "memory", "import", big], preexec_fn=small_disk, capture_output=True, text=True)
    assert (run.returncode, "disk full" in run.stderr, "Traceback" in run.stderr) == (1, True, False)
    assert z("memory", "stats")["facts"] == 4


@pytest.mark.parametrize("damaged_from", [0, 8_192])
def test_a_damaged_file_is_named_spares_the_backup_and_can_be_restored(z, workspace, tmp_path, damaged_from):
    load(z, tmp_path, linkable(50))
    z("cycle")
    (backup,) = backups.listed(workspace)
    sound, content = backup.read_bytes(), workspace.database.read_bytes()
    workspace.database.write_bytes(content[:damaged_from] + b"\xa5" * (len(content) - damaged_from))
    message = z.error("cycle")
    assert str(workspace.database) in message and "damaged" in message and "memory restore" in message
    assert not z("doctor", code=1)["ok"]
    assert backup.read_bytes() == sound
    z("memory", "restore")
    assert z("memory", "stats")["facts"] == 100
    assert z("doctor")["ok"]


def test_backups_rotate(z, workspace):
    z("cycle")
    for day in range(1, 6):
        shutil.copy(backups.listed(workspace)[0], workspace.backups / f"2020-01-0{day}.db")
    z("cycle")
    assert [path.stem for path in backups.listed(workspace)[1:]] == ["2020-01-05", "2020-01-04"]


def test_a_newer_format_is_refused_and_left_alone(z, workspace):
    z("memory", "stats")
    with closing(sqlite3.connect(workspace.database)) as db:
        db.execute("PRAGMA user_version = 999")
    before = workspace.database.read_bytes()
    assert "newer Zouroboros" in z.error("memory", "store", "--entity", "a", "--value", "b")
    assert workspace.database.read_bytes() == before


def test_state_is_private_whatever_the_umask(z, workspace, tmp_path):
    umask = os.umask(0)
    try:
        load(z, tmp_path, linkable(2))
        z("config", "set", "governor.max_files", "2")
        z("cycle")
    finally:
        os.umask(umask)
    assert [path for path in (workspace.state, *workspace.state.rglob("*")) if path.stat().st_mode & 0o077] == []
