"""Scripted `command` executors: real programs that stand where a model would."""

import json
import sys
import textwrap
from pathlib import Path

from zouroboros.core import settings
from zouroboros.engine.models import open_model

PRELUDE = """\
import fcntl, json, os, sys
from pathlib import Path

prompt = sys.stdin.buffer.read().decode()
with open({log!r}, "a+") as _log:
    fcntl.flock(_log, fcntl.LOCK_EX)
    _log.seek(0)
    call = len(_log.readlines())
    _log.write(json.dumps(prompt) + "\\n")
"""
REPLAY = """
replies = json.loads({replies!r})
reply = replies[min(call, len(replies) - 1)]
sys.stdout.buffer.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())
"""


class Scripted:
    """Adds an executor to the workspace's settings, and remembers what it was asked.

    Give `replies`, printed in turn with the last one repeating (any but a string is printed as JSON), or `code`:
    Python that sees `prompt`, `call` (0 for the first), `json`, `os`, `sys` and `Path`, and for an edit runs in the
    folder. Other keywords are settings of the executor, such as `tier="frontier"` or `price={"call": 0.5}`.
    """

    def __init__(self, workspace, name="scripted", *, replies=("ok",), code=None, **options):
        folder = Path(workspace.state) / "scripted"
        workspace.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        self.name, self.log, script = name, folder / f"{name}.jsonl", folder / f"{name}.script"
        self.log.write_text("")
        body = REPLAY.format(replies=json.dumps(list(replies))) if code is None else textwrap.dedent(code)
        script.write_text(PRELUDE.format(log=str(self.log)) + body)
        self.command = [sys.executable, "-IS", str(script)]
        configure(workspace, name, backend="command", command=self.command, **options)

    @property
    def prompts(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


def configure(workspace, name, **options):
    settings.assign(workspace.config, f"executors.{name}", json.dumps(options))


def opened(workspace, name=None):
    return open_model(workspace, settings.load(workspace.config), name)


def fenced(text, language=""):
    """A reply that gives `text` as the whole file."""
    return f"````{language}\n{text.removesuffix(chr(10))}\n````\n"
