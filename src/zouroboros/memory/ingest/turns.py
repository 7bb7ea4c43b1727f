"""Judges a turn, or the use of a skill, by the calls that were made in it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from zouroboros.adapters.shell import commands, is_check

_BOOKKEEPING = re.compile(r"Todo\w+|Task(?:Create|Update|List|Get)|\w+PlanMode|AskUserQuestion|ToolSearch|update_plan")
_SKILL_FILE = re.compile(
    r"\b(?:cat|sed|head|nl|bat|Get-Content) [^|;&\n]{0,300}skills/(?:[\w.-]+/){0,3}?([\w.-]+)/SKILL\.md"
)
_PURPOSES = {
    "test": re.compile(r"test|jest|spec\b|mocha|tox|nox|e2e"),
    "lint": re.compile(r"lint|ruff|clippy|vet\b|flake8|rubocop|fmt|format"),
    "build": re.compile(r"build|compile|tsc|mypy|pyright|typecheck"),
}


class Work(NamedTuple):
    """The columns of `tool_calls` that a verdict needs."""

    id: str
    thread: str
    turn: int
    at: float
    kind: str
    tool: str
    target: str
    outcome: str
    output: str


class Verdict(NamedTuple):
    outcome: Literal["success", "resolved", "failure", "unknown"]
    error: str | None = None


def verdict(calls: Sequence[Work], interrupted: bool) -> Verdict:
    """A failed check stands until a check of its sort passes; any other failure, until later work succeeds."""
    judged = [call for call in calls if _counts(call)]
    if not judged or interrupted or calls[-1].outcome == "declined":
        return Verdict("unknown")
    first = next((n for n, call in enumerate(judged) if call.outcome == "failure"), None)
    if first is None:
        return Verdict("success")
    standing: dict[str, Work] = {}
    for call in judged[first:]:
        is_look = call.kind in ("read", "search")
        if call.outcome == "failure":
            standing[_failed_at(call) or ("look" if is_look else "act")] = call
        elif standing:
            mended = {"look"} if is_look else {"look", "act"}
            if standing.keys() - mended:
                mended |= _vouches_for(_purposes(call))
            standing = {what: failure for what, failure in standing.items() if what not in mended}
    if first:  # a file that was looked for in vain does not spoil work that was done
        standing.pop("look", None)
    if not standing:
        return Verdict("resolved")
    last = max(standing.values(), key=lambda call: call.at)
    return Verdict("failure", f"{last.target[:200] or last.tool}\n{last.output}")


def skill_launches(calls: Sequence[Work]) -> Iterator[tuple[int, str]]:
    """Where a skill was launched, and its name. Codex launches one by reading its file."""
    for n, call in enumerate(calls):
        if call.outcome == "success" and (name := _skill(call)):
            yield n, name


def _skill(call: Work) -> str:
    if call.kind == "skill":
        return call.target
    read = "SKILL.md" in call.target and call.tool != "Bash" and _SKILL_FILE.search(call.target)
    return read[1] if read else ""


def _counts(call: Work) -> bool:
    if call.outcome not in ("success", "failure") or _skill(call):
        return False
    return call.kind != "other" or not _BOOKKEEPING.fullmatch(call.tool)


def _purposes(call: Work) -> list[str]:
    """What each check in a call is for. "check" is one whose name does not tell."""
    checks = (" ".join(words[:4]) for words, _, _ in commands(call.target) if is_check(words))
    found = (next((name for name, sign in _PURPOSES.items() if sign.search(check)), "check") for check in checks)
    return list(found) if call.kind == "shell" else []


def _failed_at(call: Work) -> str:
    purposes = set(_purposes(call))
    return "check" if len(purposes) > 1 else "".join(purposes)


def _vouches_for(purposes: list[str]) -> set[str]:
    if "check" in purposes:
        return {"check", *_PURPOSES}
    return {*purposes, *(["check"] if purposes else []), *(["build"] if "test" in purposes else [])}
