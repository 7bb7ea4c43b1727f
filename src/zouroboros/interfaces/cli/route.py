"""route: which executors to try for a task, and trying them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import Struct

from zouroboros.core import documents, settings
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer, answers, one_line, plural, say, say_json
from zouroboros.interfaces.cli.session import FILE, open_memory, project_in_view, words
from zouroboros.memory import outcomes
from zouroboros.memory.database import Database

if TYPE_CHECKING:
    from zouroboros.engine.routing.router import Plan, Router


class _Task(Struct):
    task: str


@click.group()
def route() -> None:
    """Send each task to the cheapest executors that can do it."""


@route.command("import")
@click.argument("file", type=FILE)
@answers
def import_(file: Path) -> Answer:
    """Add outcomes: JSON Lines of task_id, task, executor, success and cost. All are added, or none."""
    given, db = outcomes.read(file), open_memory()
    added, total = outcomes.add(db, given), outcomes.count(db)
    return Answer({"added": added, "outcomes": total}, f"Added {plural(added, 'outcome')}; there are {total:,}.")


@route.command()
@click.argument("task", nargs=-1)
@click.option("--batch", type=FILE, help='JSON Lines of {"task": ...}; prints one JSON line for each.')
@answers
def plan(task: tuple[str, ...], batch: Path | None) -> Answer | None:
    """Show the executors for TASK, in the order to try them. Nothing is run or recorded."""
    text = " ".join(task).strip()
    if bool(text) == bool(batch):
        raise click.UsageError("Give a TASK or --batch FILE.")
    tasks = [line.task for line in documents.load_lines(batch, _Task)] if batch else [text]
    router = _router(open_memory(), settings.load(Workspace.from_environment().config))
    for planned in map(router.plan, tasks):
        if not batch:
            return Answer(_facts(planned), _describe(planned))
        say_json(_facts(planned))
    return None


@route.command()
@click.argument("task", callback=words)
@click.option("--check", metavar="COMMAND", help="A shell command that reads the answer and exits 0 if it is right.")
@click.option("--check-timeout", type=click.IntRange(1, 86_400), default=300, show_default=True, metavar="SECONDS")
@answers
def run(task: str, check: str | None, check_timeout: int) -> Answer:
    """Put TASK to the planned executors until an answer passes the check. With no check, only the first is asked."""
    from zouroboros.engine.models import open_model
    from zouroboros.engine.routing import questions, running

    if check is not None and not check.strip():
        raise click.BadParameter("it is blank, and would pass any answer.", param_hint="--check")
    workspace = Workspace.from_environment()
    configured, db = settings.load(workspace.config), open_memory()
    planned = _router(db, configured, to_run=True).plan(task)

    def attempt(name: str) -> running.Attempt:
        say(f"Asking {name}", err=True)
        return questions.ask(open_model(workspace, configured, name), planned, check, Path.cwd(), check_timeout)

    routed = running.route(db, planned, attempt, project_in_view())
    for tried in routed.attempts:
        say(f"{tried.executor}: {tried.verdict}, ${tried.cost:.4f}. {one_line(tried.detail, 400)}".strip(), err=True)
    last = routed.last
    if last.verdict == "skipped":
        say("Error: No executor answered. Mend one of the faults above.", err=True)
    data = _facts(planned) | {
        "id": routed.id,
        "outcome": last.verdict,
        "executor": None if last.verdict == "skipped" else last.executor,
        "answer": last.answer,
        "cost": sum(tried.cost for tried in routed.attempts),
        "attempts": [tried._asdict() for tried in routed.attempts],
    }
    codes = {"success": 0, "failure": ANSWER_IS_NO, "unverified": 1 if check else 0, "skipped": 1}
    return Answer(data, last.answer, codes[last.verdict])


def _router(db: Database, configured: settings.Settings, to_run: bool = False) -> "Router":
    from zouroboros.engine.models import runnable
    from zouroboros.engine.routing.router import Router

    return Router(db, runnable(configured), configured.routing.weights, project_in_view(), to_run=to_run)


def _facts(plan: "Plan") -> dict[str, Any]:
    return {
        "task": plan.task,
        "executors": plan.executors,
        "tier": plan.assessment.tier,
        **plan.assessment._asdict(),
        "expected": plan.expected and {"executors": plan.foreseen, **_rounded(plan.expected._asdict())},
        "scores": _rounded(plan.scores),
        "signals": {name: _rounded(plan.signals[name]._asdict()) for name in plan.scores},
    }


def _rounded(values: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in values.items()}


def _describe(plan: "Plan") -> str:
    complexity, irreversible, sets_direction = plan.assessment
    notes = ", cannot be undone" * irreversible + ", sets direction" * sets_direction
    lines = [f"Tier: {plan.assessment.tier} (complexity {complexity:.2f}{notes})"]
    for number, name in enumerate(plan.executors, start=1):
        signals = "  ".join(f"{signal} {value:.2f}" for signal, value in plan.signals[name]._asdict().items())
        lines.append(f"{number}. {name}  score {plan.scores[name]:.2f}\n   {signals}")
    if plan.expected:
        lines.append(
            f"Expected of {', '.join(plan.foreseen)}: {plan.expected.success:.0%} solved for ${plan.expected.cost:.4f}"
            " a task, given a check that tells failure from success without error."
        )
    return "\n".join(lines)
