"""Verdicts in memory, where they feed Eval Calibration, and a person's corrections of them."""

import json
import time
from typing import Any

import msgspec
from msgspec.structs import replace

from zouroboros.adapters.git import project_of
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.core.settings import Evaluation
from zouroboros.memory import episodes, tracker
from zouroboros.memory.database import Database, select, transaction
from zouroboros.skills.evaluate.verdict import Correction, Decision, Report

SKILL = "three-stage-eval"
_OUTCOMES = {"APPROVED": "success", "NEEDS_WORK": "failure", "REJECTED": "failure", "UNVERIFIED": "unknown"}


def draw(db: Database, state: str) -> float:
    """A number from 0 to under 1 that the same work always gets."""
    (salt,) = db.execute("SELECT salt FROM audit_salt").fetchone()
    return int(digest(salt, state, length=8), 16) / 16**8


def keep(db: Database, report: Report, state: str, settings: Evaluation) -> Report:
    """The same first verdict on the same work is one record, and a person's word on it stands."""
    first = report.semantic and (report.semantic.judge, report.semantic.decision)
    report.id = f"eval-{digest(state, report.mechanical_fault, first, length=10)}"
    with transaction(db):
        earlier = _stored(db, report.id)
        if earlier and earlier.correction:
            return earlier
        if not (earlier and earlier.overturned is not None and report.overturned is None):
            _write(db, report, {"drift_trigger": settings.drift_trigger})
    return report


def find(db: Database, id: str) -> Report:
    if report := _stored(db, id.strip().lower()):
        return report
    raise ZouroborosError(f"There is no verdict {id}. List them with: zouroboros verdict list")


def recent(db: Database, limit: int) -> list[dict[str, Any]]:
    fields = ", ".join(f"json_extract(report, '$.{name}') AS {name}" for name in ("decision", "goal", "artifact"))
    return select(db, f"SELECT id, at, {fields} FROM evaluations ORDER BY at DESC LIMIT ?", (limit,))


def corrected(report: Report, decision: Decision, reason: str) -> Report:
    """`report` as a person has ruled. To give its own decision confirms it."""
    if decision == "APPROVED" and (fault := report.mechanical_fault):
        raise ZouroborosError(f"{report.id} cannot be approved, as no word outweighs stage 1. {fault[1]}")
    criteria, reason = report.criteria, redact(reason)
    if decision == "APPROVED":
        criteria = [c if c.status == "met" else replace(c, status="met", reason="A person says so.") for c in criteria]
    correction = Correction(report.correction.was if report.correction else report.decision, reason)
    said = f"A person {'confirmed' if decision == correction.was else 'corrected'} this verdict. {reason}".strip()
    return replace(report, decision=decision, reason=said, criteria=criteria, correction=correction)


def amend(db: Database, report: Report) -> None:
    with transaction(db):
        row = db.execute("SELECT data FROM episodes WHERE id = ?", (report.id,)).fetchone()
        _write(db, report, json.loads(row[0]) if row else {})


def _stored(db: Database, id: str) -> Report | None:
    row = db.execute("SELECT report FROM evaluations WHERE id = ?", (id,)).fetchone()
    return msgspec.json.decode(row[0], type=Report) if row else None


def _write(db: Database, report: Report, data: dict[str, Any]) -> None:
    now, first = time.time(), report.semantic
    data |= {"seed": report.seed, "decision": report.decision, "overturned": report.overturned}
    data |= {"stage2": first.decision, "score": first.score, "drift": first.drift} if first else {}
    data |= {"trigger": report.consensus and report.consensus.trigger, "corrected": bool(report.correction)}
    summary, outcome = f"{report.decision}: {report.goal}", _OUTCOMES[report.decision]
    project = project_of(report.artifact)
    db.execute(
        "INSERT OR REPLACE INTO evaluations VALUES (?, ?, ?)", (report.id, now, msgspec.json.encode(report).decode())
    )
    episodes.record(db, [episodes.Episode(report.id, "work", "verdict", summary, outcome, now, None, project, data)])
    was = report.correction.was if report.correction else report.decision
    wrong = was != "UNVERIFIED" and (was == "APPROVED") != (report.decision == "APPROVED")
    error = report.reason if wrong else report.model_error
    if error or was != "UNVERIFIED":
        tracker.record(db, [tracker.Execution(report.id, SKILL, "failure" if error else "success", now, error=error)])
