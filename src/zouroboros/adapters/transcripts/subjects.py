"""The subject of a commit, or the title of a pull request, that a command line makes."""

import re
from collections.abc import Sequence

from zouroboros.adapters.shell import commands, program
from zouroboros.adapters.transcripts.harvest import Origin
from zouroboros.core.redact import redact

SUBJECT_LENGTH = 300
_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] (.+)", re.MULTILINE)
_REFUSED = re.compile(r"nothing (?:added )?to commit|no changes added|^(?:fatal|error):|(?i:\bfailed\b)", re.MULTILINE)
_HEREDOC_START = re.compile(r"<<[^\n]*+\s*+(.*)")


def intended(line: str) -> tuple[Origin, str] | None:
    """What the line sets out to publish, with as much of its subject as can be read before it runs."""
    if not (("git " in line and " commit" in line) or "pr create" in line or "mr create" in line):
        return None
    for words, _, _ in commands(line):
        name = program(words[0]) if words else ""
        if name == "git" and "commit" in words[:6] and "--dry-run" not in words:
            message = _option(words, r"-[a-z]*m|--message")
            if "--amend" in words and not message:
                return None
            if _option(words, "-[a-z]*F|--file") == "-":
                message = line[line.find(" commit") :]
            return "commit", _first_line(message)
        if name in ("gh", "glab") and words[2:3] == ("create",):
            return "pull_request", _first_line(_option(words, "-t|--title"))
    return None


def committed(output: str) -> list[str]:
    """The lines in which git reports a commit."""
    return [redact(match[0].rstrip())[: 2 * SUBJECT_LENGTH] for match in _COMMITTED.finditer(output)]


def refused(output: str) -> bool:
    """Whether a line that exited with 0, and in which git reports no commit, shows that none was made."""
    return bool(_REFUSED.search(output))


def subject_of(report: str) -> str:
    return report.partition("] ")[2]


def _option(words: Sequence[str], names: str) -> str:
    for word, following in zip(words, (*words[1:], ""), strict=True):
        name, joined, value = word.partition("=")
        if re.fullmatch(names, name):
            return value if joined else following
    return ""


def _first_line(message: str) -> str:
    if heredoc := _HEREDOC_START.search(message):
        message = heredoc[1]
    elif message.startswith("$") or "$(" in message:
        return ""
    return redact(message.strip()).partition("\n")[0][:SUBJECT_LENGTH]
