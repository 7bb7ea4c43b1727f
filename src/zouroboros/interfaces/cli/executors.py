"""executors: the models that can be called, and what they have cost."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import click

from zouroboros.core import documents, settings
from zouroboros.core.workspace import Workspace
from zouroboros.engine.models import calls, health, open_model, survey
from zouroboros.interfaces.cli.output import Answer, answers, plural, say
from zouroboros.interfaces.cli.session import FILE, open_memory, words


@click.group()
def executors() -> None:
    """List and try the models that do the work."""


@executors.command("list")
@answers
def list_() -> Answer:
    """Show each executor, whether it can run, and today's spending. Spends nothing."""
    configured, db = settings.load(Workspace.from_environment().config), open_memory()
    spent, healths = calls.spent_today(db, time.time()), health(db)
    rows = [
        {
            "name": name,
            **{key: getattr(standing.executor, key) for key in ("backend", "model", "tier", "paid", "context")},
            "default": standing.default,
            "problem": standing.problem,
            "health": healths.get(name),
            "today": spent.get(name, calls.Spent())._asdict(),
        }
        for name, standing in survey(configured).items()
    ]
    total, cap = calls.in_all(spent), configured.spending
    width = max(len(row["name"]) for row in rows)
    lines = [*(_line(row, width) for row in rows), "", calls.account(total, cap)]
    spending = total._asdict() | {"daily_dollars": cap.daily_dollars, "daily_calls": cap.daily_calls}
    return Answer({"executors": rows, "spending": spending}, "\n".join(lines))


@executors.command()
@click.argument("prompt", callback=words)
@click.option("--executor", metavar="NAME", help="Default: the one marked * by `executors list`.")
@click.option("--schema", type=FILE, help="A JSON Schema, in JSON or YAML, that the answer must fit.")
@click.option("--timeout", type=click.IntRange(1), metavar="SECONDS")
@answers
def ask(prompt: str, executor: str | None, schema: Path | None, timeout: int | None) -> Answer:
    """Put one question to a model. A PROMPT of - is read from stdin."""
    workspace = Workspace.from_environment()
    form = documents.load(schema, dict[str, Any]) if schema else None
    if prompt == "-" and not (prompt := sys.stdin.read().strip()):
        raise click.UsageError("There is no prompt on stdin.")
    model = open_model(workspace, settings.load(workspace.config), executor)
    reply = model.ask("", prompt, form, timeout=timeout)

    def show() -> None:
        say(reply.text if form is None else json.dumps(reply.data, indent=2, ensure_ascii=False))
        say(f"{model.name}: {plural(reply.tokens, 'token')}, ${reply.cost:.4f}", err=True)

    return Answer(
        {"executor": model.name, "text": reply.text, "data": reply.data, "cost": reply.cost, "tokens": reply.tokens},
        show,
    )


def _line(row: dict[str, Any], width: int) -> str:
    today = row["today"]
    state = row["problem"] or f"{plural(today['calls'], 'call')} today, ${today['cost']:.2f}"
    if row["health"] is not None and not row["problem"]:
        state += f", health {row['health']:.0%}"
    kind = " ".join(filter(None, (row["backend"], row["model"])))
    mark, price = "*" if row["default"] else " ", "paid" if row["paid"] else "free"
    return f"{mark} {row['name']:<{width}}  {row['tier']:<8}  {price}  {kind}: {state}"
