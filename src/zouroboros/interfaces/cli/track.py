"""track: outcomes of skills."""

import secrets
import time

import click

from zouroboros.core.clock import DAY
from zouroboros.interfaces.cli.output import Answer, answers, one_line
from zouroboros.interfaces.cli.session import COUNT, as_of_option, open_memory, words
from zouroboros.memory import tracker

since_option = click.option("--since", type=COUNT, default=14, show_default=True, metavar="DAYS")
skill_option = click.option("--skill", "-s", help="Only this skill.")


@click.group()
def track() -> None:
    """Record and review how skills did."""


@track.command()
@click.option("--skill", "-s", required=True, callback=words)
@click.option("--outcome", "-o", required=True, type=click.Choice(["success", "failure"], case_sensitive=False))
@click.option("--duration", "-d", type=click.IntRange(0, 10**12), metavar="MS")
@click.option("--error", "-e", help="What went wrong.")
@answers
def record(skill: str, outcome: str, duration: int | None, error: str | None) -> Answer:
    """Record one run of a skill."""
    run = tracker.Execution(
        secrets.token_hex(8), skill, "success" if outcome == "success" else "failure", time.time(), duration, error
    )
    tracker.record(open_memory(), [run])
    return Answer({"id": run.id}, f"Recorded a {outcome}.")


@track.command()
@since_option
@skill_option
@as_of_option
@answers
def stats(since: int, skill: str | None, as_of: float | None) -> Answer:
    """Show each skill's success rate."""
    rows = tracker.stats(open_memory(), *_window(since, as_of), skill)
    lines = [f"{row['success_rate']:>5.0%}  {row['successes']:>4} of {row['runs']:<4}  {row['skill']}" for row in rows]
    return Answer({"skills": rows}, "\n".join(lines) or f"No skill runs in {since} days.")


@track.command()
@since_option
@skill_option
@click.option("--limit", type=COUNT, default=20, show_default=True)
@as_of_option
@answers
def failures(since: int, skill: str | None, limit: int, as_of: float | None) -> Answer:
    """List failed runs, newest first."""
    rows = tracker.failures(open_memory(), *_window(since, as_of), skill, limit)
    lines = [f"{row['at'][:10]}  {row['skill']}  {one_line(row['error'] or '')}" for row in rows]
    return Answer({"failures": rows}, "\n".join(lines) or f"No failed runs in {since} days.")


def _window(days: int, as_of: float | None) -> tuple[float, float]:
    until = time.time() if as_of is None else as_of
    return until - days * DAY, until
