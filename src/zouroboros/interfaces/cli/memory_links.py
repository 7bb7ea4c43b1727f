"""memory show, link, path and context."""

import time
from typing import Any

import click

from zouroboros.interfaces.cli.memory import memory
from zouroboros.interfaces.cli.output import Answer, answers, one_line
from zouroboros.interfaces.cli.session import as_of_option, open_memory, project_in_view, view_option, words
from zouroboros.memory import browse

CONTEXT_WIDTH = 240


@memory.command()
@click.argument("name")
@answers
def show(name: str) -> Answer:
    """Show a fact, by its id, with its history and links; or the facts about an entity."""
    shown = browse.show(open_memory(), name, time.time())
    if "facts" in shown:
        return Answer(shown, "\n".join(map(_dated, shown["facts"])))
    lines = [shown["text"], ""]
    lines += [f"{name}: {value}" for name, value in shown.items() if name != "text" and isinstance(value, str)]
    lines += _section("History", [_dated(fact) for fact in shown["history"] if len(shown["history"]) > 1])
    links = [
        f"{link['relation']} {link['direction']} {link['id']}: {one_line(link['text'], 80)}" for link in shown["links"]
    ]
    return Answer(shown, "\n".join(lines + _section("Links", links)))


@memory.command()
@click.argument("source")
@click.argument("target")
@click.option("--relation", default="related", show_default=True, callback=words)
@answers
def link(source: str, target: str, relation: str) -> Answer:
    """Link two facts. SOURCE and TARGET are ids or entities."""
    made = browse.link(open_memory(), source, target, relation, time.time())
    evidence = (
        f"Both name {made['evidence']}."
        if made["evidence"]
        else "They name nothing in common, so Graph Connectivity does not count it."
    )
    return Answer(made, f"Linked {made['source']} to {made['target']}. {evidence}")


@memory.command()
@click.argument("start")
@click.argument("end")
@click.option("--max-depth", type=click.IntRange(1, 100), default=8, show_default=True)
@answers
def path(start: str, end: str, max_depth: int) -> Answer:
    """Find the shortest chain of links between two entities or facts."""
    chain = browse.path(open_memory(), start, end, time.time(), max_depth)
    lines = [
        (f"  ↓ {step['via']}\n" if step["via"] else "")
        + f"{step['id']}  {step['entity'] or ''}: {one_line(step['text'])}"
        for step in chain
    ]
    return Answer({"path": chain}, "\n".join(lines) or f"No path within {max_depth} steps.")


@memory.command()
@view_option
@as_of_option
@answers
def context(project: str | None, as_of: float | None) -> Answer:
    """Say briefly where work on this project left off."""
    brief = browse.context(open_memory(), project_in_view(project), time.time() if as_of is None else as_of)
    sections = {
        "Last worked on": [
            f"{e['at'][:10]} {e['summary']} ({e['outcome']})" for e in brief["last_work"] if e["summary"]
        ],
        "Last said": [f"{fact['entity']}: {fact['text']}" for fact in brief["last_said"]],
        "Open loops": [f"{loop['kind']}: {loop['title']}" for loop in brief["open_loops"]],
        "Known": [" ".join(filter(None, (f["entity"], f["key"]))) + f": {f['text']}" for f in brief["decisions"]],
        "Lessons": brief["lessons"],
        "Routines": brief["routines"],
    }
    lines = [
        line
        for title, items in sections.items()
        for line in _section(title, [one_line(i, CONTEXT_WIDTH) for i in items])
    ]
    return Answer(brief, "\n".join(lines).strip() or "Nothing is remembered about this project yet.")


def _dated(fact: dict[str, Any]) -> str:
    key = f"{fact['key']}: " if fact["key"] else ""
    return f"{fact['id']}  {fact['created_at'][:10]}  {fact['status']:<10}  {key}{one_line(fact['text'])}"


def _section(title: str, items: list[str]) -> list[str]:
    return [f"\n{title}", *(f"- {item}" for item in items)] if items else []
