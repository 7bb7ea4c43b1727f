"""Small repositories for autoloop to work on."""

import csv
import subprocess
from pathlib import Path

PROGRAM = """# Program: Toy Job
## Objective
Make it small.
## Metric
- **name**: size
- **direction**: {direction}
- **extract**: `{extract}`
## Target File
`value.sh`
## Run Command
```sh
{run}
```
## Read-Only Files
- judge.sh
## Constraints
- **Time budget per run**: {budget}
- **Max experiments**: {experiments}
{limits}
{more}
"""
DEFAULTS = {"direction": "lower_is_better", "extract": "cat", "run": "sh judge.sh", "budget": "20 seconds"}


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def committed(folder):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "start")
    return folder


def program_text(experiments=2, limits="", more="", **fields):
    return PROGRAM.format(**DEFAULTS | fields, experiments=experiments, limits=limits, more=more)


class Toy:
    """value.sh sets `value`, and judge.sh prints it, with Gaussian `noise`. Each run is logged."""

    def __init__(self, folder, start="value=100\n", noise=0, files=None, **fields):
        self.root, self.log = folder / "toy repo", folder / "runs.log"
        self.root.mkdir()
        self.program = self.root / "program.md"
        # The noise comes from the run's number, so that a test sees the same draws each time.
        gauss = f"srand(n * 7919); rand(); print v + {noise} * sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand())"
        report = f"awk -v v=\"$value\" -v n=$(wc -l <'{self.log}') 'BEGIN {{ {gauss} }}'" if noise else 'echo "$value"'
        judge = f". ./value.sh\necho \"$value\" >>'{self.log}'\n{report}\n"
        given = {"program.md": program_text(**fields), "value.sh": start, "judge.sh": judge} | (files or {})
        for name, text in given.items():
            (self.root / name).write_text(text)
        committed(self.root)

    @property
    def runs(self):
        return self.log.read_text().split()

    def on(self, branch):
        return git(self.root, "show", f"{branch}:value.sh")

    def arguments(self, *flags):
        return ["autoloop", "--program", str(self.program), "--executor", "scripted", *flags]


def rows(report):
    with Path(report["results"]).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def statuses(report):
    return [row["status"] for row in rows(report)][1:]
