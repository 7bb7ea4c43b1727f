"""introspect, prescribe, evolve and cycle."""

from pathlib import Path
from types import ModuleType

import click

from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer, answers
from zouroboros.interfaces.cli.session import FILE, as_of_option, dry_run_option, open_subject


@click.command()
@click.option("--verbose", "-v", is_flag=True, help="Say what is behind each value.")
@click.option("--store", is_flag=True, help="Keep this scorecard, so that the next one shows a trend.")
@as_of_option
@answers
def introspect(verbose: bool, store: bool, as_of: float | None) -> Answer:
    """Measure the seven metrics."""
    from zouroboros.skills.introspect import introspect

    subject = open_subject(as_of)
    card = introspect(subject, store_in=subject.db if store else None)
    return Answer(card, lambda: _report().scorecard(card, verbose))


@click.command()
@click.option("--scorecard", "-s", type=FILE, help="Go by this saved scorecard instead of measuring.")
@click.option("--target", "-t", metavar="METRIC", help="Improve this metric, not the weakest.")
@click.option("--playbook", metavar="LETTER", help="Use this playbook.")
@click.option("--output", "-o", type=FILE, help="The folder to write to. Default: the seeds folder.")
@as_of_option
@dry_run_option
@answers
def prescribe(
    scorecard: Path | None,
    target: str | None,
    playbook: str | None,
    output: Path | None,
    as_of: float | None,
    dry_run: bool,
) -> Answer:
    """Choose one improvement, and write its prescription and seed."""
    from zouroboros.engine import playbooks
    from zouroboros.skills import prescribe as skill
    from zouroboros.skills.introspect import introspect

    if target and playbook:
        raise click.UsageError("Give --target or --playbook, not both.")
    subject = open_subject(as_of)
    lines = skill.read_scorecard(scorecard, subject.settings) if scorecard else introspect(subject).metrics
    chosen = playbooks.named(playbook) if playbook else skill.choose(subject, lines, target, bool(scorecard))
    if chosen is None:
        return Answer(skill.Prescription(), "Nothing to prescribe: no playbook has anything to do.")
    order = skill.prescribe(subject, chosen, lines, None if dry_run else output or subject.workspace.seeds)
    following = f"Try it: zouroboros evolve --prescription {order.path}" if order.path else "Dry run: nothing written."
    return Answer(order, f"{order.id}  {chosen.letter} {chosen.name}, for {chosen.metric}\n{chosen.goal}\n{following}")


@click.command()
@click.option("--prescription", "-p", type=FILE, required=True, help="The JSON file that prescribe wrote.")
@click.option("--override", is_flag=True, help="Ask a person to allow a change past the limits on size and step.")
@dry_run_option
@answers
def evolve(prescription: Path, override: bool, dry_run: bool) -> Answer:
    """Try a prescription on a copy, and keep it only if it proves itself."""
    from zouroboros.skills.evolve import evolve

    result = evolve(open_subject(), prescription, dry_run, override)
    refused = result.outcome in ("blocked", "awaiting_approval")
    return Answer(result, lambda: _report().result(result), ANSWER_IS_NO if refused else 0)


@click.command()
@as_of_option
@dry_run_option
@answers
def cycle(as_of: float | None, dry_run: bool) -> Answer:
    """Introspect, prescribe and evolve, until one improvement is kept."""
    from zouroboros.workflows.cycle import cycle

    done = cycle(open_subject(as_of), dry_run)
    return Answer(done, lambda: (_report().scorecard(done.scorecard), _report().results(done.results)))


def _report() -> ModuleType:
    from zouroboros.interfaces.cli import report  # imports rich, which --json does without

    return report
