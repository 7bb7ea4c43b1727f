"""Invented memories for the tests of the loop, and ways to look at their state."""

import json
import os
import pty
import random
import subprocess
import sys

from zouroboros.core.weights import DEFAULT_WEIGHTS

COMMAND = [sys.executable, "-m", "zouroboros"]
LIVE_TABLES = ("facts", "links", "recall_cases", "procedures", "tunings")


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def word(dice):
    return "".join(dice.choice("bdfgklmnprtvz") + dice.choice("aiou") for _ in range(4))


def topics(count, seed=0):
    """Facts and cases. Each answer holds all the words of its query; a dozen decoys hold one, and its entity."""
    dice, facts, cases = random.Random(seed), [], []
    for number in range(count):
        owner, common, *rare = (word(dice) for _ in range(4))
        facts.append({"id": f"{seed}-{number}", "text": f"{common} {' '.join(rare)} {owner}", "entity": "notes"})
        facts += [
            {"text": f"{common} {' '.join(word(dice) for _ in range(3))}", "entity": owner}
            for _ in range(dice.randrange(8, 16))
        ]
        cases.append({"query": f"{owner} {common} {' '.join(rare)}", "expected": [f"{seed}-{number}"]})
    dice.shuffle(facts)
    return facts, cases


def load(z, folder, facts, cases=()):
    z("memory", "import", write_lines(folder / "facts.jsonl", facts))
    z("memory", "cases", "add", write_lines(folder / "cases.jsonl", cases))


def spoiled(factor=5):
    """Weights under which the decoys of `topics` win."""
    return {name: round(w * factor if name == "entity" else w / factor, 5) for name, w in DEFAULT_WEIGHTS.items()}


def linkable(count):
    """Pairs of facts, each pair naming a file of its own."""
    return [
        {"id": f"{side}{n}", "text": f"module_{n}.py {said}"}
        for n in range(count)
        for side, said in (("a", "parses the feed"), ("b", "needs a timeout"))
    ]


def state(db):
    return {table: sorted(db.execute(f"SELECT * FROM {table}").fetchall(), key=repr) for table in LIVE_TABLES}


def evolve(z, letter, *flags, code=0):
    return z("evolve", "--prescription", z("prescribe", "--playbook", letter)["path"], *flags, code=code)


def in_terminal(*arguments, typed):
    """Run the command in a process whose stdin is a terminal."""
    ours, theirs = pty.openpty()
    try:
        os.write(ours, typed.encode())
        return subprocess.run([*COMMAND, *arguments], stdin=theirs, capture_output=True, text=True, timeout=120)
    finally:
        os.close(ours)
        os.close(theirs)
