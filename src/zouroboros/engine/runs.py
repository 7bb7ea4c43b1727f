"""A run: a long job kept as the steps that it has finished, so that it can go on after a kill or wait for a person."""

import time
from typing import Any, Generic, TypeVar

import msgspec

from zouroboros.engine.audit import new_id
from zouroboros.memory.database import Database, transaction

Step = TypeVar("Step")


class Run(Generic[Step]):
    """`steps` is the whole state. `step_type` is a struct, or a union of tagged ones. Redact text before adding it."""

    def __init__(self, db: Database, id: str, step_type: Any) -> None:
        self.db, self.id = db, id
        rows = db.execute("SELECT step FROM run_steps WHERE run = ? ORDER BY seq", (id,))
        decoder = msgspec.json.Decoder(step_type)
        self.steps: list[Step] = [decoder.decode(step) for (step,) in rows]

    def add(self, step: Step) -> None:
        self.db.execute("INSERT INTO run_steps VALUES (NULL, ?, ?)", (self.id, msgspec.json.encode(step).decode()))
        self.steps.append(step)


def start(db: Database, kind: str, subject: str, first_step: object) -> str:
    id = new_id(kind)
    with transaction(db):
        db.execute("INSERT INTO runs VALUES (?, ?, ?, ?)", (id, kind, subject, time.time()))
        Run[object](db, id, Any).add(first_step)
    return id


def latest(db: Database, kind: str, subject: str) -> str | None:
    query = "SELECT id FROM runs WHERE kind = ? AND subject = ? ORDER BY started_at DESC"
    return next((id for (id,) in db.execute(query, (kind, subject))), None)
