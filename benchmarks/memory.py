"""Times the memory's commands as whole processes, against a bare Python start, and runs eight writers beside a cycle.

python benchmarks/memory.py [--facts 100000] [--cases 200]

The facts are those of search.py. One in two also names a file, and the cycle's links are all in place.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from search import invented

from zouroboros.core.workspace import Workspace
from zouroboros.memory import database, graph

PROGRAM = str(Path(sys.executable).with_name("zouroboros"))
WRITES = 20


def run(*command):
    """Seconds, and peak memory in MB."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def write_files(folder, count, cases):
    dice = random.Random(0)
    with (folder / "facts.jsonl").open("w") as facts, (folder / "cases.jsonl").open("w") as asked:
        for n, fact in enumerate(islice(invented(True, 1, dice), count)):
            text = fact.text + f" See part_{dice.randrange(count // 10)}.py" * (n % 2)
            print(json.dumps(fact._replace(text=text)._asdict()), file=facts)
            if n % (count // cases) == 0:
                print(json.dumps({"query": " ".join(fact.text.split()[:6]), "expected": [fact.id]}), file=asked)


def crowd(workspace):
    loop = f'for n in $(seq {WRITES}); do "$0" memory store --entity "$1" --value "note $n" || exit 1; done'
    jobs = [[PROGRAM, "cycle"], *(["sh", "-c", loop, PROGRAM, f"writer{n}"] for n in range(8))]
    failed = sum(bool(p.wait()) for p in [subprocess.Popen(job, stdout=subprocess.DEVNULL) for job in jobs])
    with closing(database.connect(workspace.database)) as db:
        (stored,) = db.execute("SELECT count(*) FROM facts WHERE entity LIKE 'writer%'").fetchone()
    print(f"eight writers beside a cycle: {stored} of {8 * WRITES} facts stored, {failed} processes failed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--facts", type=int, default=100_000)
    parser.add_argument("--cases", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.chdir(folder)
        os.environ["HOME"] = os.environ["ZOUROBOROS_WORKSPACE"] = name
        write_files(folder, options.facts, options.cases)

        def report(label, *arguments, times=1):
            floor = min(run(sys.executable, "-c", "import sqlite3, json")[0] for _ in range(5))
            seconds, memory = min(run(PROGRAM, *arguments) for _ in range(times))
            print(f"{label:<28}{seconds:8.2f} s {seconds / floor:8.1f} x the floor {memory:6.0f} MB", flush=True)

        run(PROGRAM, "config", "set", "embeddings.model", "''")
        report("import", "memory", "import", "facts.jsonl")
        workspace = Workspace.at(folder)
        report("cycle, linking", "cycle")
        run(sys.executable, __file__, "link")
        print(f"database file {workspace.database.stat().st_size / 1e6:.0f} MB")
        report("store", "memory", "store", "--entity", "e", "--value", "a note", times=5)
        report("search", "memory", "search", "what is in part_7.py", times=5)
        report("context", "memory", "context", times=3)
        report("introspect, without cases", "introspect", times=3)
        run(PROGRAM, "memory", "cases", "add", "cases.jsonl")
        report(f"introspect, {options.cases} cases", "introspect")
        report(f"cycle, {options.cases} cases", "cycle")
        report("export", "memory", "export", "export.jsonl")
        report("forget", "memory", "forget", f"{7:012x}")
        crowd(workspace)


def link():
    """In a process of its own, since a child's peak memory starts at its parent's."""
    with closing(database.connect(Workspace.from_environment().database)) as db, database.transaction(db):
        links = graph.Mentions(db, time.time()).links_for_orphans(graph.linked(db, time.time()))
        db.executemany("INSERT OR IGNORE INTO links VALUES (?,?,?,?)", links)


if __name__ == "__main__":
    link() if sys.argv[1:] == ["link"] else main()
