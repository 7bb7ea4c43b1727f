"""Where state lives, and the locks that guard it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from zouroboros.core.errors import ZouroborosError

PACKAGED = Path(__file__).parent.parent / "data"
"""Playbooks and schemas that ship with the package. Read-only."""


class Workspace(NamedTuple):
    state: Path
    database: Path
    seeds: Path
    skills: Path

    @classmethod
    def at(cls, folder: Path) -> "Workspace":
        state = folder / ".zouroboros"
        return cls(state, state / "memory.db", state / "seeds", state / "skills")

    @classmethod
    def from_environment(cls) -> "Workspace":
        def moved(name: str, default: Path) -> Path:
            return Path(os.environ.get(f"ZOUROBOROS_{name}") or default).expanduser().absolute()

        usual = cls.at(moved("WORKSPACE", Path.home()))
        return cls(
            usual.state,
            moved("MEMORY_DB", usual.database),
            moved("SEEDS_DIR", usual.seeds),
            moved("SKILLS_DIR", usual.skills),
        )

    @property
    def config(self) -> Path:
        return self.state / "config.yaml"

    @property
    def backups(self) -> Path:
        """Beside the database and named after it, so that two memories never share backups."""
        return self.database.with_name(self.database.name + ".backups")

    @property
    def cycle_lock(self) -> Path:
        return self.database.with_name(self.database.name + ".cycle.lock")

    @property
    def stage(self) -> Path:
        return self.database.with_name(self.database.name + ".stage")


def private_folder(path: Path) -> Path:
    """Make a folder that only its owner can enter."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def empty_folder(path: Path) -> None:
    for leftover in path.glob("*"):
        leftover.unlink()


@contextmanager
def lock(path: Path, busy: str | None = None) -> Iterator[None]:
    """Hold an exclusive lock that dies with the process. Given a `busy` message, fail with it instead of waiting."""
    private_folder(path.parent)
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (fcntl.LOCK_NB if busy else 0))
        except BlockingIOError:
            raise ZouroborosError(busy) from None
        yield
    finally:
        os.close(descriptor)
