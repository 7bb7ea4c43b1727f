"""The `zouroboros` command. Each command's module is imported only when it runs."""

import os
import sqlite3
import sys
from importlib import import_module

import click

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace
from zouroboros.memory import database

MODULES = {
    "first_run": ("start", "demo"),
    "history": ("ingest", "lessons"),
    "loop": ("introspect", "prescribe", "evolve", "cycle"),
    "decisions": ("approvals", "approve", "reject", "history", "undo"),
    "memory": ("memory",),
    "executors": ("executors",),
    "route": ("route",),
    "track": ("track",),
    "unstuck": ("unstuck",),
    "interview": ("interview",),
    "seed": ("seed",),
    "evaluate": ("evaluate", "verdict"),
    "autoloop": ("autoloop",),
    "upkeep": ("config", "doctor"),
}
COMMANDS = {name: module for module, names in MODULES.items() for name in names}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name) if cmd_name in COMMANDS else None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="zouroboros")
def cli() -> None:
    """Learn from your coding agent's transcripts, and keep only the improvements that can be measured."""


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting numpy's threads costs more than they save here
    try:
        cli(arguments, prog_name="zouroboros")
    except ZouroborosError as error:
        message = str(error)
    except sqlite3.Error as error:
        message = database.explain(error, Workspace.from_environment().database)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
    except UnicodeError:
        message = "An argument or file name is not UTF-8 text. Retype it, or check your terminal's encoding."
    from zouroboros.interfaces.cli.output import say

    say(f"Error: {message}", err=True)
    sys.exit(1)
