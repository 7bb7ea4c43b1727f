"""Autoloop's decisions beside "keep if better", and its overhead.

python benchmarks/autoloop.py [--candidates 2000] [--experiments 40]

Decisions: the real trial code judges simulated runs, each candidate against a newly measured baseline.
Overhead: the whole command, in a real repository, less the time that its proposer and its runs take alone.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from zouroboros.engine import duels, trial
from zouroboros.skills.autoloop.experiment import Champion, Experiment

NOISES = {
    "Gaussian": lambda dice: dice.gauss(0, 1),
    "skewed": lambda dice: 1 - dice.expovariate(1),
    "rare spikes": lambda dice: dice.gauss(0.2, 0.45) - 4.1 * (dice.random() < 0.05),
    "two values": lambda dice: 2.1 * (dice.random() < 0.35),
}
"""Each has a standard deviation of 1."""

PROGRAM = """## Objective
Lower it.
## Metric
- **extract**: `cat`
## Target File
value
## Run Command
cat value
## Constraints
- **Max experiments**: {}
"""


def decide(noise, gain, dice, paired=False):
    """Whether autoloop keeps the candidate, its runs, and whether one run against one run would keep it."""
    runs = []

    def gauge(text, seed, guard=False):
        runs.append(gain * (text == "new") + noise(dice))
        return runs[-1]

    scores = duels.baseline(gauge, "old")
    champion = Champion("old", scores, steady=len(set(scores)) == 1)
    del runs[:]
    experiment = Experiment(gauge, champion, "new", "", paired=paired)
    verdict = trial.screen(experiment) or trial.confirm(experiment)
    return verdict.outcome == "kept", len(runs), runs[0] > champion.scores[0]


def overhead(experiments):
    """Milliseconds an experiment, with every second candidate kept."""
    with tempfile.TemporaryDirectory() as name:
        repository, program = Path(name) / "repository", str(Path(sys.executable).with_name("zouroboros"))
        repository.mkdir()
        proposer = f"n=$(($(cat {name}/n) + 1)); echo $n >{name}/n; echo $((n % 2 ? -n : n)) >value"

        def run(*command):
            start = time.perf_counter()
            subprocess.run(command, cwd=repository, env=os.environ | {"HOME": name}, check=True, capture_output=True)
            return time.perf_counter() - start

        def timed(count):
            (repository / "program.md").write_text(PROGRAM.format(count))
            return run(program, "autoloop", "--executor", "script")

        (Path(name) / "n").write_text("0")
        (repository / "value").write_text("0\n")
        for number in range(500):
            (repository / f"file{number}").write_text(str(number))
        run("sh", "-c", "git init && git add . && git -c user.name=b -c user.email=b@example.org commit -m start")
        run(
            program,
            "config",
            "set",
            "executors.script",
            json.dumps({"backend": "command", "command": ["sh", "-c", proposer]}),
        )
        each = (timed(experiments + 2) - timed(2)) / experiments
        alone = fmean(run("sh", "-c", proposer) + 3 * run("sh", "-c", "cat value") for _ in range(experiments))
        return 1_000 * (each - alone)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--candidates", type=int, default=2_000)
    parser.add_argument("--experiments", type=int, default=40)
    options, dice = parser.parse_args(), random.Random(0)
    cases = [(name, noise, False) for name, noise in NOISES.items()]
    print(f"{'noise':<18}{'gain':>5}{'kept':>9}{'runs':>7}{'keep if better':>16}")
    for name, noise, paired in [*cases, ("Gaussian, --jobs", NOISES["Gaussian"], True), ("none", lambda _: 0.0, False)]:
        for gain in (0, 1, 2, 10):
            kept, runs, naive = map(
                fmean, zip(*(decide(noise, gain, dice, paired) for _ in range(options.candidates)), strict=True)
            )
            print(f"{name:<18}{gain:>5}{kept:>9.1%}{runs:>7.1f}{naive:>16.1%}", flush=True)
    print(f"overhead: {overhead(options.experiments):.0f} ms an experiment, in a repository of 500 files")


if __name__ == "__main__":
    main()
