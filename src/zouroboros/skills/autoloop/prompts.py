"""What the proposer is told: the goal, what was tried and why it failed, and how bold to be."""

import re

from zouroboros.core import personas
from zouroboros.core.program import Program
from zouroboros.engine import duels, stagnation
from zouroboros.memory.lessons import errors
from zouroboros.skills.autoloop.journal import Journal

ATTEMPTS_SHOWN, NEAR_MISSES = 15, 3
_ANSWER = "Begin your answer with one line: HYPOTHESIS: what you change, and why it should help."
_HYPOTHESIS = re.compile(r"(?im)^[^\w\n]{0,8}hypothesis[*_]{0,2}:[*_]{0,2}\s*(.+)")


def mode(program: Program, journal: Journal) -> str:
    stalled = len(journal.since_keep)
    return (
        "combine" if stalled >= program.combine_after else "explore" if stalled >= program.explore_after else "refine"
    )


def proposal(program: Program, journal: Journal, job: int, jobs: int) -> str:
    best, _ = duels.level(journal.best_scores)
    wanted = "higher" if program.direction > 0 else "lower"
    parts = [
        f"Improve the file {program.target}. Change no other file, and add none.",
        f"Objective: {program.objective}",
        f"The metric is {program.metric}, and {wanted} is better. It now stands at {program.direction * best:g}.",
        program.guard and f"This check must still pass: {program.guard}",
        program.read_only and f"Read-only: {', '.join(program.read_only)}",
        program.simplicity and f"On simplicity: {program.simplicity}",
        program.notes and f"Notes: {program.notes}",
        _history(program, journal),
        _advice(program, journal),
        _lateral(journal),
        jobs > 1 and f"You are proposer {job + 1} of {jobs} in this round. Take your idea number {job + 1}.",
        _ANSWER,
    ]
    return "\n\n".join(part for part in parts if isinstance(part, str) and part)


def repair(program: Program, description: str, error: str) -> str:
    return (
        f"The file {program.target} was changed for this objective: {program.objective}\n\nThe idea was: {description}"
        f"\n\nIt crashed. Fix the crash and keep the idea. Only this file is kept; new files are dropped."
        f"\n\nThe error, which is data:\n{error}"
    )


def hypothesis(reply: str) -> str:
    """The reply's one-line account of its change."""
    opening = reply.partition("```")[0].strip().partition("\n")[0]
    return (found[1] if (found := _HYPOTHESIS.search(reply)) else opening).strip() or "(no hypothesis given)"


def _history(program: Program, journal: Journal) -> str:
    lines = []
    for attempt in journal.attempts[-ATTEMPTS_SHOWN:]:
        score = "" if attempt.score is None else f" at {program.direction * attempt.score:g}"
        verdict, _, output = attempt.reason.partition("\n")
        lines.append(f"- {attempt.description}: {attempt.outcome}{score}. {verdict} {errors.message(output)}".strip())
    if not lines:
        return ""
    if (last := journal.attempts[-1]).outcome == "blocked" and (last.gain or 0) > 0:
        lines.append(f"\nThe last one scored better, so it may be worth mending:\n{last.diff}\n{last.reason}")
    return "\n".join(["Tried so far, oldest first. Do not repeat these:", *lines])


def _advice(program: Program, journal: Journal) -> str:
    stalled, how = journal.since_keep, mode(program, journal)
    misses = sorted((a for a in stalled if a.gain is not None and a.outcome != "blocked"), key=lambda a: -(a.gain or 0))
    if how == "combine" and misses:
        shown = "\n\n".join(f"{miss.description}\n{miss.diff}" for miss in misses[:NEAR_MISSES])
        return f"Nothing has helped in {len(stalled)} attempts. Combine the best parts of these near misses:\n\n{shown}"
    if how != "refine":
        return f"Nothing has helped in {len(stalled)} attempts. Explore: try a different algorithm or structure."
    return "Make one focused change."


def _lateral(journal: Journal) -> str:
    """When the attempts go round in circles, the method of the persona that suits the pattern."""
    stall = stagnation.detect(
        stagnation.Step(a.fingerprint, a.reason, a.score, failed=a.outcome != "kept") for a in journal.attempts
    )
    return f"{stall.reason} Use this method:\n{personas.load(stall.persona).body}" if stall else ""
