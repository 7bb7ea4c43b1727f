"""Describes a tool call in terms that no host owns: its kind, its target and its other arguments."""

import re
import shlex
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from zouroboros.core.redact import MASK, is_secret_name, redacted_start
from zouroboros.core.work import CallKind

TARGET_LENGTH, VALUE_LENGTH, NAME_LENGTH, MOST_ARGUMENTS = 4_000, 200, 1_000, 40
OMITTED = "…"

_TOOLS: dict[CallKind, str] = {
    "shell": "bash powershell shell shell_command local_shell exec_command container.exec",
    "read": "read notebookread read_file view_image",
    "edit": "edit multiedit write notebookedit apply_patch",
    "search": "grep glob ls grep_files list_dir",
    "skill": "skill slashcommand",
    "agent": "task agent spawn_agent",
}
_KINDS = {tool: kind for kind, tools in _TOOLS.items() for tool in tools.split()}
_PATHS = ("file_path", "notebook_path", "path", "dir_path")
_TARGETS: dict[CallKind, tuple[str, ...]] = {
    "shell": ("command", "cmd"),
    "read": _PATHS,
    "edit": _PATHS,
    "search": _PATHS,
    "skill": ("skill", "command"),
    "agent": ("subagent_type", "agent_type"),
    "other": ("url", "filePath", *_PATHS),
}
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*\\?['"]?([A-Za-z_][\w-]*+)['"]?[^\n]*+\n?""")
_WRAPPER = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|k)?sh|pwsh|powershell)(?:\.exe)?")


def kind_of(tool: str) -> CallKind:
    return _KINDS.get(tool.lower(), "other")


def target_of(kind: CallKind, input: Mapping[str, Any]) -> tuple[str, str]:
    """The name of the argument that says what the call acts on, and its text."""
    for name in _TARGETS[kind]:
        if isinstance(value := input.get(name), str):
            return name, value
        if kind == "shell" and isinstance(value, list):
            argv = [str(word) for word in value]
            wrapped = len(argv) >= 3 and argv[-2] in ("-lc", "-c", "-Command") and _WRAPPER.fullmatch(argv[0])
            return name, argv[-1] if wrapped else shlex.join(argv)
    return "", ""


def stored_target(kind: CallKind, target: str) -> str:
    if kind == "skill":
        target = target.lstrip("/").partition(" ")[0]
    elif kind == "shell" and "<<" in target:
        target = _without_heredocs(target)
    return redacted_start(target, TARGET_LENGTH)


def stored_arguments(input: Mapping[str, Any], but: str) -> str:
    kept: dict[str, object] = {}
    for name, value in input.items():
        if name != but and len(kept) < MOST_ARGUMENTS:
            name, is_secret = _argument(name)
            if is_secret:
                value = MASK
            elif isinstance(value, str):
                value = label(value) if len(value) <= VALUE_LENGTH and "\n" not in value else OMITTED
            elif isinstance(value, list | dict):
                value = OMITTED
            kept[name] = value
    return msgspec.json.encode(kept).decode()


def label(text: str) -> str:
    """A name, id or path, fit to be stored."""
    return redacted_start(text, NAME_LENGTH)


@lru_cache(maxsize=512)
def _argument(name: str) -> tuple[str, bool]:
    return label(name), is_secret_name(name)


def _without_heredocs(line: str) -> str:
    """The line with each heredoc emptied, so that it still parses as shell."""
    kept, at = [], 0
    while opening := _HEREDOC.search(line, at):
        kept.append(line[at : opening.end()])
        closing = re.compile(rf"^[ \t]*{opening[1]}(?![^\s)\"])", re.MULTILINE).search(line, opening.end())
        at = closing.start() if closing else len(line)
    return "".join(kept) + line[at:]
