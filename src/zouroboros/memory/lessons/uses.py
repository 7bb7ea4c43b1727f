"""Notices when the right form that a lesson teaches is used with success."""

import json
import re
from collections.abc import Iterator, Sequence
from posixpath import splitext
from typing import NamedTuple

from zouroboros.core.work import Call
from zouroboros.memory.lessons.paths import paths_of
from zouroboros.memory.lessons.shapes import Words
from zouroboros.memory.lessons.tools import arguments_of
from zouroboros.memory.lessons.trails import Trail, repository, steps_of

HOUR = 3_600


class Form(NamedTuple):
    signature: str
    since: float
    scope: str | None
    has: Words  # the end of the first stands in the call's target or is its tool, which makes for a quick test
    lacks: Words


def confirmations(trail: Trail, forms: Sequence[Form]) -> Iterator[tuple[str, Call]]:
    """For each form, its first use in every hour."""
    calls = [call for call in trail.calls if call.outcome == "success"]
    homes = {project: repository(project) for project in {call.project for call in calls}}
    for form in forms:
        if not form.has or (form.scope is not None and form.scope not in homes.values()):
            continue
        clue, has, hour = re.split("[/:]", form.has[0])[-1], set(form.has), -1.0
        is_there = re.compile(re.escape(clue) + ("/" if form.has[0].startswith("under:") else r"/?(?![\w/])")).search
        flags = [mark for mark in form.has if mark.startswith("-")]
        for call in [c for c in calls if (clue in c.target and is_there(c.target)) or clue == c.tool]:
            if call.at < form.since or call.at // HOUR == hour or not all(flag in call.target for flag in flags):
                continue
            if form.scope in (None, homes[call.project]) and any(
                has <= found and found.isdisjoint(form.lacks) for found in marks(trail, call)
            ):
                hour = call.at // HOUR
                yield form.signature, call


def marks(trail: Trail, call: Call) -> Iterator[set[str]]:
    """What can be told of a call: one set for each of its commands, for its arguments, and for each of its paths."""
    for step in steps_of(call):
        if step.worked and step.shape.program not in ("echo", "printf", "which", "command", "type"):
            yield {*step.words, *step.shape.flags, f"in:{trail.relative(step.folder, call.project)}"}
    if call.kind != "shell":
        arguments = arguments_of(call)
        yield {call.tool, *arguments, *(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in arguments.items())}
    for path in (trail.relative(path, call.project) for path in paths_of(call)):
        folders = (path[:end] for end, character in enumerate(path) if character == "/")
        yield {f"path:{path}", f"suffix:{splitext(path)[1]}", *(f"under:{folder}" for folder in folders)}
