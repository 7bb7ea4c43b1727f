"""A session's calls as one trail for each agent, with command lines taken apart and paths made comparable."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from zouroboros.adapters.git import WORKTREE_FOLDERS
from zouroboros.adapters.shell import ASSIGNMENT, commands, only_reads
from zouroboros.core.work import Call
from zouroboros.memory.database import Database
from zouroboros.memory.lessons.shapes import Shape, Words, shape_of

REACH = 25
"""How many calls after a failure its fix may come."""
PATIENCE = 3_600.0
"""And how many seconds."""

_HOME = re.compile(r"^/(?:Users|home)/[^/]+(?=/|$)")
_WRITES_FILE = re.compile(r"\b(?:cat|echo|printf)\b[^|;&\n]{0,200}(?<![\d&])>(?!\s*/dev/|&)")


class Step(NamedTuple):
    """One command of a shell call."""

    words: Words
    shape: Shape
    env: Words  # its own assignments, or those that it exports
    folder: str
    worked: bool
    call: Call


def repository(project: str | None) -> str:
    """What clones have in common. A path in another person's home means nothing here, so only its last name counts."""
    if project and _HOME.match(project) and not _within(project, posixpath.expanduser("~")):
        return posixpath.basename(project)
    return project or ""


def steps_of(call: Call) -> list[Step]:
    if call.kind != "shell":
        return []
    steps, folder = [], call.cwd or call.project or "/"
    for words, env, then in commands(call.target):
        if words[:1] == ("env",) and (own := tuple(takewhile(ASSIGNMENT.match, words[1:]))):
            words, env = words[1 + len(own) :], env + own
        if not words or words[0] == "export":
            words, env = ("export",), env + tuple(filter(ASSIGNMENT.match, words))
        steps.append(Step(words, shape_of(words), env, folder, call.outcome == "success" and then != "||", call))
        if words[0] in ("cd", "pushd") and len(words) > 1:
            folder = resolve(folder, words[-1])
    return steps


def edits(call: Call) -> bool:
    """Whether a call changed files by hand, which may be what mended a failure."""
    if call.kind != "shell":
        return call.kind in ("edit", "agent") and call.outcome != "failure"
    if only_reads(call.target):
        return False
    redirected = ">" in call.target and _WRITES_FILE.search(call.target)
    return bool(redirected) or any(shape_of(words).writes for words, _, _ in commands(call.target) if words)


def resolve(folder: str | None, path: str) -> str:
    return posixpath.normpath(path if path.startswith("~") else posixpath.join(folder or "/", path))


class Trail:
    def __init__(self, calls: list[Call]) -> None:
        self.calls = calls
        self._folders = sorted({call.cwd for call in calls if call.cwd}, key=lambda folder: (len(folder), folder))

    def after(self, index: int) -> list[Call]:
        """The calls that may hold the fix for the one at `index`."""
        failure = self.calls[index]
        return [
            call
            for call in self.calls[index + 1 : index + 1 + REACH]
            if call.at - failure.at <= PATIENCE and call.outcome in ("success", "failure")
        ]

    def relative(self, path: str, project: str | None) -> str:
        """An absolute path as seen from the root of its checkout, whichever worktree that is."""
        project = project or "/"
        marker = next((marker for marker in WORKTREE_FOLDERS if marker in path), None)
        if marker or not _within(path, project):
            worktrees = (f for f in self._folders if (marker in f if marker else not _within(project, f)))
            if root := next((folder for folder in worktrees if _within(path, folder)), None):
                return _below(root, path)
            return path.partition(marker)[2].partition("/")[2] or "." if marker else _HOME.sub("~", path)
        return _below(project, path)


def _below(folder: str, path: str) -> str:
    return path[len(folder) :].lstrip("/") or "."


def _within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def trails(db: Database, session: str) -> Iterator[Trail]:
    threads: dict[str, list[Call]] = {}
    rows = db.execute(f"SELECT {', '.join(Call._fields)} FROM tool_calls WHERE session = ? ORDER BY at, seq", [session])
    for call in map(Call._make, rows):
        threads.setdefault(call.thread, []).append(call)
    return (Trail(threads[thread]) for thread in sorted(threads))
