"""Recall cases from real use: what a piece of work was called should find what was said while doing it."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from zouroboros.core.digest import digest
from zouroboros.memory.cases import Case
from zouroboros.memory.database import Database
from zouroboros.memory.ingest.prose import says_something

MOST_EXPECTED = 300

_MECHANICAL = re.compile(
    r"(?i)merge (?:branch|pull|remote|tag|commit|origin|main|master|\S+ into)|(?:fixup|squash|amend)!"
)
_TYPE = re.compile(r"(?i)\A(?:feat|fix|chore|docs|style|refactor|perf|test|build|ci)(?:\(([^)]*)\))?!?: *")
_VAGUE_WORDS = """
    a add added address all and bug bugs bump change changes checkpoint clean cleanup code comments commit empty error
    errors feedback file files first fix fixed fixes fmt for format formatting in init initial issue issues lint linting
    message minor misc more new of pr progress refactor review save small some stuff temp test tests the things tmp to
    tweak tweaks typo typos up update updated updates version wip work
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
_NOT_WORDS = re.compile(r"[\W_]+")


def cases_of(db: Database, session: str, project: str | None) -> Iterator[Case]:
    subjects = db.execute(
        "SELECT origin, text, at FROM subjects WHERE session = ? ORDER BY at, id", (session,)
    ).fetchall()
    if not subjects:
        return
    said = db.execute(
        "SELECT max(min(at), created_at) AS at, id, entity, text FROM statements JOIN facts ON id = fact"
        " WHERE statements.source = ? GROUP BY id ORDER BY 1, id",
        (session,),
    ).fetchall()
    times = [row[0] for row in said]
    words = [_words(row[3]) for row in said[: bisect_left(times, subjects[-1][2])]]
    seen = set()
    for origin, query, at in subjects:
        gist = _TYPE.sub("", query)
        quote, id = _words(gist), digest(origin, session, _words(query))
        if id in seen or _MECHANICAL.match(query) or not says_something(_TYPE.sub(r"\1 ", query), 2, 4, _VAGUE):
            continue
        seen.add(id)
        end = bisect_left(times, at)
        before = range(max(0, end - MOST_EXPECTED), end)
        excluded = tuple(said[n][1] for n in before if quote in words[n])
        # A title can come before the turn is over, when the agent's last words may yet prove to be an aside.
        expected = tuple(
            said[n][1] for n in before if quote not in words[n] and (origin != "title" or said[n][2] == "user")
        )
        if expected:
            yield Case(id, query, expected, 1, origin, session, project, at, excluded, active=origin == "commit")


def _words(text: str) -> str:
    return _NOT_WORDS.sub(" ", text.lower()).strip()
