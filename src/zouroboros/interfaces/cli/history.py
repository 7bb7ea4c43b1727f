"""ingest and lessons."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zouroboros.interfaces.cli.output import Answer, answers, plural, progress_bar, say
from zouroboros.interfaces.cli.session import FILE, as_of_option, open_memory, project_named
from zouroboros.memory import procedures
from zouroboros.memory.database import Database

if TYPE_CHECKING:
    from zouroboros.memory.ingest import Report

PROBLEMS_SHOWN = 10
NOTHING_FOUND = (
    "Found no Claude Code or Codex transcripts and no notes. Name their folder (zouroboros start PATH), or see the loop"
    " run on an invented history: zouroboros demo"
)


@click.command()
@click.argument("paths", nargs=-1, type=FILE)
@answers
def ingest(paths: Sequence[Path]) -> Answer:
    """Read transcripts and Markdown notes. With no PATHS, those of Claude Code and Codex."""
    report = read_history(open_memory(), paths)
    return Answer(report, describe_ingest(report))


@click.command()
@as_of_option
@click.option("--project", metavar="DIR", help="Only this project's lessons, and the global ones.")
@answers
def lessons(as_of: float | None, project: str | None) -> Answer:
    """List the mistakes that recur across sessions, each with what then worked."""
    db = open_memory()
    found = lessons_in_force(db, time.time() if as_of is None else as_of, project_named(project))
    return Answer({"lessons": found}, describe_lessons(db, found))


def read_history(db: Database, paths: Sequence[Path]) -> "Report":
    from zouroboros.memory.ingest import ingest, usual_places

    with progress_bar("Reading") as progress:
        report = ingest(db, paths or usual_places(), progress)
    for problem in report.problems[:PROBLEMS_SHOWN]:
        say(f"Passed over: {problem}", err=True)
    if len(report.problems) > PROBLEMS_SHOWN:
        say(f"Passed over {len(report.problems)} files in all; --json lists them.", err=True)
    return report


def describe_ingest(report: "Report") -> str:
    if not report.files:
        return NOTHING_FOUND
    added = (
        f"{plural(report.sessions, 'session')}, {plural(report.tool_calls, 'tool call')} ({report.failures:,} failed),"
        f" {plural(report.facts, 'fact')} and {plural(report.cases, 'recall case')}"
    )
    broken = f" Skipped {plural(report.skipped_lines, 'broken line')}." if report.skipped_lines else ""
    return f"Looked at {plural(report.files, 'file')}. Added {added}.{broken}"


def lessons_in_force(db: Database, as_of: float, project: str | None = None) -> list[dict[str, Any]]:
    return [
        {"id": lesson.id, "text": lesson.text, "sessions": lesson.sessions, "project": lesson.project}
        for lesson in procedures.live(db, as_of, project)
        if lesson.kind == "lesson"
    ]


def describe_lessons(db: Database, found: list[dict[str, Any]]) -> str:
    if found:
        places = [f", in {lesson['project']}" if lesson["project"] else "" for lesson in found]
        return "\n".join(
            f"{number:>3}. {lesson['text']} ({lesson['sessions']} sessions{place})"
            for number, (lesson, place) in enumerate(zip(found, places, strict=True), start=1)
        )
    if last := procedures.last_lesson_day(db):
        return f"No lessons are in force. Earlier ones expired unconfirmed: zouroboros lessons --as-of {last}"
    return "No lessons yet. A lesson is a mistake that was made, and mended, in at least two sessions."
