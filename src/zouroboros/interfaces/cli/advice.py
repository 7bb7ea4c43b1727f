"""The options that say who answers a skill's questions."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer

if TYPE_CHECKING:
    from zouroboros.engine.advice import Adviser


def advised(command: Callable[..., Answer | None]) -> Callable[..., Answer | None]:
    """Goes below `@answers`. The command gets `adviser`: None unless an executor or the host was asked for."""

    @click.option("--executor", metavar="NAME", help="Ask this executor; `default` picks a free or local one.")
    @click.option("--host", is_flag=True, help="Hand each question to the calling agent, and exit 3 until it answers.")
    @click.option("--answer", type=click.Path(path_type=Path), help="The agent's JSON answer to --host; - is stdin.")
    @functools.wraps(command)
    def run(executor: str | None, host: bool, answer: Path | None, **options: Any) -> Answer | None:
        if not (executor or host or answer):
            return command(adviser=None, **options)
        if executor and (host or answer):
            raise click.UsageError("Give --executor or --host, not both.")
        from zouroboros.engine.advice import HandOut

        try:
            return command(adviser=_adviser(executor, answer, options), **options)
        except HandOut as handed:
            import json

            asked, then = handed.request, "Run the same command again with --answer FILE, or --answer - for stdin."
            data = {"status": "needs_answer", "persona": asked.persona, "prompt": asked.prompt, "schema": asked.schema}
            form = f"Answer with JSON that fits:\n{json.dumps(asked.schema)}"
            text = "\n\n".join((asked.persona, asked.prompt, form, then))
            return Answer(data | {"next": then}, text, ANSWER_IS_NO)

    return run


def _adviser(executor: str | None, answer: Path | None, options: dict[str, Any]) -> "Adviser":
    from zouroboros.core import documents, settings
    from zouroboros.core.digest import digest
    from zouroboros.core.workspace import Workspace
    from zouroboros.engine.advice import Executing, Host
    from zouroboros.interfaces.cli.session import open_memory

    workspace = Workspace.from_environment()
    if executor:
        from zouroboros.engine.models import open_model

        configured = settings.load(workspace.config)
        name = None if executor == "default" and executor not in configured.executors else executor
        return Executing(open_model(workspace, configured, name))
    subject = digest(click.get_current_context().command_path, str(Path.cwd()), repr(sorted(options.items())))
    if answer is None:
        return Host(open_memory(), subject, None)
    text = sys.stdin.read(documents.MAX_DOCUMENT) if str(answer) == "-" else documents.read_text(answer)
    return Host(open_memory(), subject, text)
