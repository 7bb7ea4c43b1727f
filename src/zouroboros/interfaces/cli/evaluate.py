"""Judging work against its seed, and a person's word on a verdict."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zouroboros.core import documents, settings
from zouroboros.core import seed as seeds
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli import evaluate_reports as reports
from zouroboros.interfaces.cli.advice import advised
from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer, answers, one_line, say, to_stderr
from zouroboros.interfaces.cli.session import COUNT, FILE, open_memory
from zouroboros.skills.evaluate import pipeline, records
from zouroboros.skills.evaluate.verdict import Decision, Report

if TYPE_CHECKING:
    from zouroboros.engine.advice import Adviser

format_option = click.option(
    "--format", "form", type=click.Choice(["terminal", *reports.FORMATS], case_sensitive=False), default="terminal"
)


def _report_files(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    for path in paths:
        if path.suffix.lower() not in reports.ENDINGS:
            raise click.BadParameter(f"{path} must end in one of: {', '.join(reports.ENDINGS)}.")
    return paths


@click.command()
@click.option("--artifact", "-a", type=FILE, required=True, help="The folder that holds the work.")
@click.option("--seed", "-s", "seed_path", type=FILE, required=True, help="The seed to judge it by.")
@click.option("--consensus", "--force-consensus", is_flag=True, help="Run stage 3, whatever stage 2 finds.")
@click.option("--no-model", is_flag=True, help="Run checks only. A criterion with no check stays unverified.")
@format_option
@click.option(
    "--output",
    "-o",
    type=FILE,
    multiple=True,
    callback=_report_files,
    help="Also write a .md, .json or JUnit .xml file.",
)
@answers
@advised
def evaluate(
    artifact: Path,
    seed_path: Path,
    consensus: bool,
    no_model: bool,
    form: str,
    output: tuple[Path, ...],
    adviser: "Adviser | None",
) -> Answer:
    """Judge work by its seed: checks, then a model's evidence, then a consensus. Exits 3 unless APPROVED."""
    if no_model and (adviser or consensus):
        raise click.UsageError("--no-model cannot go with --executor, --host or --consensus.")
    workspace = Workspace.from_environment()
    configured = settings.load(workspace.config)
    report = pipeline.evaluate(
        open_memory(),
        configured.evaluation,
        seeds.load(seed_path, allow_edited=True),
        artifact,
        lambda: [] if no_model else _advisers(workspace, configured, adviser),
        seed_path=seed_path,
        consensus=consensus,
        progress=lambda step: say(one_line(step, 100), err=True) if sys.stderr.isatty() else None,
    )
    for path in output:
        documents.write(path, reports.FORMATS[reports.ENDINGS[path.suffix.lower()]](report) + "\n")
    return _shown(report, form, 0 if report.decision == "APPROVED" else ANSWER_IS_NO)


@click.group()
def verdict() -> None:
    """See past verdicts, and correct them."""


@verdict.command("list")
@click.option("--limit", type=COUNT, default=20, show_default=True)
@answers
def list_verdicts(limit: int) -> Answer:
    """List verdicts, newest first."""
    rows = records.recent(open_memory(), limit)
    lines = [f"{row['at'][:10]}  {row['id']}  {row['decision']:<10}  {one_line(row['goal'], 70)}" for row in rows]
    return Answer({"verdicts": rows}, "\n".join(lines) or "No verdicts yet. Run: zouroboros evaluate")


@verdict.command()
@click.argument("id")
@format_option
@answers
def show(id: str, form: str) -> Answer:
    """Show a verdict's report again."""
    return _shown(records.find(open_memory(), id), form)


@verdict.command()
@click.argument("id")
@click.argument("decision", type=click.Choice(["APPROVED", "NEEDS_WORK", "REJECTED"], case_sensitive=False))
@click.option("--reason", default="", help="What the verdict missed.")
@answers
def correct(id: str, decision: Decision, reason: str) -> Answer:
    """Say what a verdict should have been, or confirm it. Feeds Eval Calibration. Needs a terminal."""
    db = open_memory()
    report = records.find(db, id)
    amended = records.corrected(report, decision, reason)
    with to_stderr():
        reports.terminal(report)
    if not sys.stdin.isatty():
        say("Only a person can correct a verdict, so this needs a terminal. Run it in one.", err=True)
    elif click.confirm(f"Record {decision}?", err=True):
        records.amend(db, amended)
        counts = "Eval Calibration counts it." if amended.overturned is not None else "No model's verdict was at stake."
        data = {"id": report.id, "decision": decision, "overturned": amended.overturned}
        return Answer(data, f"{report.id} is now {decision}. {counts}")
    return Answer({"id": report.id, "decision": report.decision}, f"{report.id} stays {report.decision}.", ANSWER_IS_NO)


def _shown(report: Report, form: str, code: int = 0) -> Answer:
    return Answer(
        report, (lambda: reports.terminal(report)) if form == "terminal" else reports.FORMATS[form](report), code
    )


def _advisers(workspace: Workspace, configured: settings.Settings, named: "Adviser | None") -> Sequence["Adviser"]:
    """The judge, then the other executors that can run. A free judge brings in no paid colleague."""
    from zouroboros.engine.advice import Executing
    from zouroboros.engine.models import NoModel, open_model, survey

    try:
        judge = named or Executing(open_model(workspace, configured, None))
    except NoModel:
        return []
    if not isinstance(judge, Executing) or not configured.executors.keys() - {judge.name}:
        return [judge]
    others = [
        name
        for name, standing in survey(configured).items()
        if name != judge.name and not standing.problem and (judge.model.executor.paid or not standing.executor.paid)
    ]
    return [judge, *(Executing(open_model(workspace, configured, name)) for name in others[:2])]
