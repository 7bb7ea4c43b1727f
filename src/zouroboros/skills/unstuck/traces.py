"""Reads a trace: a Claude Code or Codex transcript, or JSON Lines of action, result and score."""

import json
from pathlib import Path
from typing import Any

import msgspec

from zouroboros.adapters.transcripts.reader import is_compressed
from zouroboros.adapters.transcripts.steps import as_text, steps_of
from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.work import Step


class _Line(msgspec.Struct):
    action: Any
    result: Any
    score: float | None = None


def read(path: Path) -> tuple[list[Step], list[int]]:
    """The steps, and the numbers of a transcript's unreadable lines, not counting blank ones."""
    if str(path) != "-" and path.is_file() and not _has_steps(path):
        if transcript := steps_of(path):
            return transcript
        if is_compressed(path):
            raise ZouroborosError(f"{path} holds no transcript. Decompress it, or name a Claude Code or Codex one.")
    return [Step(as_text(s.action), as_text(s.result), s.score) for s in documents.load_lines(path, _Line)], []


def _has_steps(path: Path) -> bool:
    """Steps may carry a `type` as transcripts do, so their own keys decide."""
    with path.open("rb") as file:
        try:
            return "action" in json.loads(file.readline(documents.MAX_LINE))
        except (ValueError, TypeError, RecursionError):
            return False
