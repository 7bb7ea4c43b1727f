"""memory episodes, procedures and loops."""

import secrets
import time

import click

from zouroboros.core.clock import iso
from zouroboros.interfaces.cli.memory import memory
from zouroboros.interfaces.cli.output import Answer, answers, one_line
from zouroboros.interfaces.cli.session import (
    COUNT,
    as_of_option,
    open_memory,
    owner_option,
    project_in_view,
    project_named,
    view_option,
    words,
)
from zouroboros.memory import episodes, loops, procedures

OUTCOMES = click.Choice(["success", "failure", "ongoing", "resolved", "unknown"], case_sensitive=False)


@memory.group("episodes")
def episodes_group() -> None:
    """What happened in your work."""


@episodes_group.command("list")
@click.option("--outcome", type=OUTCOMES)
@click.option("--limit", type=COUNT, default=20, show_default=True)
@view_option
@answers
def list_episodes(outcome: str | None, limit: int, project: str | None) -> Answer:
    """List episodes, newest first."""
    rows = episodes.recent(open_memory(), project_in_view(project), outcome, limit)
    lines = [f"{row['id']}  {row['at'][:10]}  {row['outcome']:<8}  {one_line(row['summary'], 120)}" for row in rows]
    return Answer({"episodes": rows}, "\n".join(lines) or "No episodes.")


@episodes_group.command("add")
@click.argument("summary", callback=words)
@click.option("--outcome", type=OUTCOMES, default="ongoing", show_default=True)
@owner_option
@answers
def add_episode(summary: str, outcome: str, project: str | None) -> Answer:
    """Record a piece of work."""
    id = secrets.token_hex(6)
    episode = episodes.Episode(id, "work", "note", summary, outcome, time.time(), project=project_named(project))
    episodes.record(open_memory(), [episode])
    return Answer({"id": id}, f"Recorded {id}")


@episodes_group.command("resolve")
@click.argument("id")
@answers
def resolve_episode(id: str) -> Answer:
    """Mark an open or failed episode as dealt with."""
    episodes.resolve(open_memory(), id.strip())
    return Answer({"id": id, "outcome": "resolved"}, f"Resolved {id}")


@memory.group("procedures")
def procedures_group() -> None:
    """Lessons, routines and your own how-tos."""


@procedures_group.command("list")
@view_option
@as_of_option
@answers
def list_procedures(project: str | None, as_of: float | None) -> Answer:
    """List the newest version of each procedure in force."""
    live = procedures.live(open_memory(), time.time() if as_of is None else as_of, project_in_view(project))
    rows = [p._asdict() | {"confirmed_at": p.confirmed_at and iso(p.confirmed_at)} for p in live]
    lines = [f"{p.id}  {p.kind:<7}  v{p.version}  {one_line(p.text)}" for p in live]
    return Answer({"procedures": rows}, "\n".join(lines) or "No procedures.")


@procedures_group.command("add")
@click.argument("name", callback=words)
@click.option("--step", "steps", multiple=True, required=True, help="Repeat it for each step.")
@owner_option
@answers
def add_procedure(name: str, steps: tuple[str, ...], project: str | None) -> Answer:
    """Store a procedure. Under a known NAME it becomes the next version."""
    added = procedures.add(open_memory(), name, steps, project_named(project))
    return Answer(added, f"Stored {added['id']}, version {added['version']}")


@procedures_group.command("show")
@click.argument("id")
@answers
def show_procedure(id: str) -> Answer:
    """Show every version of a procedure, with its steps."""
    rows = procedures.versions(open_memory(), id)
    lines = []
    for row in rows:
        lines.append(
            f"v{row['version']}  {row['created_at'][:10]}  {row['text']}{' (archived)' * bool(row['archived_at'])}"
        )
        lines += [f"  {number}. {step}" for number, step in enumerate(row["steps"], start=1)]
    return Answer({"versions": rows}, "\n".join(lines))


@procedures_group.command("record")
@click.argument("id")
@click.option("--outcome", required=True, type=click.Choice(["success", "failure"], case_sensitive=False))
@answers
def record_procedure(id: str, outcome: str) -> Answer:
    """Say that you followed a procedure, and how it went."""
    procedures.report(open_memory(), id, outcome)
    return Answer({"id": id, "outcome": outcome}, f"Recorded a {outcome}.")


@procedures_group.command("resolve")
@click.argument("id")
@answers
def resolve_procedure(id: str) -> Answer:
    """Archive a procedure or lesson that no longer applies. Its versions stay."""
    procedures.archive(open_memory(), id)
    return Answer({"id": id, "status": "archived"}, f"Archived {id}")


@memory.group("loops")
def loops_group() -> None:
    """Things started or promised, and not finished."""


@loops_group.command("list")
@click.option("--all", "closed_too", is_flag=True, help="Closed ones too.")
@view_option
@answers
def list_loops(closed_too: bool, project: str | None) -> Answer:
    """List open loops, most pressing first."""
    rows = loops.listed(open_memory(), project_in_view(project), closed_too)
    lines = [f"{row['id']}  {row['status']:<8}  {row['kind']}: {one_line(row['title'])}" for row in rows]
    return Answer({"loops": rows}, "\n".join(lines) or "No open loops.")


@loops_group.command("add")
@click.argument("title", callback=words)
@click.option("--kind", type=click.Choice(loops.KINDS, case_sensitive=False), default="task", show_default=True)
@click.option("--priority", type=click.FloatRange(0, 1), default=0.6, show_default=True)
@click.option("--entity", help="What it is about.")
@owner_option
@answers
def add_loop(title: str, kind: str, priority: float, entity: str | None, project: str | None) -> Answer:
    """Open a loop."""
    id = loops.add(open_memory(), title, kind, priority, entity, project_named(project))
    return Answer({"id": id}, f"Opened {id}")


@loops_group.command("resolve")
@click.argument("id")
@answers
def resolve_loop(id: str) -> Answer:
    """Close a loop."""
    loops.resolve(open_memory(), id)
    return Answer({"id": id, "status": "resolved"}, f"Resolved {id}")
