"""Groups failures by their cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from zouroboros.adapters.shell import commands, is_check
from zouroboros.memory.database import Database
from zouroboros.memory.lessons import errors

EXAMPLES = 3
EXAMPLE_LENGTH = 160


def _says(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.IGNORECASE).search


_CAUSES: tuple[tuple[str, Callable[[str], object]], ...] = (
    ("A file was edited before it was read", errors.UNREAD.search),
    ("A file changed between reading and editing it", errors.STALE.search),
    ("The text to replace was missing, or not unique", errors.TEXT_MISMATCH.search),
    ("A merge conflict", errors.CONFLICT.search),
    ("A service refused the connection", errors.REFUSED.search),
    ("A test failed", errors.is_red_test),
    ("The compiler or a linter rejected the code", errors.BAD_CODE.search),
    ("A time-out, rate limit, lock or network fault", errors.OUTAGE.search),
    ("A program is not installed", errors.MISSING_PROGRAM.search),
    ("A command was given a flag that it does not accept", errors.BAD_FLAG.search),
    ("A script, target or subcommand does not exist", errors.BAD_VERB.search),
    ("A module or package is missing", _says(r"no module named|cannot find (?:module|package)")),
    ("A file or folder does not exist", _says(r"no such file|ENOENT|(?:file|path|directory) (?:does )?not")),
    ("Permission was denied", _says(r"permission denied|EACCES|not permitted|unauthori[sz]ed|forbidden")),
    ("A tool was given invalid arguments", _says(r"validation ?error|invalid (?:argument|param)")),
)


class Cause(NamedTuple):
    cause: str
    failures: int
    sessions: int  # failures that `track` recorded belong to none
    examples: list[str]


def group_failures(db: Database, since: float, until: float) -> list[Cause]:
    """The causes of the failures after `since` and up to `until`, commonest first, with the newest examples."""
    rows = db.execute(
        """
        SELECT at, id, session, kind, tool, target, output FROM tool_calls
        WHERE outcome = 'failure' AND at > :since AND at <= :until
        UNION ALL
        SELECT at, id, session, 'skill', skill, '', coalesce(error, '') FROM skill_executions
        WHERE outcome = 'failure' AND session IS NULL AND at > :since AND at <= :until
        ORDER BY at DESC, id
        """,
        {"since": since, "until": until},
    )
    failures: Counter[str] = Counter()
    sessions: dict[str, set[str | None]] = defaultdict(set)
    examples: dict[str, list[str]] = defaultdict(list)
    for _, _, session, kind, tool, target, output in rows:
        cause, evidence = _cause(target if kind == "shell" else "", output)
        action = target if kind == "shell" else f"{tool} {target.rpartition('/')[2]}"
        failures[cause] += 1
        sessions[cause].add(session)
        example = _shortened(": ".join(filter(None, (_shortened(action, 60), evidence))), EXAMPLE_LENGTH)
        if len(examples[cause]) < EXAMPLES and example not in examples[cause]:
            examples[cause].append(example)
    causes = [Cause(cause, count, len(sessions[cause] - {None}), examples[cause]) for cause, count in failures.items()]
    return sorted(causes, key=lambda cause: (-cause.failures, -cause.sessions, cause.cause))


def _cause(command: str, output: str) -> tuple[str, str]:
    """A label, and the line of the output that earns it."""
    for label, shows_it in _CAUSES:
        if lines := "\n".join(filter(shows_it, output.splitlines())):
            return label, errors.message(lines)
    line = errors.message(output)
    if errors.MISSING_VARIABLE.search(line) and errors.VARIABLE.search(line):
        return "An environment variable is not set", line
    if any(is_check(part.words) for part in commands(command)):
        return "A check failed for another reason", line
    return (f'Failed with "{_shortened(errors.gist(line), 80)}"' if line else "Failed without a message"), line


def _shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
