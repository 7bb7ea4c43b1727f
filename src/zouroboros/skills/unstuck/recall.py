"""What memory knows about a problem. Nothing is better than something beside the point."""

import math
import re
from typing import NamedTuple

from zouroboros.core.clock import day
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory import procedures
from zouroboros.memory.database import Database
from zouroboros.skills.unstuck.uses import Use
from zouroboros.skills.unstuck.wording import content, topic

MOST, QUERY_WORDS, FACT_LENGTH = 3, 24, 400
LEAST_SHARES = (0.3, 0.6)
"""Of the problem's topic words, weighted by rarity, that a fact must hold: in a memory of one fact, and of a thousand
or more, where chance matches are common."""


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
    found = []
    for one in procedures.live(db, now, project):
        if one.kind == "lesson" and _describes(one.text.partition("; ")[0], problem):
            found.append(Known("lesson", one.id, one.text))
        elif one.kind == "manual" and _describes(one.text, problem):
            found.append(Known("procedure", one.id, f"{one.text}: {'; '.join(one.steps)}"))
    return found


def _describes(mistake: str, problem: str) -> bool:
    """Whether the problem holds all that the mistake names, the error that it quotes, or most of its wording."""
    words, whole = content(problem).keys(), content(mistake).keys()
    names, quoted = (content(" ".join(mistake.split(mark)[1::2])).keys() for mark in '`"')
    if len(quoted) >= 3 and quoted <= words:
        return True
    if len(names) == 1:  # "python" alone is not the mistake "`python` is not found"
        return names <= words and " ".join(mistake.lower().split()[-2:]).strip('".') in problem.lower()
    return names <= words if names else len(whole & words) >= max(2, 0.6 * len(whole))


def _facts(db: Database, problem: str, project: str | None, now: float) -> list[Known]:
    words = dict(list(topic(problem).items())[:QUERY_WORDS])
    (count,) = db.execute("SELECT count(*) FROM (SELECT 1 FROM facts LIMIT 1000)").fetchone()
    if not words or not count:
        return []
    from zouroboros.memory.search import ranker

    found, codes = [], _codes(problem)
    least = LEAST_SHARES[0] + (LEAST_SHARES[1] - LEAST_SHARES[0]) * math.log(count, 1000)
    for hit in ranker.search(db, " ".join(words.values()), DEFAULT_WEIGHTS, ranker.Scope(now, project), 2 * MOST):
        share = (hit.shares["coverage"] / DEFAULT_WEIGHTS["coverage"]) ** 0.5
        if share < least and not codes:
            continue
        # A long fact holds any few words by chance, so they must stand together in one of its lines.
        about = content(f"{hit.entity or ''} {hit.key or ''}").keys()
        lines = {line: words.keys() & (content(line).keys() | about) for line in _pieces(hit.text)}
        line, shared = max(lines.items(), key=lambda item: len(item[1]))
        is_close = share >= least and len(shared) >= max(2, least * min(len(words), 8))
        if is_close or not codes.isdisjoint(words[root] for root in shared):
            found.append(Known("fact", hit.id, hit.text if len(hit.text) <= FACT_LENGTH else f"… {line} …"))
    return found


def _pieces(text: str) -> list[str]:
    if len(text) <= FACT_LENGTH // 2:
        return [text]
    return [line[at : at + FACT_LENGTH] for line in text.split("\n") for at in range(0, len(line), FACT_LENGTH)]


def _codes(problem: str) -> set[str]:
    """Names such as ECONNREFUSED or TS2345, of which one is enough to tie a fact to the problem."""
    codes = re.findall(r"\b(?:E[A-Z]{5,}|[A-Z]{1,3}\d{3,5}|[A-Z]+(?:_[A-Z]+)+)\b", problem)
    return {code.lower().replace("_", "") for code in codes}
