"""Fixes that leave a command as it was and change what is around it: its folder, its variables, or what ran first."""

import re
from collections.abc import Iterator, Sequence

from zouroboros.memory.lessons import errors
from zouroboros.memory.lessons.shapes import Words
from zouroboros.memory.lessons.slips import Fix, Reach, code, printable, spelled
from zouroboros.memory.lessons.trails import Step, Trail, resolve, steps_of
from zouroboros.memory.lessons.variants import is_reckless, reach_of

_PREPARES = ("build", "install", "migrate", "generate", "start")
_GIT_PREPARES = {"pull", "fetch", "rebase", "merge", "submodule", "lfs"}
_AD_HOC = ("python", "python3", "node", "sh", "bash", "curl", "wget", "ping", "nc", "psql")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH")
_CHATTER = re.compile(r"DEBUG|VERBOSE|BACKTRACE|_LOG$|LOG_LEVEL|COLOR|SKIP|HUSKY|UPDATE_")
MOST_STEPS = 3


def folder_fix(trail: Trail, failed: Step, fixed: Step, between: Sequence[Step]) -> Iterator[Fix]:
    there = fixed.folder
    if there == failed.folder:  # not every host records where a `cd` by itself has left the shell
        for step in between:
            if step.words[0] == "cd" and len(step.words) == 2 and len(steps_of(step.call)) == 1:
                there = resolve(there, step.words[1]) if step.folder == failed.folder else failed.folder
    old, new = (trail.relative(folder, failed.call.project) for folder in (failed.folder, there))
    if old != new and printable([old, new]) and not new.startswith(("/", "~")):
        wrong, right = ("the project's root" if folder == "." else f"`{folder}/`" for folder in (old, new))
        marks = (failed.shape.head[0], f"in:{new}")
        sure = bool(errors.MISSING_PATH.search(failed.call.output))
        yield Fix(
            f"In {wrong}, `{failed.shape.name}` fails", f"run it from {right}", fixed.call.at, "", marks, sure=sure
        )


def variable_fixes(failed: Step, fixed: Step, between: Sequence[Step]) -> Iterator[Fix]:
    exported = [assignment for step in between if step.words == ("export",) for assignment in step.env]
    values = dict(a.partition("=")[::2] for a in (*exported, *fixed.env) if a not in failed.env)
    named = [name for name in values if errors.names(failed.call.output, name)]
    wanted = sorted(named or (name for name in values if name.isupper() and not _CHATTER.search(name)))
    if not wanted or not printable(wanted):
        return
    listed, them = " and ".join(f"`{name}`" for name in wanted), "it" if len(wanted) == 1 else "them"
    wrong, marks = f"`{failed.shape.name}` fails without {listed}", failed.shape.head
    fix = Fix(wrong, f"set {them} in the environment first", fixed.call.at, listed, marks, sure=bool(named), vague=1)
    yield fix
    example = [f"{name}={values[name]}" for name in wanted]
    if printable(example) and not _SECRET_NAME.search(listed) and not re.search(r":[^/\s]*@", "".join(example)):
        yield fix._replace(right=f"set {code(example)} first", sure=False, vague=0)


def step_fixes(failed: Step, fixed: Step, between: Sequence[Step], edited: bool) -> Iterator[Fix]:
    """Each command between the failure and the success may be the missing one, and so may all of them together."""
    steps = list({step.shape.name: step for step in between if _may_prepare(step, failed, edited)}.values())
    if len(steps) > MOST_STEPS:
        return
    for chosen in [[step] for step in steps] + [steps] * (len(steps) > 1):
        sure = len(chosen) == 1 and _asked_for(chosen[0], failed)
        for vague, forms in enumerate(zip(*(_forms(step, failed) for step in chosen), strict=True)):
            if all(map(printable, forms)):
                private = any(step.shape.program != "git" for step in chosen)
                reach: Reach = "project" if private else reach_of(failed.shape)
                advice = f"run {', then '.join(map(code, forms))} first"
                topic = "" if _sources(chosen[0]) else spelled(failed.shape.verbs)
                wrong = f"`{failed.shape.name}` fails"
                yield Fix(wrong, advice, fixed.call.at, topic, failed.shape.head, (), reach, sure and vague > 0, vague)


def _forms(step: Step, failed: Step) -> tuple[Words, Words, Words]:
    """A command in full, without its operands, and without its flags too."""
    shape = step.shape
    name = shape.launcher + shape.head
    if shape.program == "git":
        return name + shape.flags, name + shape.flags, name
    if len(shape.head) == 1 or any(errors.names(failed.call.output, word) for word in shape.operands):
        return step.words, step.words, step.words  # installing one package is not installing another
    return step.words, name if shape.operands else step.words, name


def _sources(step: Step) -> bool:
    return step.shape.program in ("source", ".")


def _asked_for(step: Step, failed: Step) -> bool:
    """Whether the error's own advice names this command."""
    advice = errors.lines_with(errors.ADVICE, failed.call.output)
    return len(step.shape.head) > 1 and errors.names(advice, " ".join(step.shape.head))


def _may_prepare(step: Step, failed: Step, edited: bool) -> bool:
    shape, output = step.shape, failed.call.output
    if not step.worked or shape.looks or shape.head == failed.shape.head or is_reckless(step.words):
        return False
    if shape.purpose in ("test", "lint", "types") or any(shape.name == own.shape.name for own in steps_of(failed.call)):
        return False
    if _asked_for(step, failed):
        return True
    if edited:
        return False
    if shape.program == "git":
        is_local = shape.verbs[:1] in (("add",), ("stash",), ("commit",), ("push",))
        needs_git = failed.shape.program == "git" or failed.shape.verbs[:1] in (("pr",), ("mr",), ("release",))
        return not _GIT_PREPARES.isdisjoint(shape.verbs) or (is_local and needs_git)
    is_own = not shape.purpose and shape.head[-1] not in _AD_HOC
    if errors.REFUSED.search(output):
        return shape.purpose == "start" or is_own
    if shape.purpose in _PREPARES or _sources(step):
        return True
    return is_own and not errors.ASSERTION.search(output)
