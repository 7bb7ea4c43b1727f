"""Slips in shell commands: finds the command that failed, and follows it until something like it works."""

import re
from collections.abc import Iterator
from posixpath import basename

from zouroboros.adapters.shell import only_reads
from zouroboros.memory.lessons import errors, preconditions, variants
from zouroboros.memory.lessons.shapes import is_flag
from zouroboros.memory.lessons.slips import Fix, Slip, printable
from zouroboros.memory.lessons.trails import Step, Trail, edits, steps_of


def command_slip(trail: Trail, index: int) -> Slip | None:
    call = trail.calls[index]
    steps = [step for step in steps_of(call) if printable([step.shape.name])]
    for step in steps:
        if flag := _refused_flag(step):
            found = (list(variants.flag_fixes(step, fixed, flag)) for fixed in _successes(trail, index, step))
            fixes = next(filter(None, found), []) or _follow(trail, index, step)
            return Slip(("flag", step.shape.program, *step.shape.verbs, flag), "", fixes)
        if missing := _missing_program(step):
            fixes = [fix._replace(wrong=f"`{missing}` is not found") for fix in _follow(trail, index, step, missing)]
            return Slip(("program", missing), "", fixes)
    failed = _culprit(steps, call.output)
    return _slip(trail, index, failed, _follow(trail, index, failed)) if failed else None


def check_slip(trail: Trail, index: int) -> Slip | None:
    """A red test or a compile error is a mistake only if it went away with no change to the code."""
    call = trail.calls[index]
    failed = _culprit(steps_of(call), call.output)
    fixes = _follow(trail, index, failed) if failed and printable([failed.shape.name]) else []
    return _slip(trail, index, failed, fixes) if failed and fixes else None


def _slip(trail: Trail, index: int, failed: Step, fixes: list[Fix]) -> Slip:
    call, line = failed.call, errors.message(failed.call.output)
    retries = [step for step in _successes(trail, index, failed) if _identity(step) == _identity(failed)]
    operands = (word for step in (failed, *retries[:1]) for word in step.shape.operands)
    gist = errors.gist(line, (*operands, basename(call.project or "")))
    quotes = errors.fragment(line), errors.fragment(gist)
    if variable := errors.MISSING_VARIABLE.search(line) and errors.VARIABLE.search(line):
        return Slip(("variable", variable[0]), "", fixes, *quotes)
    detail = " ".join((*failed.shape.verbs, *re.findall(r"""['"]([\w.:-]+)['"]""", line), gist))
    return Slip(("command", failed.shape.program), detail, fixes, *quotes)


def _refused_flag(step: Step) -> str | None:
    complaint = errors.lines_with(errors.BAD_FLAG, step.call.output)
    for flag in (word.partition("=")[0] for word in step.words[1:] if complaint and is_flag(word)):
        letter = re.search(r"option -- '?(\w)\b", complaint)
        if letter and flag[1] != "-" and letter[1] in flag and errors.names(complaint, step.shape.program):
            return f"-{letter[1]}"
        if errors.names(complaint, flag) or (
            len(flag) > 3 and re.search(f"[`'\"]{re.escape(flag[2:])}['\"]", complaint)
        ):
            return flag if printable([flag]) else None
    return None


def _missing_program(step: Step) -> str | None:
    complaint = errors.lines_with(errors.MISSING_PROGRAM, step.call.output)
    return next((w for w in (step.words[0], step.shape.head[0]) if "/" not in w and errors.names(complaint, w)), None)


def _culprit(steps: list[Step], output: str) -> Step | None:
    """The last command that the error mentions, or else the last that does more than look."""
    working = [step for step in steps if not step.shape.looks]
    named = [step for step in working or steps if errors.names(output, basename(step.shape.head[-1]))]
    candidates = named or working or [step for step in steps if step.shape.verbs]
    return candidates[-1] if candidates else None


def _successes(trail: Trail, index: int, failed: Step) -> Iterator[Step]:
    """The commands that worked in later calls of the same program, until the failed one itself does."""
    for call in trail.after(index):
        for step in steps_of(call) if failed.shape.program in call.target else ():
            if step.worked and step.words == failed.words:
                return
            if step.worked and not variants.is_reckless(step.words) and "--help" not in step.words:
                yield step


def _follow(trail: Trail, index: int, failed: Step, missing: str = "") -> list[Fix]:
    """The fixes that the next calls suggest. The search ends when the command itself works, or a fix is sure."""
    output = failed.call.output
    ordinary = errors.is_ordinary(output)
    no_such_verb = not ordinary and variants.unknown_verb(failed)
    between: list[Step] = []
    guesses: list[Fix] = []
    edited, reads_matter = False, bool(missing) or no_such_verb or failed.shape.looks
    for call in trail.after(index):
        if not reads_matter and only_reads(call.target):
            continue
        edited = edited or (edits(call) and not failed.shape.writes)
        if edited and ordinary:
            break
        for step in steps_of(call):
            same = _identity(step) == _identity(failed) and (not missing or missing in step.words)
            if not step.worked:
                if same and errors.message(call.output) == errors.message(output):
                    between.clear()  # none of that helped
                continue
            if variants.is_reckless(step.words) and not variants.is_reckless(failed.words):
                if same:
                    return []
            elif same and step.shape.looks <= failed.shape.looks:
                fixes = list(_same_command(trail, failed, step, between, edited))
                if fixes or _covers(step, failed):
                    return fixes
            elif missing or no_such_verb or not (edited or (ordinary and _is_beside_the_point(step, failed))):
                at_once = all(earlier.shape.looks for earlier in between)
                fixes = list(
                    variants.program_fixes(failed, step, missing)
                    if missing
                    else variants.verb_fixes(failed, step, at_once)
                    if no_such_verb
                    else variants.runner_fixes(failed, step)
                )
                if any(fix.sure for fix in fixes):
                    return fixes
                guesses = guesses or fixes
            between.append(step)
    return guesses


def _is_beside_the_point(later: Step, failed: Step) -> bool:
    """Another runner explains a red check only if it ran the same things, and the fault was no failed assertion."""
    return not _covers(later, failed) or bool(errors.ASSERTION.search(failed.call.output))


def _identity(step: Step) -> tuple[object, ...]:
    return step.shape.launcher, step.shape.head[0], step.shape.verbs


def _same_command(trail: Trail, failed: Step, fixed: Step, between: list[Step], edited: bool) -> Iterator[Fix]:
    output = failed.call.output
    around: list[Fix] = []
    if _covers(fixed, failed) or not errors.is_ordinary(output):
        around += (fix for fix in preconditions.variable_fixes(failed, fixed, between) if fix.sure or not edited)
        if not around and (_covers(fixed, failed) or failed.shape.purpose or failed.shape.program == "git"):
            around += preconditions.step_fixes(failed, fixed, between, edited)
    if _covers(fixed, failed) and not around:
        around += (fix for fix in preconditions.folder_fix(trail, failed, fixed, between) if fix.sure or not edited)
    yield from around
    if not edited and not around:
        yield from variants.argument_fixes(failed, fixed)


def _covers(later: Step, failed: Step) -> bool:
    """Whether a run of the same command works on the same things, or on everything."""
    return later.shape.subjects <= failed.shape.subjects
