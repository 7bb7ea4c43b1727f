"""What memory knows about a problem. Nothing is better than something beside the point."""

import re
from typing import NamedTuple

from zouroboros.core.clock import day
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory import procedures
from zouroboros.memory.database import Database
from zouroboros.skills.unstuck.uses import Use
from zouroboros.skills.unstuck.wording import content, topic

MOST, QUERY_WORDS, FACT_LENGTH = 3, 24, 400
LEAST_SHARE = 0.5
"""Of the problem's topic words, weighted by rarity, that a fact must hold."""


class Known(NamedTuple):
    kind: str  # lesson, procedure, fact or outcome
    id: str
    text: str


def known(db: Database, problem: str, earlier: list[Use], project: str | None, now: float) -> list[Known]:
    outcomes = [
        Known("outcome", use.id, f"The {use.persona} {'helped' if use.helped else 'did not help'} on {day(use.at)}.")
        for use in earlier
        if use.helped is not None
    ]
    return [*_lessons(db, problem, project, now)[:MOST], *_facts(db, problem, project, now)[:MOST], *outcomes[-MOST:]]


def _lessons(db: Database, problem: str, project: str | None, now: float) -> list[Known]:
    words, found = set(content(problem)), []
    for procedure in procedures.live(db, now, project):
        mistake = procedure.text.partition("; ")[0]
        if procedure.kind != "routine" and _describes(mistake, words):
            text = " ".join((procedure.text, *(f"({n}) {step}" for n, step in enumerate(procedure.steps, start=1))))
            is_lesson = procedure.kind == "lesson"
            found.append(
                Known("lesson" if is_lesson else "procedure", procedure.id, procedure.text if is_lesson else text)
            )
    return found


def _describes(mistake: str, words: set[str]) -> bool:
    """Whether the problem holds all that the mistake names, the error that it quotes, or most of its wording."""
    pieces = re.split('[`"]', mistake)
    spans = [set(content(span)) for span in pieces[1::2]]
    if not spans:
        whole = content(mistake).keys()
        return len(whole & words) >= max(2, 0.6 * len(whole))
    named = set[str]().union(*(content(name) for name in mistake.split("`")[1::2]))
    if len(named) < 2:
        named |= set(content(mistake))
    return bool(named and named <= words) or any(len(span) >= 3 and span <= words for span in spans[-1:])


def _facts(db: Database, problem: str, project: str | None, now: float) -> list[Known]:
    words = dict(list(topic(problem).items())[:QUERY_WORDS])
    if not words or not db.execute("SELECT 1 FROM facts").fetchone():
        return []
    from zouroboros.memory.search import ranker

    found = []
    for hit in ranker.search(db, " ".join(words.values()), DEFAULT_WEIGHTS, ranker.Scope(now, project), 2 * MOST):
        share = (hit.shares["coverage"] / DEFAULT_WEIGHTS["coverage"]) ** 0.5
        if share < LEAST_SHARE / 3:
            continue
        shared = [words[root] for root in words.keys() & content(f"{hit.entity or ''} {hit.text}").keys()]
        has_code = not _codes(problem).isdisjoint(shared)
        if has_code or (share >= LEAST_SHARE and len(shared) >= 2) or (share >= 0.7 * LEAST_SHARE and len(shared) >= 3):
            found.append(Known("fact", hit.id, hit.text[:FACT_LENGTH] + "…" * (len(hit.text) > FACT_LENGTH)))
    return found


def _codes(problem: str) -> set[str]:
    """Names such as ECONNREFUSED or TS2345, of which one is enough to tie a fact to the problem."""
    codes = re.findall(r"\b(?:E[A-Z]{5,}|[A-Z]{1,3}\d{3,5}|[A-Z]+(?:_[A-Z]+)+)\b", problem)
    return {code.lower().replace("_", "") for code in codes}
