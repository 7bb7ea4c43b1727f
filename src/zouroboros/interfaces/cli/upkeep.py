"""config and doctor."""

from typing import Any

import click

from zouroboros.core import settings
from zouroboros.core.strict_yaml import dump_yaml
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli.output import Answer, answers
from zouroboros.interfaces.cli.session import open_memory
from zouroboros.memory import tunings


@click.group()
def config() -> None:
    """Read and change settings."""


@config.command()
@click.argument("key", required=False)
@answers
def get(key: str | None) -> Answer:
    """Print the value in force for a dotted KEY, or every setting."""
    value = _in_force(key)
    return Answer(value, dump_yaml(value).rstrip())


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@answers
def set_(key: str, value: str) -> Answer:
    """Set a dotted KEY to a VALUE written in YAML. `null` returns it to its default."""
    db = open_memory()
    settings.assign(Workspace.from_environment().config, key, value)
    tunings.clear(db, ".".join(settings.split_key(key)))
    return Answer({"key": key}, f"Set {key}.")


@click.command()
@answers
def doctor() -> Answer:
    """Check the settings, the memory, its backups, Ollama and the executors, and say what is off."""
    from zouroboros.workflows.doctor import examine

    checks = examine(Workspace.from_environment())
    sound = all(check.status != "broken" for check in checks)
    lines = [f"{check.status:<7}{check.name:<13}{check.detail}" for check in checks]
    return Answer({"ok": sound, "checks": checks}, "\n".join(lines), 0 if sound else 1)


def _in_force(key: str | None) -> Any:
    configured = settings.load(Workspace.from_environment().config)
    values = settings.as_values(configured)
    values["recall"]["weights"] = tunings.weights(open_memory(), configured)
    return settings.lookup(values, key) if key else values
