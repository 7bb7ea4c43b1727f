"""How often the stagnation detector fires on real transcripts, and how long `unstuck --problem` takes.

Usage: python benchmarks/unstuck.py DATA    (DATA holds transcripts/)
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from zouroboros.engine.stagnation import detect
from zouroboros.skills.unstuck import traces

COMMAND = str(Path(sys.executable).with_name("zouroboros"))
PROBLEM = "The checkpoint hook fails after a rebase and I can't tell why the shadow branch is missing"
WINDOW = 200
"""Steps that are judged at each point."""


def alarms(folder: Path) -> None:
    files = sorted(folder.rglob("*.jsonl"))
    points = fired = at_end = anywhere = 0
    for path in files:
        steps, _ = traces.read(path)
        stalls = [(n, stall) for n in range(1, len(steps) + 1) if (stall := detect(steps[max(n - WINDOW, 0) : n]))]
        points, fired = points + len(steps), fired + len(stalls)
        at_end, anywhere = at_end + bool(detect(steps)), anywhere + bool(stalls)
        for n, stall in stalls:
            print(f"{path.name[:24]} step {n} of {len(steps)}: {stall.pattern}. {stall.reason}")
            print(f"    {steps[n - 1].action[:100]!r} gave {steps[n - 1].result[:100]!r}")
    print(f"Of {len(files)} transcripts, {at_end} are stuck at the end and {anywhere} at some point.")
    print(f"It fires at {fired} of {points} steps.")


def speed(folder: Path, runs: int) -> None:
    for label in ("empty memory", "ingested transcripts"):
        with tempfile.TemporaryDirectory() as home:
            environment = {"HOME": home, "PATH": os.defpath}

            def seconds(*command: str, home: str = home, environment: dict[str, str] = environment) -> float:
                start = time.perf_counter()
                subprocess.run(command, env=environment, cwd=home, check=True, capture_output=True)
                return time.perf_counter() - start

            seconds(COMMAND, *(("memory", "stats") if label == "empty memory" else ("ingest", str(folder))))
            pairs = [
                (seconds(sys.executable, "-c", "import sqlite3, json"), seconds(COMMAND, "unstuck", "-p", PROBLEM))
                for _ in range(runs)
            ]
        bare, ours = (statistics.median(column) for column in zip(*pairs, strict=True))
        print(f"{label}: {ours * 1000:.0f} ms, {ours / bare:.1f} times a bare start of {bare * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--only", choices=("alarms", "speed"))
    options = parser.parse_args()
    transcripts = options.data.resolve() / "transcripts"
    if options.only != "speed":
        alarms(transcripts)
    if options.only != "alarms":
        speed(transcripts, options.runs)
