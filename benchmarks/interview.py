"""Measures the scorer that needs no model: its verdicts, its ranking of reports, and its speed.

    python benchmarks/interview.py [FILE...]

Each FILE is JSON Lines of {"request": TEXT, "ready": BOOLEAN}, and is measured beside the cases of the tests.
"""

import argparse
import json
import os
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from zouroboros.skills.interview.ambiguity import MAX_REQUEST, score

CORPUS = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "test_interview_corpus.py"))
REQUEST = "Add Redis caching to /api/products with 5-min TTL, invalidate on product updates"
KEYWORDS = """
    add build create implement fix must should only without when passes returns displays test verify within api.py 200
    ms json endpoint limit error status cache Redis /api/users assert never at most exactly 5
"""
ROUNDS = 21


def verdicts(name: str, cases: list[tuple[str, bool]]) -> None:
    clear, unclear = ([score(text).clarity.ready for text, label in cases if label == on] for on in (True, False))
    print(f"{name}: ready are {sum(clear)} of {len(clear)} clear and {sum(unclear)} of {len(unclear)} unclear")
    if clear and unclear:
        ours = CORPUS["ranking"](cases, lambda text: score(text).clarity.ambiguity)
        print(f"  AUC {ours:.2f}; by shortness {CORPUS['ranking'](cases, lambda text: -len(text)):.2f}")


def seconds(command: list[str], workspace: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"ZOUROBOROS_WORKSPACE": str(workspace)})
    return time.perf_counter() - started


def speed(folder: Path) -> None:
    ours = [str(Path(sys.executable).with_name("zouroboros")), "interview", "score", "--request", REQUEST]
    bare = [sys.executable, "-c", "import sqlite3, json"]
    rounds = [[seconds(command, folder / str(n)) for command in (bare, ours, ours)] for n in range(ROUNDS)]
    base, first, later = map(statistics.median, zip(*rounds, strict=True))
    print(f"process: {later * 1e3:.0f} ms, {later / base:.1f} times a bare start; first use {first / base:.1f} times")
    text = "\n".join(f"{text} {n}" for n in range(9) for text, _ in CORPUS["labelled"](CORPUS["REQUESTS"]))
    for size in (MAX_REQUEST // 10, MAX_REQUEST):
        started = time.perf_counter()
        score(text[:size])
        print(f"{size:,} characters: {time.perf_counter() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    for file in parser.parse_args().files:
        records = map(json.loads, file.read_text().splitlines())
        verdicts(file.name, [(record["request"], record["ready"]) for record in records])
    requests, dice = CORPUS["labelled"](CORPUS["REQUESTS"]), random.Random(0)
    verdicts("requests", requests)
    verdicts("reports", CORPUS["labelled"](CORPUS["REPORTS"]))
    clear = [text.split() for text, label in requests if label]
    verdicts("clear requests, words shuffled", [(" ".join(dice.sample(words, len(words))), False) for words in clear])
    rows = (" ".join(dice.sample(KEYWORDS.split(), dice.randint(6, 16))) for _ in range(2_000))
    verdicts("random rows of keywords", [(row, False) for row in rows])
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder))


if __name__ == "__main__":
    main()
