"""Finds the transcripts and notes under some paths."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from zouroboros.core.errors import ZouroborosError

NOTES, TRANSCRIPTS = (".md", ".markdown"), (".jsonl", ".jsonl.zst")
_NEVER_ENTERED = frozenset({".git", "node_modules", ".venv", "venv", "site-packages", ".zouroboros"})
_HOST_FOLDER = re.compile(r"/(?:tool-results|subagents|session-memory|\.claude/projects|\.codex/\w*sessions)/")


def usual_places() -> list[Path]:
    """The folders in which Claude Code and Codex keep transcripts, as far as they exist."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    codex = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    places = (claude / "projects", codex / "sessions", codex / "archived_sessions")
    return [place for place in places if os.path.isdir(place)]


def is_note(path: Path) -> bool:
    return path.suffix.lower() in NOTES


def find(paths: Sequence[Path], problems: list[str]) -> list[Path]:
    """Each file once. One that is named outright is taken whatever it is called and wherever it lies."""
    found: list[Path] = []
    for path in paths:
        if os.path.isdir(path):
            found += _walk(path.resolve(), problems)
        elif os.path.isfile(path):
            found.append(path.resolve())
        else:
            raise ZouroborosError(
                f"{path} is no file or folder. Name a transcript, a Markdown note or a folder of them."
            )
    unique = set(found)
    return sorted(path for path in unique if not (path.suffix == ".zst" and path.with_suffix("") in unique))


def problem(path: object, error: OSError) -> str:
    return f"{path} could not be read: {error.strerror or error}."


def _walk(root: Path, problems: list[str]) -> Iterator[Path]:
    hosts = tuple(f"{place.resolve()}/" for place in usual_places())
    for folder, folders, names in os.walk(root, onerror=lambda error: problems.append(problem(error.filename, error))):
        folders[:] = [name for name in folders if name not in _NEVER_ENTERED]
        # A session's own files lie in a folder that is named after its transcript.
        hosts += tuple(f"{folder}/{name}/" for name in set(folders) & {name.removesuffix(".jsonl") for name in names})
        is_hosts = f"{folder}/".startswith(hosts) or _HOST_FOLDER.search(f"{folder}/")
        for name in names:
            path = Path(folder, name)
            if (name.endswith(TRANSCRIPTS) or (is_note(path) and not is_hosts)) and os.path.isfile(path):
                yield path
