"""What a command works on, and the options that several commands share."""

import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zouroboros.adapters.git import project_of, repository_of
from zouroboros.core.clock import parse_as_of
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace
from zouroboros.memory.database import Database, connect

if TYPE_CHECKING:
    from zouroboros.engine.subject import Subject

FILE = click.Path(path_type=Path)
COUNT = click.IntRange(1, 100_000)


def open_memory(workspace: Workspace | None = None) -> Database:
    """The memory, open until the command ends."""
    database = (workspace or Workspace.from_environment()).database
    return click.get_current_context().with_resource(closing(connect(database)))


def open_subject(as_of: float | None = None, workspace: Workspace | None = None) -> "Subject":
    from zouroboros.core import settings
    from zouroboros.engine.subject import Subject

    workspace = workspace or Workspace.from_environment()
    configured = settings.load(workspace.config)
    return Subject(workspace, open_memory(workspace), configured, time.time() if as_of is None else as_of)


def project_named(folder: str | None) -> str | None:
    return project_of(str(Path(folder).expanduser().absolute())) if folder else None


def project_in_view(folder: str | None = None) -> str | None:
    """The project that was named, or else the repository that we are in. None means everything."""
    return project_named(folder) or repository_of(Path.cwd())


def words(_: click.Context, parameter: click.Parameter, value: str) -> str:
    """Refuses a blank argument."""
    if not value.strip():
        raise click.BadParameter("it is blank.", param=parameter)
    return value.strip()


def _moment(_: click.Context, __: click.Parameter, value: str | None) -> float | None:
    try:
        return None if value is None else parse_as_of(value)
    except ZouroborosError as error:
        raise click.BadParameter(str(error)) from None


as_of_option = click.option(
    "--as-of", metavar="DATE", callback=_moment, help="Look at things as they stood at the end of this day (UTC)."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
owner_option = click.option("--project", metavar="DIR", help="The project that it belongs to. Default: global.")
view_option = click.option(
    "--project", metavar="DIR", help="Default: the current repository; outside one, every project."
)
