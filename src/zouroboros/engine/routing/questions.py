"""The attempt behind `route run`: a question to an executor, and its answer given to a shell command."""

from pathlib import Path

from zouroboros.adapters import process
from zouroboros.core.redact import redact
from zouroboros.engine.models import Model
from zouroboros.engine.models.fitting import shorten
from zouroboros.engine.routing.router import Plan
from zouroboros.engine.routing.running import Attempt

_PERSONA = "Do the task. Reply with the result alone, as a program may read it."


def ask(model: Model, plan: Plan, check: str | None, folder: Path, patience: float) -> Attempt:
    """The executor is given no folder. Only the user's own `check` runs in `folder`, for up to `patience` seconds."""
    guides = ["\n".join([guide.text, *(f"- {step}" for step in guide.steps)]) for guide in plan.procedures]
    notes = "\n\nProcedures that may apply:\n\n" + "\n\n".join(guides) if guides else ""
    reply = model.ask(_PERSONA, plan.task + notes)
    unverified = Attempt(model.name, "unverified", reply.cost, reply.text)
    if check is None:
        return unverified
    finished = process.run(check, folder, patience, stdin=reply.text + "\n")
    said = shorten(redact(finished.stdout + finished.stderr).strip(), 500)
    if finished.timed_out:
        return unverified._replace(detail=f"The check did not end in {patience:g} s. Raise --check-timeout.")
    if finished.code in (process.NOT_EXECUTABLE, process.NOT_FOUND):
        return unverified._replace(detail=f"The check could not be run ({said}). Correct --check.")
    return unverified._replace(verdict="failure" if finished.code else "success", detail=said)
