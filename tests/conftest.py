import os
from contextlib import closing

import pytest
from hypothesis import settings

from zouroboros.core.workspace import Workspace
from zouroboros.memory.database import connect

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test runs in an empty HOME, outside any repository."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(("ZOUROBOROS_", "XDG_", "GIT_")) or name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def workspace(home):
    return Workspace.at(home)


@pytest.fixture
def db(workspace):
    with closing(connect(workspace.database)) as connection:
        yield connection
