"""unstuck: a different way to look at a problem."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zouroboros.core import personas
from zouroboros.interfaces.cli.advice import advised
from zouroboros.interfaces.cli.output import Answer, answers, one_line, plural, say
from zouroboros.interfaces.cli.session import FILE, open_memory, project_in_view, view_option
from zouroboros.skills.unstuck import uses
from zouroboros.skills.unstuck.advise import Advice, Question, advise
from zouroboros.skills.unstuck.picker import SITUATIONS

if TYPE_CHECKING:
    from zouroboros.engine.advice import Adviser

PERSONA = click.Choice(list(SITUATIONS), case_sensitive=False)


@click.command()
@click.option("--problem", "-p", metavar="TEXT", help="What you are stuck on, in your own words.")
@click.option("--trace", type=FILE, help="A transcript, or JSON Lines of action, result and optional score.")
@click.option("--tried", type=PERSONA, multiple=True, help="A persona that has had its turn. May be repeated.")
@click.option("--persona", type=PERSONA, help="Use this one.")
@click.option("--list", "-l", "show_all", is_flag=True, help="List the personas.")
@click.option("--helped/--did-not-help", default=None, help="Say afterwards how the advice turned out.")
@click.option("--id", help="The advice that this is said of. Default: the last.")
@view_option
@answers
@advised
def unstuck(
    problem: str | None,
    trace: Path | None,
    tried: tuple[str, ...],
    persona: str | None,
    show_all: bool,
    helped: bool | None,
    id: str | None,
    project: str | None,
    adviser: "Adviser | None",
) -> Answer:
    """Pick a way out of a problem, or of a trace that goes in circles."""
    problem = (problem or "").strip()
    if bool(problem or trace or persona) + show_all + (helped is not None) != 1:
        raise click.UsageError("Give --problem TEXT or --trace FILE; or else --list, --helped or --did-not-help alone.")
    if id and helped is None:
        raise click.UsageError("--id goes with --helped or --did-not-help.")
    if show_all:
        listed = [personas.load(name) for name in SITUATIONS]
        lines = [f"{one.name:<11} {one.description}" for one in listed]
        return Answer({"personas": [{"name": p.name, "description": p.description} for p in listed]}, "\n".join(lines))
    if helped is not None:
        use = uses.judge(open_memory(), id, helped, project_in_view(project))
        text = f"Recorded that the {use.persona} {'helped' if helped else 'did not help'} with: {one_line(use.problem)}"
        return Answer({"id": use.id, "persona": use.persona, "helped": helped}, text)
    steps = None
    if trace:
        from zouroboros.skills.unstuck import traces

        steps, unreadable = traces.read(trace)
        if unreadable:
            more = f", and {plural(len(unreadable) - 1, 'more line')}" * (len(unreadable) > 1)
            say(f"Skipped what is not a JSON record: {trace}, line {unreadable[0]}{more}.", err=True)
    question = Question(problem, steps, tried, persona)
    advice = advise(open_memory(), question, project_in_view(project), time.time(), adviser)
    return Answer(advice._asdict() | {"memory": [item._asdict() for item in advice.memory]}, _describe(advice))


def _describe(advice: Advice) -> str:
    if advice.persona is None:
        return f"{advice.reason} If you feel stuck all the same, describe it with --problem."
    pattern = f" ({advice.pattern.replace('_', ' ')})" if advice.pattern else ""
    parts = [f"{advice.persona.title()}{pattern}. {advice.reason}", advice.method]
    if advice.memory:
        parts.append("\n".join(("From memory:", *(f"- {one_line(item.text, 420)}" for item in advice.memory))))
    if advice.diagnosis:
        steps = (f"{n}. {step}" for n, step in enumerate(advice.steps, start=1))
        parts.append("\n".join((f"Next steps, from {advice.adviser}: {advice.diagnosis}", *steps)))
    return "\n\n".join((*parts, f"Afterwards: zouroboros unstuck --id {advice.id} --helped, or --did-not-help"))
