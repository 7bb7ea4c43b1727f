"""Weighs the slips of one group against each other, and words the lessons that they support."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from zouroboros.memory.lessons.shapes import Words
from zouroboros.memory.lessons.slips import Fix, Slip
from zouroboros.memory.lessons.trails import repository
from zouroboros.memory.procedures import LESSON_SESSIONS

LEAST_SHARE = 1 / 3
"""A fix that the error does not bear out must have worked in this share of the sessions that made the mistake."""


class Sighted(NamedTuple):
    at: float
    session: str
    project: str | None
    slip: Slip


class Claim(NamedTuple):
    """What the slips behind one lesson agree on."""

    scope: str | None  # a repository, or None for everywhere
    topic: str
    right: str


class Lesson(NamedTuple):
    claim: Claim
    text: str
    project: str | None
    created_at: float
    mistakes: list[Sighted]
    fixed: list[tuple[Sighted, Fix]]
    has: Words
    lacks: Words


def lessons_from(sightings: Iterable[Sighted]) -> Iterator[Lesson]:
    """The best supported claim takes the slips that it explains; the others make do with what is left."""
    unexplained = dict(enumerate(sorted(sightings, key=lambda seen: seen[:2])))
    homes = {project: repository(project) for project in {seen.project for seen in unexplained.values()}}
    support: dict[Claim, dict[int, Fix]] = defaultdict(dict)
    by_detail: dict[str, list[int]] = defaultdict(list)
    for number, seen in unexplained.items():
        by_detail[seen.slip.detail].append(number)
        for fix in seen.slip.fixes:
            home = homes[seen.project]
            for scope in {"tool": (None,), "project": (home,), "either": (None, home)}[fix.reach]:
                support[Claim(scope, fix.topic, fix.right)].setdefault(number, fix)

    def merit(claim: Claim) -> tuple[object, ...]:
        sessions = {unexplained[number].session for number in support[claim]}
        vague = min(fix.vague for fix in support[claim].values())
        is_single = len(sessions) < LESSON_SESSIONS
        return is_single, vague, -len(sessions), -len(claim.right), claim.scope is not None, repr(claim)

    for claim in sorted(support, key=merit):
        backers = {number: fix for number, fix in support[claim].items() if number in unexplained}
        fixed = [(unexplained[number], fix) for number, fix in backers.items()]
        proven = len({seen.session for seen, _ in fixed}) >= LESSON_SESSIONS
        if not proven and not any(fix.sure for _, fix in fixed):
            continue
        lone = len({homes[seen.project] for seen, _ in fixed}) < 2
        if claim.scope is None and lone and all(fix.reach == "either" for _, fix in fixed):
            continue
        alike = {number for detail in {seen.slip.detail for seen, _ in fixed} for number in by_detail[detail]}
        explained = [
            number
            for number in sorted(alike & unexplained.keys())
            if number in backers
            or (
                claim.scope in (None, homes[unexplained[number].project])
                and not any(_is_rival(fix, claim, proven) for fix in unexplained[number].slip.fixes)
            )
        ]
        if lesson := _lesson(claim, [unexplained[number] for number in explained], fixed):
            for number in explained:
                del unexplained[number]
            yield lesson


def _is_rival(fix: Fix, claim: Claim, proven: bool) -> bool:
    """Whether a slip that was mended in this other way is another matter."""
    return (claim.scope is None and fix.reach != "tool") or (fix.sure and not proven)


def _lesson(claim: Claim, mistakes: list[Sighted], fixed: list[tuple[Sighted, Fix]]) -> Lesson | None:
    made = _first_times((seen.session, seen.at) for seen in mistakes)
    worked = _first_times((seen.session, fix.at) for seen, fix in fixed)
    sure = [fix.at for _, fix in fixed if fix.sure]
    if len(made) < LESSON_SESSIONS or (not sure and len(worked) < LEAST_SHARE * len(made)):
        return None
    created_at = max(made[LESSON_SESSIONS - 1], min(sure + worked[LESSON_SESSIONS - 1 :]))
    wrong = commonest((seen.session, fix.wrong) for seen, fix in fixed)
    fix = next(fix for _, fix in fixed if fix.wrong == wrong)
    if wrong.endswith("fails") and (quote := _quote(mistakes, claim.scope is None)):
        wrong += f' with "{quote}"'
    project = None if claim.scope is None else commonest((seen.session, seen.project or "") for seen, _ in fixed)
    return Lesson(claim, f"{wrong}; {claim.right}.", project or None, created_at, mistakes, fixed, fix.has, fix.lacks)


def _quote(mistakes: list[Sighted], is_global: bool) -> str:
    """The error, as far as sessions agree on it. Words that only one project has seen stay out of a global lesson."""
    witness: Callable[[Sighted], str] = (lambda s: repository(s.project)) if is_global else (lambda s: s.session)
    verbatim = commonest(((witness(seen), seen.slip.quote) for seen in mistakes), at_least=2)
    return verbatim or commonest(((seen.session, seen.slip.gist) for seen in mistakes), 2) or _opening(mistakes)


def _opening(mistakes: list[Sighted]) -> str:
    """The words with which every session's error begins, if they are enough to say something."""
    shared = []
    for words in zip(*(seen.slip.gist.split() for seen in mistakes), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return " ".join(shared).rstrip(":,… ") if len(shared) >= 3 else ""


def commonest(votes: Iterable[tuple[str, str]], at_least: int = 1) -> str:
    """The value that the most voters gave, and of those the first."""
    voters: dict[str, set[str]] = defaultdict(set)
    for voter, value in votes:
        voters[value].add(voter)
    best = max(voters, key=lambda value: len(voters[value]))
    return best if len(voters[best]) >= at_least else ""


def _first_times(events: Iterable[tuple[str, float]]) -> list[float]:
    return sorted(dict(sorted(events, key=lambda event: -event[1])).values())
