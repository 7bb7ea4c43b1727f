"""start and demo: from transcripts to a first improvement in one command."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from zouroboros.core.clock import WINDOW, day, parse_as_of
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli import report
from zouroboros.interfaces.cli.history import (
    NOTHING_FOUND,
    describe_ingest,
    describe_lessons,
    lessons_in_force,
    read_history,
)
from zouroboros.interfaces.cli.output import Answer, answers, say
from zouroboros.interfaces.cli.session import FILE, open_subject
from zouroboros.memory import episodes, facts
from zouroboros.workflows import demo as invented
from zouroboros.workflows.cycle import cycle

LESSONS_SHOWN = 10
INVENTED = "DEMO: this history is invented, and was run in a scratch workspace. Your own memory is untouched."


@click.command()
@click.argument("paths", nargs=-1, type=FILE)
@answers
def start(paths: Sequence[Path]) -> Answer:
    """Ingest, show the lessons, and run a cycle. With no PATHS, on the transcripts of Claude Code and Codex."""
    return _first_run(Workspace.from_environment(), paths, demo=False)


@click.command()
@answers
def demo() -> Answer:
    """Run the same loop on a small invented history, in a scratch workspace."""
    folder = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="zouroboros-demo-")))
    return _first_run(Workspace.at(folder), [invented.write_history(folder / "history")], demo=True)


def _first_run(workspace: Workspace, paths: Sequence[Path], demo: bool) -> Answer:
    db = open_subject(workspace=workspace).db
    read = read_history(db, paths)
    subject, last = open_subject(workspace=workspace), episodes.last_busy(db)
    if last is None and not facts.any_live(db, subject.as_of):
        return Answer({"ingest": read, "lessons": [], "scorecard": None, "results": []}, NOTHING_FOUND)
    notes = [INVENTED] if demo else []
    notes.append(describe_ingest(read))
    if last is not None and not episodes.any_since(db, subject.as_of - WINDOW):
        subject.as_of = parse_as_of(day(last))
        notes.append(f"There is no work from the last 14 days, so this is the picture as of {day(last)}.")
    found, done = lessons_in_force(db, subject.as_of), cycle(subject)

    def render() -> None:
        for note in notes:
            report.show(note)
        report.heading("What your agent keeps getting wrong")
        for line in describe_lessons(db, found[:LESSONS_SHOWN]).splitlines():
            report.show(line)
        if len(found) > LESSONS_SHOWN:
            say(f"     All {len(found)}: zouroboros lessons --as-of {day(subject.as_of)}")
        say()
        report.scorecard(done.scorecard)
        report.results(done.results, live=not demo)
        if demo:
            report.show(f"\n{INVENTED}")

    data = {"ingest": read, "lessons": found, "scorecard": done.scorecard, "results": done.results}
    return Answer(data | ({"invented": True, "note": INVENTED} if demo else {}), render)
