"""Slips in which a file or folder was not where the agent looked."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from zouroboros.adapters.shell import word_set
from zouroboros.core.work import Call
from zouroboros.memory.lessons import errors
from zouroboros.memory.lessons.shapes import alike, is_flag
from zouroboros.memory.lessons.slips import Fix, Slip, printable
from zouroboros.memory.lessons.trails import REACH, Step, Trail, repository, resolve, steps_of

_PATH = re.compile(r"[\w.~/@+-][\w.~/@+ \[\]-]*")
_COMMON_NAME = re.compile(r"(?i)(?:readme|index|__init__|main|mod|package|makefile|claude|agents)\b")
_TEST_MARK = re.compile(r"^test_|[._-](?:test|spec)s?$")
_RIVALS = [  # files that do one job for different tools
    word_set("Makefile justfile Justfile Taskfile.yml mise.toml"),
    word_set("requirements.txt setup.py setup.cfg pytest.ini Pipfile pyproject.toml"),
    word_set("package-lock.json pnpm-lock.yaml yarn.lock bun.lock"),
]
_PATTERN_FIRST = ("grep", "rg", "sed", "awk", "jq")
_NO_PATHS = ("echo", "printf", "export")


def paths_of(call: Call) -> list[str]:
    """The absolute paths that a call used, or that its words may stand for."""
    if call.kind in ("read", "edit", "search"):
        return [resolve(call.cwd, call.target)] if call.target else []
    return [resolve(step.folder, word) for step in steps_of(call) if step.worked for word in _path_words(step)]


def _path_words(step: Step) -> list[str]:
    if step.shape.program in _NO_PATHS:
        return []
    words = [word for word in step.words[0 if "/" in step.words[0] else 1 :] if not is_flag(word)]
    return list(filter(_PATH.fullmatch, words[step.shape.program in _PATTERN_FIRST :]))


class Missing(NamedTuple):
    written: str  # the path as the call gave it
    folder: str  # where it was sought from
    by_cd: bool = False


def missing_path(call: Call) -> Missing | None:
    """The path that a failed call did not find."""
    if not (complaint := errors.lines_with(errors.MISSING_PATH, call.output)):
        return None
    if call.kind in ("read", "edit", "search"):
        is_about_path = call.target and not errors.TEXT_MISMATCH.search(call.output)
        return Missing(call.target, call.cwd or "/") if is_about_path else None
    for step in steps_of(call):
        for word in _path_words(step):
            is_path = "/" in word or "." in word.strip(".") or (step.shape.looks and word not in step.shape.head)
            if is_path and errors.names(complaint, word.removeprefix("./").rstrip("/.")):
                return Missing(word, step.folder, step.words[0] == "cd")
    return None


def stale_folder_slip(trail: Trail, index: int, missing: Missing) -> Slip | None:
    """A path was written from the project's root while the shell stood further down."""
    failure = trail.calls[index]
    here, start = trail.relative(missing.folder, failure.project), missing.written.removeprefix("./").rstrip("/")
    moved_before = missing.folder == failure.cwd and here != "." and not start.startswith(("/", ".."))
    if not moved_before or not (f"{start}/".startswith(f"{here}/") or f"/{here}".endswith(f"/{start}")):
        return None
    wanted = {step.shape.program for step in steps_of(failure) if not step.shape.looks}
    for call in trail.after(index):
        again = any(step.shape.program in wanted for step in steps_of(call)) or any(start in p for p in paths_of(call))
        if again and call.outcome == "success":
            wrong = "`cd` to a relative path fails when an earlier call has already moved the shell there"
            right = "the working directory carries over between calls, so leave the `cd` out or use absolute paths"
            return Slip(("folder",), "", [Fix(wrong, right, call.at, "", (), reach="tool")])
    return Slip(("folder",), "", [])


def path_slip(trail: Trail, index: int, missing: Missing) -> Slip | None:
    failure = trail.calls[index]

    def seen_in(calls: Iterable[Call]) -> list[str]:
        return [trail.relative(p, failure.project) for c in calls if c.outcome == "success" for p in paths_of(c)]

    wrong = trail.relative(resolve(missing.folder, missing.written), failure.project)
    known = set(seen_in(trail.calls[max(index - REACH, 0) : index]))
    if wrong in known or not printable([wrong]):  # one that was there has been moved or deleted
        return None
    fixes: dict[tuple[str, str], Fix] = {}
    searched = opened = False
    for call in trail.after(index):
        for right in seen_in([call]):
            if right == wrong:  # it has been created since
                return None
            if call.tool != "Write" and printable([right]) and not any(fix.sure for fix in fixes.values()):
                discovered = searched and not opened and right not in known
                found = (
                    _entered(wrong, right, failure, call)
                    if missing.by_cd
                    else _fixes(wrong, right, failure, call, discovered)
                )
                fixes = {(fix.topic, fix.right): fix for fix in found} | fixes
                opened = opened or (discovered and bool(splitext(right)[1]))
        searched = searched or call.kind == "search" or call.target.startswith(("ls", "find", "rg", "fd", "grep"))
    return Slip(("path", repository(failure.project)), wrong, list(fixes.values()))


def _entered(wrong: str, right: str, failure: Call, call: Call) -> Iterator[Fix]:
    """The commands that were to follow a failed `cd` worked in another folder."""
    steps, meant = steps_of(call), {step.shape.name for step in steps_of(failure)}
    near = alike(basename(wrong), basename(right))
    is_entered = any(
        step.words[0] == "cd" and basename(step.words[-1].rstrip("/")) == basename(right) for step in steps
    )
    if is_entered and (near or meant <= {step.shape.name for step in steps}):
        yield Fix(
            f"`{wrong}/` does not exist", f"the folder is `{right}/`", call.at, wrong, (f"path:{right}",), sure=near
        )


def _fixes(wrong: str, right: str, failure: Call, call: Call, discovered: bool) -> Iterator[Fix]:
    """What `right` says about `wrong`, if their names are related or it was the first file that a search led to."""
    (stem, suffix), (new_stem, new_suffix) = splitext(basename(wrong)), splitext(basename(right))
    by_name = failure.kind != "shell" and failure.tool.istitle()
    complaint = f"{failure.tool} of `{wrong}` fails, as it does not exist" if by_name else f"`{wrong}` does not exist"
    noun = "file" if new_suffix or call.kind in ("read", "edit") else "path"
    exact = Fix(complaint, f"the {noun} is `{right}`", call.at, wrong, (f"path:{right}",))
    beside, same_type = (
        dirname(wrong) == dirname(right),
        alike(suffix, new_suffix) or {suffix, new_suffix} == {".yml", ".yaml"},
    )
    if basename(wrong) == basename(right):
        yield exact._replace(sure=not _COMMON_NAME.match(stem))
        old, new = _differing_folders(wrong, right)
        if old and new:
            yield Fix(
                f"Files looked for in `{old}/` are not there",
                f"they are in `{new}/`",
                call.at,
                old,
                (f"under:{new}",),
                vague=2,
            )
    elif stem == new_stem and (beside or same_type or discovered):
        yield exact._replace(sure=beside and (same_type or discovered))
        if beside and suffix and new_suffix:
            advice, marks = f"they end in `{new_suffix}`", (f"suffix:{new_suffix}",)
            yield Fix(f"Files looked for as `*{suffix}` do not exist", advice, call.at, suffix, marks, vague=2)
    elif right == dirname(wrong):
        if not suffix and (call.kind == failure.kind == "search" or call.target.startswith(("rg", "grep"))):
            yield exact._replace(right=f"search `{right}` instead", vague=1)
    elif (_TEST_MARK.search(stem) and not _TEST_MARK.search(new_stem)) or _TEST_MARK.sub("", new_stem) == stem:
        return  # a test file does not stand in for the code, nor the code for its test
    elif re.sub(r"\d", "", wrong) == re.sub(r"\d", "", right):
        return  # nor one of a numbered series by opening another
    elif right.startswith(wrong.removesuffix(suffix) + "/") or (
        beside and bool(suffix) == bool(new_suffix) and alike(stem, new_stem)
    ):
        yield exact
    else:
        is_rival = beside and any({basename(wrong), basename(right)} <= kin for kin in _RIVALS)
        is_special = _COMMON_NAME.match(new_stem) or (_TEST_MARK.search(new_stem) and "test" not in stem)
        if is_rival or (discovered and suffix and same_type and not is_special):
            yield exact._replace(right=f"use `{right}` instead", vague=1)


def _differing_folders(wrong: str, right: str) -> tuple[str, str]:
    """Two paths without the ending that they share, keeping a folder of the wrong one where it has any."""
    old, new = dirname(wrong), dirname(right)
    while "/" in old and basename(old) == basename(new):
        old, new = dirname(old), dirname(new)
    return old, new
