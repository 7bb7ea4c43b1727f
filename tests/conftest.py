import json
import os
import socket
from contextlib import closing

import pytest
from hypothesis import settings

from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli import main
from zouroboros.memory.database import connect

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def no_ollama():
    """A loopback port of our own that refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, no_ollama):
    """Every test runs in an empty HOME, outside any repository."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(("ZOUROBOROS_", "XDG_", "GIT_")) or name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("OLLAMA_HOST", no_ollama)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def workspace(home):
    return Workspace.at(home)


@pytest.fixture
def db(workspace):
    with closing(connect(workspace.database)) as connection:
        yield connection


class CommandLine:
    """Runs the real command line in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *arguments, code=0):
        """The command's JSON answer."""
        return json.loads(self._run([*arguments, "--json"], code).out)

    def text(self, *arguments, code=0):
        return self._run(arguments, code).out

    def error(self, *arguments, code=1):
        return self._run(arguments, code).err

    def _run(self, arguments, code):
        self.capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        printed = self.capsys.readouterr()
        assert exit.value.code == code, printed
        return printed


@pytest.fixture
def z(capsys):
    return CommandLine(capsys)
