"""memory: storing, finding, judging and removing facts."""

import time
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from zouroboros.core import documents, settings
from zouroboros.core.clock import iso
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli.output import Answer, answers, one_line, plural, say, say_json
from zouroboros.interfaces.cli.session import (
    FILE,
    as_of_option,
    open_memory,
    owner_option,
    project_in_view,
    project_named,
    view_option,
    words,
)
from zouroboros.memory import facts, meaning, tunings
from zouroboros.memory.search import ranker

SIBLINGS = ("memory_links", "memory_records", "memory_files")
"""Modules that add commands to the group. `store` and `search` do not wait for them to load."""


class MemoryGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        for sibling in SIBLINGS:
            import_module(f"{__package__}.{sibling}")
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self.list_commands(ctx)
        return super().get_command(ctx, cmd_name)


class _Query(Struct):
    query: str


@click.group(cls=MemoryGroup)
def memory() -> None:
    """Store, search and look after what is remembered."""


@memory.command()
@click.option("--entity", required=True, callback=words, help="What the fact is about, such as service.mailer.")
@click.option("--key", help="Which property of it. A new value for the same key supersedes the old.")
@click.option("--value", required=True, callback=words, help="The fact. [[entity]] links it to another.")
@owner_option
@click.option("--category", type=click.Choice(facts.CATEGORIES, case_sensitive=False))
@click.option("--decay", type=click.Choice(list(facts.DECAY), case_sensitive=False), help="Default: it never expires.")
@answers
def store(value: str, project: str | None, **about: Any) -> Answer:
    """Remember one fact."""
    fact = facts.checked(facts.Fact(value, time.time(), project=project_named(project), **about))
    (stored,) = facts.add(open_memory(), [fact], revive=True)
    masked = ", with what looked like a secret taken out" if facts.redacted(fact).text != fact.text else ""
    return Answer(stored._asdict(), f"{'Stored' if stored.added else 'Already known as'} {stored.id}{masked}")


@memory.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(1, 1_000), default=10, show_default=True)
@click.option("--batch", type=FILE, help='JSON Lines of {"query": ...}; prints one JSON line for each.')
@click.option("--explain", is_flag=True, help="Show each signal's share of the score.")
@view_option
@as_of_option
@answers
def search(
    query: tuple[str, ...], limit: int, batch: Path | None, explain: bool, project: str | None, as_of: float | None
) -> Answer | None:
    """Find facts. Any text is a valid QUERY."""
    if bool(query) == bool(batch):
        raise click.UsageError("Give a QUERY or --batch FILE.")
    queries = [line.query for line in documents.load_lines(batch, _Query)] if batch else [" ".join(query)]
    configured, db = settings.load(Workspace.from_environment().config), open_memory()
    weights = tunings.weights(db, configured)
    scope = ranker.Scope(time.time() if as_of is None else as_of, project_in_view(project))
    near = meaning.similar(db, configured.embeddings.model, [(text, scope) for text in queries])
    for text, similar in zip(queries, near, strict=True):
        results = [_result(hit, explain) for hit in ranker.search(db, text, weights, scope, limit, similar)]
        if not batch:
            nothing = f"Nothing found{f' in {scope.project} or the global facts' if scope.project else ''}."
            return Answer({"results": results}, "\n".join(map(_describe, results)) or nothing)
        say_json({"query": text, "results": results})
    return None


@memory.command()
@click.argument("id")
@click.option("--query", required=True, callback=words, help="The search that this is about.")
@click.option("--used/--wrong", "used", default=None, help="Whether the fact answered it.")
@view_option
@answers
def feedback(id: str, query: str, used: bool | None, project: str | None) -> Answer:
    """Mark a search result as used or wrong."""
    from zouroboros.memory.feedback import mark

    if used is None:
        raise click.UsageError("Say --used or --wrong.")
    expected = mark(open_memory(), query, id, used, project_in_view(project))
    case = f"The recall case for this query expects {plural(len(expected), 'fact')}." if expected else ""
    return Answer({"id": id, "used": used, "expected": expected}, f"Marked as {'used' if used else 'wrong'}. {case}")


@memory.command()
@click.argument("id")
@answers
def forget(id: str) -> Answer:
    """Erase a fact and what was derived from it, from the backups too. It cannot be undone."""
    from zouroboros.interfaces.cli.memory_files import totals
    from zouroboros.memory.forgetting import forget

    db = open_memory()
    done, lines = forget(db, Workspace.from_environment(), id.strip()), [f"Forgot {id}."]
    if done.same_text:
        lines.append(f"The same text is also stored as: {', '.join(done.same_text)}")
    for path in done.unerased:
        say(f"{path} could not be opened, and may still hold the text. Delete that file.", err=True)
    return Answer({"forgotten": id} | done._asdict() | totals(db), "\n".join(lines))


def _result(hit: ranker.Hit, explain: bool) -> dict[str, Any]:
    result = hit._asdict() | {"created_at": iso(hit.created_at)}
    if not explain:
        del result["shares"]
    return result


def _describe(result: dict[str, Any]) -> str:
    about = " ".join(filter(None, (result["entity"], result["key"])))
    text = f"{result['id']}  {result['created_at'][:10]}  {about}{': ' if about else ''}{one_line(result['text'], 300)}"
    if "shares" not in result:
        return text
    shares = sorted(result["shares"].items(), key=lambda share: -abs(share[1]))
    return f"{text}\n    {result['score']:.2f} = " + "  ".join(f"{name} {part:+.2f}" for name, part in shares if part)
