"""autoloop, and autoloop init."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import PACKAGED
from zouroboros.interfaces.cli.output import Answer, answers, one_line, say
from zouroboros.interfaces.cli.session import FILE, open_subject

if TYPE_CHECKING:
    from zouroboros.skills.autoloop.reports import Row


@click.group(invoke_without_command=True, subcommand_metavar="[init]")
@click.option("--program", type=FILE, default="program.md", show_default=True)
@click.option("--executor", metavar="NAME", help="Who proposes. Default: a free executor, or a local Ollama.")
@click.option("--resume", is_flag=True, help="Go on with this program's last run, from its last confirmed keep.")
@click.option("--dry-run", is_flag=True, help="Check the program and the executor, and run nothing.")
@click.option("--jobs", type=click.IntRange(1, 64), help="Candidates to try side by side. Default: 1, or 1 a worker.")
@click.option("--cluster", metavar="ADDRESS", help="Measure on the workers of this Dask scheduler.")
@answers
def autoloop(
    program: Path, executor: str | None, resume: bool, dry_run: bool, jobs: int | None, cluster: str | None
) -> Answer | None:
    """Optimise one file against one metric, in a worktree and branch of its own."""
    if click.get_current_context().invoked_subcommand:
        return None
    from zouroboros.skills.autoloop import reports
    from zouroboros.skills.autoloop.sitting import Sitting

    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as for Ctrl-C, with a report
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
    live = open_subject()
    sitting = Sitting(live.workspace, live.db, live.settings, program, lambda note: say(note, err=True), _show)
    report, plan = sitting.run(executor, resume, dry_run, jobs, cluster), sitting.program
    if dry_run:
        limits = f"{plan.max_experiments} experiments, {plan.max_seconds:g} s and ${plan.max_cost:g}"
        goal = f"{'raise' if plan.direction > 0 else 'lower'} {plan.metric} by editing {plan.target}"
        return Answer(report, f"It would {goal}, within {limits}, and {plan.run_seconds:g} s a run.\nNothing was run.")
    lines = [
        reports.verdict(plan, report),
        reports.tally(report),
        f"Summary, chart and results.tsv: {Path(str(report.summary)).parent}",
    ]
    return Answer(report, "\n".join(lines + [f"To take the result: git merge {report.branch}"] * report.gained))


@autoloop.command()
@click.argument("file", type=FILE, default="program.md")
@answers
def init(file: Path) -> Answer:
    """Write a program.md to fill in."""
    file = file / "program.md" if file.is_dir() else file
    if file.exists():
        raise ZouroborosError(f"{file} exists, and was left alone. Name another file.")
    file.write_text((PACKAGED / "seeds" / "program.md").read_text())
    return Answer(
        {"path": str(file.absolute())}, f"Wrote {file}. Fill it in, then: zouroboros autoloop --program {file}"
    )


def _show(number: int, row: "Row") -> None:
    metric = "-" if row.metric is None else f"{row.metric:.6g}"
    say(
        f"{number:>4}  {row.status:<7}  {metric:>11}  {one_line(row.description, 70)}  [{one_line(row.reason, 90)}]",
        err=True,
    )
