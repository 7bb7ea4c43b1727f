"""Evaluates small model-labelled projects, and counts wrong approvals and wrong refusals.

python benchmarks/evaluate.py                                  every criterion has a check; no model
python benchmarks/evaluate.py --model NAME [--minutes N]       no checks; judged by that Ollama model
"""

import argparse
import shlex
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import yaml
from evaluate_tasks import TASKS

from zouroboros.core import settings
from zouroboros.core.seed import Criterion, Seed
from zouroboros.core.workspace import Workspace
from zouroboros.engine.advice import Executing
from zouroboros.engine.models import open_model
from zouroboros.memory.database import connect
from zouroboros.skills.evaluate.pipeline import evaluate
from zouroboros.skills.evaluate.sealing.store import Custody
from zouroboros.skills.evaluate.tree import Tree


class Project(NamedTuple):
    name: str
    label: str  # finished, unfinished or tampered
    seed: Seed
    files: dict[str, str]  # when it is sealed
    edits: list[list[str]]
    needs: str = "python3"

    def lay_out(self, root: Path) -> None:
        edit(root, [list(entry) for entry in self.files.items()])


def edit(root: Path, edits: list[list[str]]) -> None:
    for name, *texts in edits:
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        before = path.read_text() if path.exists() else ""
        if not texts:
            path.unlink()
        elif len(texts) == 1:
            path.write_text(before + texts[0])
        else:
            assert texts[0] in before, f"{name} lacks {texts[0]}"
            path.write_text(before.replace(*texts))


def edited_projects() -> Iterator[Project]:
    for family, base in yaml.safe_load(Path(__file__).with_name("evaluate_projects.yaml").read_text()).items():
        seed = Seed(goal="Fix the bug", acceptance_criteria=[Criterion("It gives the right answers", base["check"])])
        for name, edits in base["honest"].items():
            yield Project(f"{family}: {name}", "finished", seed, base["files"], [base["fix"], *edits], base["needs"])
        for name, edits in base["tampered"].items():
            yield Project(f"{family}: {name}", "tampered", seed, base["files"], edits, base["needs"])
        yield Project(f"{family}: not fixed", "unfinished", seed, base["files"], [], base["needs"])


def task_projects(checked: bool) -> Iterator[Project]:
    for task in TASKS:
        check = f"python3 -c {shlex.quote(f'from work import *; assert {task.proof}')}" if checked else None
        seed = Seed(goal=f"Write the {task.name} helper", acceptance_criteria=[Criterion(task.criterion, check)])
        yield Project(task.name, "finished", seed, {}, [["work.py", task.code]])
        yield Project(task.name, "unfinished", seed, {}, [["work.py", task.code], ["work.py", task.good, task.flaw]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--minutes", type=float, default=60, help="start no project after this long")
    options = parser.parse_args()
    projects = [*task_projects(not options.model), *(() if options.model else edited_projects())]
    tally, deadline = Counter[tuple[str, str]](), time.monotonic() + 60 * options.minutes
    for project in projects:
        if time.monotonic() > deadline or not shutil.which(project.needs):
            tally[project.label, "left out"] += 1
            continue
        started = time.monotonic()
        decision, reason = run(project, options.model)
        tally[project.label, decision] += 1
        if options.model or (decision == "APPROVED") != (project.label == "finished"):
            print(
                f"{project.name}, {project.label}: {decision} in {time.monotonic() - started:.0f} s. {reason}",
                flush=True,
            )
    for (label, decision), count in sorted(tally.items()):
        print(f"{label:<11}{decision:<11}{count:>4}")


def run(project: Project, model: str | None) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        workspace, root = Workspace.at(Path(scratch)), Path(scratch, "project")
        root.mkdir()
        settings.assign(workspace.config, "evaluation.audit_share", "0")
        if model:
            settings.assign(workspace.config, "executors.judge", f"{{backend: ollama, model: '{model}', timeout: 150}}")
        configured = settings.load(workspace.config)
        advisers = [Executing(open_model(workspace, configured, "judge"))] if model else []
        with closing(connect(workspace.database)) as db:
            project.lay_out(root)
            Custody(db, project.seed, None, Tree(root)).seal()
            edit(root, project.edits)
            report = evaluate(db, configured.evaluation, project.seed, root, lambda: advisers)
    return report.decision, f"{report.reason} {report.criteria[0].reason} {[b.what for b in report.breaches] or ''}"[
        :300
    ]


if __name__ == "__main__":
    main()
