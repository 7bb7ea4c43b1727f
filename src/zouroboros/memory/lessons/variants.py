"""Fixes that change the command itself: another program, subcommand, flag or argument."""

import re
from collections.abc import Iterator
from itertools import pairwise
from posixpath import basename

from zouroboros.adapters.shell import TASK_RUNNERS, is_check, program, word_set
from zouroboros.memory.lessons import errors
from zouroboros.memory.lessons.shapes import READERS, Shape, Words, alike, is_flag
from zouroboros.memory.lessons.slips import Fix, Reach, code, printable, spelled
from zouroboros.memory.lessons.trails import Step

_FAMILIES = [
    word_set(names)
    for names in (
        "npm pnpm yarn bun",
        "pip uv poetry pipx pdm pipenv conda",
        "make just task mise",
        "rg grep ag ack",
        "fd find",
        "docker podman docker-compose",
        "curl wget",
        "python py",
        "terraform tofu",
    )
]
_GENERAL_TOOLS = READERS | word_set("git gh glab tar date curl pip brew apt apt-get cp mkdir ln base64 mktemp")
_RECKLESS = re.compile(r"sudo|--force.*|--no-verify|--hard|--insecure|--no-gpg-sign|--admin|-rf|777|kill|pkill|eval")
_DODGES = re.compile(
    r"-(?:[kmtu]|run|short|Dtest|DskipTests)|--(?:deselect|ignore.*|skip.*|exclude.*|grep|lf|last-failed|fix|write"
    r"|update.*|test-?[Nn]ame.*|testPath.*|passWithNoTests|max-warnings|exit-zero|retry|retries|lib|co|collect-only)"
)
_UMBRELLAS = ("check", "verify", "ci", "validate")
MOST_CHANGES = 4


def is_reckless(words: Words) -> bool:
    """Whether a command gets past a failure by force, which is never to be taught."""
    return any(map(_RECKLESS.fullmatch, words)) or (words[0] == "git" and "-f" in words)


def reach_of(shape: Shape) -> Reach:
    if "/" in shape.name or (shape.program in TASK_RUNNERS and shape.purpose != "install"):
        return "project"
    return "tool" if shape.program in _GENERAL_TOOLS else "either"


def flag_fixes(failed: Step, fixed: Step, flag: str) -> Iterator[Fix]:
    """The same command worked without the flag that it refused."""
    old, new = failed.shape, fixed.shape
    if old.head != new.head or flag in new.flags or flag in fixed.words:
        return
    reach: Reach = "project" if reach_of(old) == "project" or old.program in TASK_RUNNERS else "tool"
    name = old.name if reach == "project" else spelled(old.head)
    dropped = Fix(
        f"`{name}` does not accept `{flag}`", "leave it out", fixed.call.at, "", old.head, (flag,), reach, True, 1
    )
    yield dropped
    added = _without(new.flags, old.flags)
    is_respelled = len(added) == 1 and alike(flag, added[0])
    if 0 < len(added) <= 2 and printable(added) and (is_respelled or _is_value(new, added, old)):
        sure = is_respelled or (len(added) == 1 and old.operands == new.operands)
        yield dropped._replace(right=f"use {code(added)} instead", has=(*old.head, *added), sure=sure, vague=0)


def program_fixes(failed: Step, fixed: Step, missing: str) -> Iterator[Fix]:
    """Something else did the job of a program that is not installed."""
    if not (found := _stand_in(failed, fixed, missing)):
        return
    words, sure = found
    reach: Reach = "tool"
    if words and ("/" in words[0] or words[0] in TASK_RUNNERS):
        reach = "project"
    elif len(words) > 1 and words[1] != "-m" and "-".join(words) != missing:
        reach = "either"
    if printable(words):
        advice = f"use {code(words)} instead" if words else "run the command without it"
        yield Fix(f"`{missing}` is not found", advice, fixed.call.at, "", words, (), reach, sure)


def _stand_in(failed: Step, fixed: Step, missing: str) -> tuple[Words, bool] | None:
    """The words that took the program's place, and whether that is beyond doubt."""
    old, new = failed.words[failed.words.index(missing) :], fixed.words
    if new[0] == missing or ("--version" in new and "--version" not in old):
        return None
    if missing in new:
        return (new[: new.index(missing) + 1], True) if fixed.shape.head[0] == missing else None
    if "-".join(new[:2]) == missing:
        return new[:2], True
    if alike(missing, basename(new[0])) or _same_family(program(missing), program(new[0])):
        return new[:1], old[1:2] == new[1:2] or program(new[0]) == missing
    if new in (old[1:], old[2:]):
        return (), False
    if len(old) > 1 and old[1:] == new[1:] and not fixed.shape.looks:
        return new[:1], False
    if failed.shape.purpose == fixed.shape.purpose != "":
        return fixed.shape.launcher + fixed.shape.head, False
    return None


def unknown_verb(failed: Step) -> bool:
    """Whether the error says that the command's script, target or subcommand does not exist."""
    complaint = errors.lines_with(errors.BAD_VERB, failed.call.output)
    return any(errors.names(complaint, verb) for verb in failed.shape.verbs)


def verb_fixes(failed: Step, fixed: Step, at_once: bool) -> Iterator[Fix]:
    """Another command did the job of a script, target or subcommand that does not exist.

    One whose name says nothing counts only if it came `at_once`, after nothing but looking around.
    """
    old, new = failed.shape, fixed.shape
    verb, new_verb = old.verbs[-1], "".join(new.verbs[-1:])
    akin, same_job = _akin(old, new), old.purpose == new.purpose != ""
    near = akin and (alike(verb, new_verb) or any(word.lstrip("-") == verb for word in (*new.verbs, *new.rest)))
    checks = is_check(failed.words) and is_check(fixed.words) and (verb in _UMBRELLAS or new_verb in _UMBRELLAS)
    sibling = old.program == new.program and old.verbs[:-1] == new.verbs[:-1] and old.subjects == new.subjects
    unnamed = at_once and sibling and not new.purpose and new_verb not in ("", "clean")
    if near or (not new.looks and (same_job or checks or unnamed)):
        reach: Reach = "tool" if old.program == new.program and reach_of(old) != "project" else "project"
        yield from _replaced(failed, fixed, "does not exist", reach, sure=near or (akin and same_job))


def runner_fixes(failed: Step, fixed: Step) -> Iterator[Fix]:
    """The same job worked through another launcher, interpreter or package manager."""
    old, new = failed.shape, fixed.shape
    akin, same_job = _akin(old, new), old.purpose == new.purpose != ""
    wrapped = basename(old.head[-1]) == basename(new.head[-1]) and len(old.head) == 1
    respelled = akin and (old.verbs == new.verbs or (same_job and old.program != new.program))
    named = new.program != old.program and errors.names(failed.call.output, new.head[0])
    same_subjects = old.subjects == new.subjects
    if new.looks <= old.looks and ((same_subjects and (wrapped or respelled)) or (same_job and (named or wrapped))):
        reach: Reach = "tool" if reach_of(old) == reach_of(new) == "tool" else "project"
        yield from _replaced(failed, fixed, "fails", reach, sure=named and same_subjects)


def _replaced(failed: Step, fixed: Step, fault: str, reach: Reach, sure: bool) -> Iterator[Fix]:
    old, new = failed.shape, fixed.shape
    name, added = new.launcher + new.head, _without(new.flags, old.flags)
    if not printable(name + added):
        return
    wrong, topic = f"`{old.name}` {fault}", spelled(old.verbs)
    fix = Fix(wrong, f"use {code(name)} instead", fixed.call.at, topic, name, (), reach, sure, vague=1)
    yield fix
    if added:
        yield fix._replace(right=f"use {code(name + added)} instead", sure=False, vague=0)
    if old.program != new.program and _akin(old, new) and (old.verbs == new.verbs or old.purpose == new.purpose):
        advice = f"use `{new.head[0]}` instead of `{old.head[0]}`"
        yield fix._replace(right=advice, topic="", has=new.head[:1], sure=False, vague=2)


def argument_fixes(failed: Step, fixed: Step) -> Iterator[Fix]:
    """The same command worked with a few words added, dropped or replaced."""
    old, new, output = failed.shape, fixed.shape, failed.call.output
    gone, added = _without(old.rest, new.rest), _without(new.rest, old.rest)
    new_flags = tuple(word.partition("=")[0] for word in added if is_flag(word))
    if not 0 < len(gone) + len(added) <= MOST_CHANGES or new.looks > old.looks:
        return
    narrowed = any(map(_DODGES.fullmatch, new_flags)) or (old.operands and not new_flags)
    if narrowed and not gone and is_check(failed.words):
        return  # it passed by checking less
    if errors.is_ordinary(output) and (gone or not is_flag(added[0])):
        return
    blamed = any(errors.names(output, part) for word in gone for part in word.split("="))
    if not all(map(is_flag, gone)) and not (blamed or (len(gone) == len(added) == 1 and alike(*gone, *added))):
        return  # it was run on something else
    sure = not gone and bool(new_flags) and all(errors.names(output, flag) for flag in new_flags)
    exact = (_numberless(gone), _numberless(added))
    vague = (tuple(word.partition("=")[0] for word in gone if is_flag(word)), new_flags)
    for vagueness, (before, after) in enumerate((exact, vague)):
        if before == after or not printable(before + after) or (vagueness and len(before) < len(gone) - len(before)):
            continue
        is_general = all(not word or (is_flag(word) and "=" not in word) for word in before + after)
        if not before:
            advice = f"add {code(after)}"
        else:
            advice = f"use {code(after)} instead of {code(before)}" if after else f"leave out {code(before)}"
        reach = reach_of(old) if is_general else "project"
        wrong = f"{code((*old.launcher, *old.head, *before))} fails"
        topic, marks = (
            spelled((*old.verbs, errors.opening(output))),
            old.head + (after if is_general else new_flags or after),
        )
        yield Fix(
            wrong, advice, fixed.call.at, topic, marks, _without(before, after), reach, sure and is_general, vagueness
        )


def _is_value(new: Shape, added: Words, old: Shape) -> bool:
    """Whether every operand that is new is the value of an added flag."""
    values = {after for before, after in pairwise(new.rest) if before in added}
    return set(new.operands) <= {*old.operands, *values}


def _akin(one: Shape, other: Shape) -> bool:
    return alike(one.program, other.program) or _same_family(one.program, other.program)


def _same_family(one: str, other: str) -> bool:
    return any(one in family and other in family for family in _FAMILIES)


def _without(words: Words, others: Words) -> Words:
    return tuple(word for word in words if word not in others)


def _numberless(words: Words) -> Words:
    """The ids in a URL's path differ from one time to the next."""
    return tuple(re.sub(r"(?<=/)\d+(?=/|$)", "N", word) for word in words)
