"""Who answers a skill's questions: an executor, or the agent that is running the command."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.core.values import redact_all
from zouroboros.engine import runs
from zouroboros.memory.database import Database

if TYPE_CHECKING:
    from zouroboros.engine.models import Model

Schema = Mapping[str, Any]


class Adviser(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def room(self) -> int:
        """Characters of persona, prompt and schema that fit."""

    def ask(self, persona: str, prompt: str, schema: Schema) -> Any:
        """A value that fits `schema`. Raises `ModelError`, or for the host `HandOut`."""


class Executing:
    def __init__(self, model: "Model") -> None:
        self.model, self.name, self.room = model, model.name, model.room

    def ask(self, persona: str, prompt: str, schema: Schema) -> Any:
        return self.model.ask(persona, prompt, schema).data


class Request(Struct, tag=True, frozen=True):
    id: str
    persona: str
    prompt: str
    schema: dict[str, Any]


class HandOut(Exception):
    """The command stops here, and is run again with the host agent's answer."""

    def __init__(self, request: Request) -> None:
        self.request = request


class _Answered(Struct, tag=True, frozen=True):
    id: str
    value: Any


class _Opened(Struct, tag=True, frozen=True):
    pass


class _Asked(Struct, tag=True, frozen=True):
    id: str
    schema: dict[str, Any]


_Step = _Opened | _Asked | _Answered


class Host:
    """Replays the answers given so far, so a skill runs from its start each time and must word its prompts the same.

    An answer holds only for the very prompt that it was given to. If the work has changed, that is asked anew.
    """

    name, room = "host", 60_000

    def __init__(self, db: Database, subject: str, answer: str | None) -> None:
        id = runs.start(db, "host", subject, _Opened()) if answer is None else runs.latest(db, "host", subject)
        self._run = runs.Run[_Step](db, id or "", _Step)
        if answer is not None:
            self._take(answer)

    def ask(self, persona: str, prompt: str, schema: Schema) -> Any:
        id = digest(persona, prompt, schema)
        for step in self._run.steps:
            if isinstance(step, _Answered) and step.id == id:
                return step.value
        self._run.add(_Asked(id, dict(schema)))
        raise HandOut(Request(id, redact(persona), redact(prompt), dict(schema)))

    def _take(self, answer: str) -> None:
        from zouroboros.engine.models.answers import Form, Misfit

        if not self._run.steps or not isinstance(asked := self._run.steps[-1], _Asked):
            raise ZouroborosError("No question waits for an answer. Run the same command with --host first.")
        try:
            value = Form(asked.schema).read(answer)
        except Misfit as misfit:
            raise ZouroborosError(
                f"The answer was not recorded, because {misfit}. Correct it to fit: {json.dumps(asked.schema)}"
            ) from None
        self._run.add(_Answered(asked.id, redact_all(value)))
