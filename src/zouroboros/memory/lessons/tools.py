"""Slips in the use of the host's own tools and of MCP tools: wrong arguments, or the wrong order."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from zouroboros.adapters.transcripts.tools import OMITTED
from zouroboros.core.work import Call
from zouroboros.memory.lessons import errors
from zouroboros.memory.lessons.paths import paths_of
from zouroboros.memory.lessons.shapes import alike
from zouroboros.memory.lessons.slips import Fix, Slip, printable
from zouroboros.memory.lessons.trails import Trail, resolve

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?")
_TYPES = {list: "a list", dict: "an object", bool: "true or false", int: "a number", float: "a number"}
_TARGETS = {"skill": "skill", "agent": "subagent_type", "search": "path"}
_UNEXPECTED = re.compile(r"(?i)unexpected (?:parameter|argument) [`'\"](\w+)")
_PROSE = ("description", "prompt")
_LONGEST_VALUE = 40


def arguments_of(call: Call) -> dict[str, Any]:
    try:
        arguments = dict(json.loads(call.arguments))
    except (ValueError, TypeError):
        arguments = {}
    return {_TARGETS[call.kind]: call.target, **arguments} if call.kind in _TARGETS and call.target else arguments


def tool_slip(trail: Trail, index: int) -> Slip | None:
    failure = trail.calls[index]
    later = [call for call in trail.after(index) if call.outcome == "success"]
    if failure.kind == "edit":
        if errors.UNREAD.search(failure.output):
            return _read_first(failure, later, "unread", "has not been read in this session", "Read the file first")
        if errors.STALE.search(failure.output):
            return _read_first(failure, later, "stale", "has changed since it was read", "Read the file again first")
        if errors.TEXT_MISMATCH.search(failure.output):
            return None
    if not printable([failure.tool]):
        return None
    if failure.kind == "read" and errors.IS_FOLDER.search(failure.output):
        return _folder_read(failure, later)
    line, given = errors.message(failure.output), arguments_of(failure)
    gist = errors.gist(line, (word for value in given.values() for word in str(value).split()))
    detail = " ".join((*(name for name in sorted(given) if errors.names(line, name)), gist))
    fixes = [fix for fix in _fixes(failure, later) if printable([fix.right.replace("`", "")])]
    return Slip(("tool", failure.tool), detail, fixes, errors.fragment(line), errors.fragment(gist))


def _read_first(failure: Call, later: list[Call], group: str, state: str, advice: str) -> Slip:
    path = resolve(failure.cwd, failure.target)
    uses = [call for call in later if path in paths_of(call)]
    edited = [call for before, call in pairwise(uses) if before.kind != call.kind == "edit"]
    wrong = f"{failure.tool} fails on a file that {state}"
    fixes = [Fix(wrong, advice, call.at, "", (failure.tool,), reach="tool", sure=True) for call in edited[:1]]
    return Slip((group,), "", fixes)


def _folder_read(failure: Call, later: list[Call]) -> Slip:
    path = resolve(failure.cwd, failure.target)
    listed = [call for call in later if call.kind in ("search", "shell") and path in paths_of(call)]
    advice = "list it with `ls` or a file search, then read the files"
    fixes = [Fix(f"{failure.tool} fails on a folder", advice, call.at, "", (), reach="tool") for call in listed[:1]]
    return Slip(("folder read",), "", fixes)


def _fixes(failure: Call, later: list[Call]) -> Iterator[Fix]:
    old, wrong = arguments_of(failure), f"`{failure.tool}` fails"
    if "path" in old and (refused := _UNEXPECTED.search(failure.output)) and refused[1] not in old:
        old[refused[1]] = old.pop("path")  # a target is stored without the name under which it was passed
    server = failure.tool.rpartition("__")[0]
    between: dict[str, None] = {}
    for call in later:
        new = arguments_of(call)
        if call.tool != failure.tool:
            if re.search("(?i)no such tool|unknown tool", failure.output) and alike(call.tool, failure.tool):
                yield Fix(wrong, f"the tool is `{call.tool}`", call.at, "", (call.tool,), reach="tool", sure=True)
                return
            if server and call.tool.startswith(server):
                between[call.tool] = None
        elif call.kind in ("read", "edit") and call.target != failure.target:
            continue
        elif changes := list(_changes(failure, call, old, new)):
            yield from changes
            return
        elif new == old:
            for tool in between:
                yield Fix(wrong, f"call `{tool}` first", call.at, "", (call.tool,), reach="tool")
            return


def _changes(failure: Call, call: Call, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Fix]:
    """How the arguments differ, if the second call is plainly another try at the first."""
    changed = sorted(n for n in old.keys() | new.keys() if old.get(n) != new.get(n) and n not in _PROSE)
    blamed = [name for name in changed if errors.names(failure.output, name)]
    kept = sum(new.get(name) == value for name, value in old.items()) + (call.target == failure.target != "")
    renamed = {a: b for a in changed for b in changed if a not in new and b not in old and old[a] == new[b] != OMITTED}
    if not (blamed or renamed or len(changed) <= max(kept, 1)):
        return
    base = Fix(f"`{failure.tool}` fails", "", call.at, errors.opening(failure.output), (call.tool,), reach="tool")
    singles: list[Fix] = []
    for name in sorted({*blamed, *renamed}) if blamed else changed:
        fix = base._replace(sure=name in blamed)
        if name in renamed:
            advice = f"pass `{renamed[name]}` instead of `{name}`"
            singles.append(fix._replace(right=advice, has=(call.tool, renamed[name]), sure=True))
        elif name not in new:
            singles.append(fix._replace(right=f"leave out `{name}`", lacks=(name,)))
        elif name not in old:
            if name not in renamed.values():
                singles.append(fix._replace(right=f"pass `{name}`", has=(call.tool, name)))
        elif OMITTED in (old[name], new[name]):  # too long to have been stored, so only the error can say what it is
            if name in blamed and old[name] != OMITTED and re.search(r"(?i)\b(?:array|list)\b", failure.output):
                singles.append(fix._replace(right=f"pass `{name}` as a list", has=(call.tool, name)))
        elif (kind := _kind(new[name])) != _kind(old[name]):
            singles.append(fix._replace(right=f"pass `{name}` as {kind}", has=(call.tool, name)))
        elif _is_setting(name, old[name]) and _is_setting(name, new[name]):
            before, after = (json.dumps(value, ensure_ascii=False) for value in (old[name], new[name]))
            advice = f"set `{name}` to {after} instead of {before}"
            singles.append(base._replace(right=advice, has=(call.tool, f"{name}={after}"), reach="either"))
    yield from singles
    if 1 < len(singles) <= 3:
        singles.sort(key=lambda fix: bool(fix.lacks))
        yield base._replace(
            right=", and ".join(fix.right for fix in singles).replace("`, and pass `", "` and `"),
            has=tuple(dict.fromkeys(mark for fix in singles for mark in fix.has)),
            reach="tool" if all(fix.reach == "tool" for fix in singles) else "either",
            sure=all(fix.sure for fix in singles),
        )


def _is_setting(name: str, value: object) -> bool:
    """Whether a value may hold for the next call too, as prose and the number of a record do not."""
    return len(json.dumps(value)) <= _LONGEST_VALUE and not (name.lower().endswith("id") and str(value).isdigit())


def _kind(value: object) -> str:
    if not isinstance(value, str):
        return _TYPES.get(type(value), "null")
    return "a UUID" if _UUID.fullmatch(value) else "an ISO date" if _DATE.fullmatch(value) else "a string"
