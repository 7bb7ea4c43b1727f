"""Keeps `sightings` and the lessons in `procedures` in step with `tool_calls`.

Each session is read by itself, which gives its "slip:" and "routine:" sightings. A lesson and its "lesson:" sightings
are a function of all the slips in one group, so the order in which sessions arrive makes no difference.
"""

import json
import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from zouroboros.core.digest import digest
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.lessons import routines
from zouroboros.memory.lessons.diagnosis import slip_at
from zouroboros.memory.lessons.evidence import Lesson, Sighted, lessons_from
from zouroboros.memory.lessons.slips import Fix, Slip
from zouroboros.memory.lessons.trails import Trail, trails
from zouroboros.memory.lessons.uses import Form, confirmations

Row = tuple[str, str, str, float, str | None, str]
"""A row of `sightings`."""

ROWS_AT_ONCE = 2_000
USE = "{}"
"""The data of a success that depends on its own session alone. A lesson's other sightings hold its right form."""


def learn(db: Database, sessions: Collection[str]) -> None:
    """Derive again all that depends on these sessions. After an interruption, call it again with the same ones."""
    groups = _read_sessions(db, sessions)
    lessons = {
        f"lesson:{group}:{digest(*lesson.claim)}": lesson
        for group in sorted(groups)
        for lesson in lessons_from(_slips(db, group))
    }
    before = _stored_forms(db)
    forms = {signature: form for signature, form in before.items() if signature.split(":")[1] not in groups}
    forms |= {s: Form(s, one.created_at, one.claim.scope, one.has, one.lacks) for s, one in lessons.items()}
    changed = [form for signature, form in forms.items() if before.get(signature) != form]
    uses = _uses(db, sessions, list(forms.values()))
    if changed:  # a new lesson may have been followed in sessions that were read earlier
        since = min(form.since for form in changed)
        recent = {row[0] for row in db.execute("SELECT DISTINCT session FROM tool_calls WHERE at >= ?", [since])}
        uses += _uses(db, recent.difference(sessions), changed)
    with transaction(db):
        for signature in before.keys() - forms.keys():
            db.execute("DELETE FROM procedures WHERE signature = ? AND version = 1", [signature])
        outdated = [[signature] for signature, form in before.items() if forms.get(signature) != form]
        db.executemany("DELETE FROM sightings WHERE signature = ?", outdated)
        _forget(db, sessions, "lesson:*")
        for signature, lesson in lessons.items():
            _store(db, signature, lesson)
        db.executemany("INSERT OR REPLACE INTO sightings VALUES (?,?,?,?,?,?)", uses)


def _read_sessions(db: Database, sessions: Collection[str]) -> set[str]:
    """Replace the sessions' own sightings, and return the groups of slips that this may have changed."""
    groups: set[str] = set()
    batch: list[str] = []
    rows: list[Row] = []
    for number, session in enumerate(sessions, start=1):
        batch.append(session)
        for trail in trails(db, session):
            rows += _slip_rows(trail)
            rows += routines.sightings(trail)
        if len(rows) >= ROWS_AT_ONCE or number == len(sessions):
            earlier = db.execute(
                "SELECT DISTINCT signature FROM sightings WHERE session IN (SELECT value FROM json_each(?))",
                [json.dumps(batch)],
            )
            groups |= {row[0].split(":")[1] for row in (*earlier, *rows) if row[0].startswith(("slip:", "lesson:"))}
            with transaction(db):
                _forget(db, batch, "slip:*")
                _forget(db, batch, "routine:*")
                _insert(db, rows)
            batch, rows = [], []
    return groups


def _slip_rows(trail: Trail) -> Iterator[Row]:
    at = -math.inf
    for index, call in enumerate(trail.calls):
        if call.outcome == "failure" and (slip := slip_at(trail, index)):
            at = max(call.at, math.nextafter(at, math.inf))  # the time is part of the key, and calls may share one
            yield f"slip:{digest(*slip.group)}", call.session, "mistake", at, call.project, json.dumps(slip)


def _slips(db: Database, group: str) -> Iterator[Sighted]:
    rows = db.execute("SELECT at, session, project, data FROM sightings WHERE signature = ?", [f"slip:{group}"])
    for at, session, project, data in rows:
        slip = Slip._make(json.loads(data))
        yield Sighted(at, session, project, slip._replace(fixes=[Fix._make(_frozen(fix)) for fix in slip.fixes]))


def _frozen(fields: Iterable[Any]) -> list[Any]:
    return [tuple(field) if isinstance(field, list) else field for field in fields]


def _stored_forms(db: Database) -> dict[str, Form]:
    rows = db.execute(
        "SELECT signature, created_at,"
        " (SELECT data FROM sightings s WHERE s.signature = p.signature AND outcome = 'mistake')"
        " FROM procedures p WHERE signature GLOB 'lesson:*' AND version = 1"
    )
    return {
        signature: Form(signature, at, *_frozen(json.loads(data or "[null,[],[]]"))) for signature, at, data in rows
    }


def _uses(db: Database, sessions: Iterable[str], forms: list[Form]) -> list[Row]:
    return [
        (signature, session, "success", call.at, call.project, USE)
        for session in (sessions if forms else ())
        for trail in trails(db, session)
        for signature, call in confirmations(trail, forms)
    ]


def _store(db: Database, signature: str, lesson: Lesson) -> None:
    """Write the first version only, and leave `archived_at` alone: revising and archiving are others' decisions."""
    db.execute(
        "INSERT INTO procedures VALUES (?, 'lesson', ?, 1, ?, ?, '[]', ?, NULL) ON CONFLICT (signature, version)"
        " DO UPDATE SET project = excluded.project, text = excluded.text, created_at = excluded.created_at",
        [digest(signature), signature, lesson.project, lesson.text, lesson.created_at],
    )
    db.execute("DELETE FROM sightings WHERE signature = ? AND data != ?", [signature, USE])
    form = json.dumps([lesson.claim.scope, lesson.has, lesson.lacks])
    _insert(db, [(signature, seen.session, "mistake", seen.at, seen.project, form) for seen in lesson.mistakes])
    _insert(db, [(signature, seen.session, "success", fix.at, seen.project, form) for seen, fix in lesson.fixed])


def _forget(db: Database, sessions: Iterable[str], pattern: str) -> None:
    db.executemany("DELETE FROM sightings WHERE session = ? AND +signature GLOB ?", [(s, pattern) for s in sessions])


def _insert(db: Database, rows: Iterable[Row]) -> None:
    db.executemany("INSERT OR IGNORE INTO sightings VALUES (?,?,?,?,?,?)", rows)
