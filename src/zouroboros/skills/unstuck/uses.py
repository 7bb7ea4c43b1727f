"""The record of each use, and of whether it helped."""

import json
import os
from typing import NamedTuple

from zouroboros.core.clock import DAY
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redacted_start
from zouroboros.memory import episodes
from zouroboros.memory.database import IN_PROJECT, Database, transaction
from zouroboros.skills.unstuck.wording import is_same_problem

KIND, SKILL = "unstuck", "unstuck-lateral"
PROBLEM_LENGTH, LOOK_BACK, MOST = 600, 180 * DAY, 100
_USES = (
    "SELECT id, summary, at, data FROM episodes"
    f" WHERE origin = 'work' AND kind = '{KIND}' AND json_extract(data, '$.persona') IS NOT NULL"
)


class Use(NamedTuple):
    id: str
    problem: str
    at: float
    persona: str
    named: list[str]  # those that the user said had been tried
    helped: bool | None


def record(db: Database, problem: str, project: str | None, at: float, **data: object) -> str:
    """The outcome stays unknown for good, so that asking moves no metric."""
    id = os.urandom(6).hex()
    episodes.record(db, [episodes.Episode(id, "work", KIND, _kept(problem), "unknown", at, None, project, data)])
    return id


def on_problem(db: Database, problem: str, project: str | None, now: float) -> list[Use]:
    """Earlier uses on the same problem in any wording, oldest first."""
    query = f"{_USES} AND {IN_PROJECT} AND at > :since ORDER BY at DESC LIMIT {MOST}"
    rows, problem = db.execute(query, {"project": project, "since": now - LOOK_BACK}).fetchall(), _kept(problem)
    return [_use(*row) for row in reversed(rows) if is_same_problem(problem, row[1])]


def judge(db: Database, id: str | None, helped: bool, project: str | None) -> Use:
    """Say whether a use helped: the one named, or else the project's last. Saying so again corrects it."""
    from zouroboros.memory import tracker

    where, values = "id = :id" if id else IN_PROJECT, {"id": id and id.strip(), "project": project}
    with transaction(db):
        row = db.execute(f"{_USES} AND {where} ORDER BY at DESC LIMIT 1", values).fetchone()
        if row is None:
            which = f"with the id {id}. Leave out --id for the last" if id else "to judge. Ask with --problem first"
            raise ZouroborosError(f"There is no advice {which}.")
        use = _use(*row)._replace(helped=helped)
        db.execute(
            "UPDATE episodes SET data = json_set(data, '$.helped', json(?)) WHERE id = ?", (json.dumps(helped), use.id)
        )
        error = None if helped else f"The {use.persona} did not help with: {use.problem}"
        tracker.record(db, [tracker.Execution(use.id, SKILL, "success" if helped else "failure", use.at, error=error)])
    return use


def _use(id: str, problem: str, at: float, stored: str) -> Use:
    data = json.loads(stored)
    return Use(id, problem, at, data["persona"], data.get("named", []), data.get("helped"))


def _kept(problem: str) -> str:
    return " ".join(redacted_start(problem, PROBLEM_LENGTH).split())
