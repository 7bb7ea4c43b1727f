"""Draws outcomes, cases and lessons from the stored rows of sessions that have changed.

A session stays due until all of that is stored, so the next run makes up for one that was killed.
"""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from zouroboros.core.digest import digest
from zouroboros.memory import cases, episodes, lessons, tracker
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.episodes import Episode
from zouroboros.memory.ingest import mining
from zouroboros.memory.ingest.report import Report
from zouroboros.memory.ingest.turns import Work, skill_launches, verdict
from zouroboros.memory.tracker import Execution

SESSIONS_AT_ONCE, CASES_AT_ONCE = 50, 200
MENDED = {"resolved_by": "calls"}
"""The data of an episode that its own calls resolved. One that the person resolved stays so, whatever follows."""


def review(db: Database, report: Report) -> None:
    due = db.execute("SELECT id, project, revision FROM sessions WHERE revision > reviewed ORDER BY id").fetchall()
    for start in range(0, len(due), SESSIONS_AT_ONCE):
        group = due[start : start + SESSIONS_AT_ONCE]
        judged = [_judge(db, session) for session, _, _ in group]
        with transaction(db):
            for restated, uses in judged:
                episodes.record(db, restated)
                db.executemany("DELETE FROM skill_executions WHERE id = ?", [(id,) for id in uses if not uses[id]])
                tracker.record(db, filter(None, uses.values()))
        mined = (case for session, project, _ in group for case in mining.cases_of(db, session, project))
        while some := list(islice(mined, CASES_AT_ONCE)):
            report.cases += cases.add(db, some)
    if due:
        lessons.learn(db, [session for session, _, _ in due])
        with transaction(db):
            db.executemany("UPDATE sessions SET reviewed = ? WHERE id = ?", [(revision, id) for id, _, revision in due])


def _judge(db: Database, session: str) -> tuple[list[Episode], dict[str, Execution | None]]:
    """The session's episodes whose outcome has changed, and its uses of skills: None where nothing can be judged."""
    turns = db.execute(
        "SELECT id, number, turns.at, skill, interrupted, summary, outcome, data, project"
        " FROM turns LEFT JOIN episodes USING (id) WHERE turns.session = ? ORDER BY number",
        (session,),
    ).fetchall()
    work: dict[int, list[Work]] = defaultdict(list)
    starts = [turn[2] for turn in turns]
    for row in db.execute(
        f"SELECT {', '.join(Work._fields)} FROM tool_calls WHERE session = ? ORDER BY at, seq", (session,)
    ):
        call = Work(*row)
        # A subagent works for the turn during which it runs.
        during = bisect_right(starts, call.at) if call.thread else 0
        work[turns[during - 1][1] if during else call.turn].append(call)
    restated, uses = [], dict(_uses(session, work.pop(0, []), False, []))
    for id, number, at, skill, interrupted, summary, known, data, project in turns:
        calls = work[number]
        outcome = verdict(calls, interrupted).outcome
        by_hand = known == "resolved" and json.loads(data) != MENDED
        if known and outcome != known and not by_hand:
            how = MENDED if outcome == "resolved" else {}
            restated.append(Episode(id, "work", "turn", summary, outcome, at, session, project, how))
        uses.update(_uses(session, calls, interrupted, [(id, skill, at, 0, "")] if skill else []))
    return restated, uses


Launch = tuple[str, str, float, int, str]
"""An id, the skill, the time, where its work starts, and the thread."""


def _uses(
    session: str, calls: Sequence[Work], interrupted: bool, typed: list[Launch]
) -> Iterator[tuple[str, Execution | None]]:
    """A skill answers for the work up to the next skill, or for that skill's work too if it only handed over."""
    launches = {launch[1]: launch for launch in typed}
    for n, skill in skill_launches(calls):
        launches.setdefault(skill, (calls[n].id, skill, calls[n].at, n + 1, calls[n].thread))
    for id, skill, at, start, thread in launches.values():
        execution = None
        for end in (*(other[3] for other in launches.values() if other[3] > start and other[4] == thread), len(calls)):
            work = [call for call in calls[start:end] if not thread or call.thread == thread]
            outcome, error = verdict(work, interrupted and end == len(calls))
            if outcome != "unknown":
                duration = max(0, round(1_000 * (work[-1].at - at)))
                execution = Execution(
                    digest("skill", id), skill, "failure" if error else "success", at, duration, error, session
                )
                break
        yield digest("skill", id), execution
