"""Which executors there are, and which one is used when none is named."""

from contextlib import suppress
from typing import NamedTuple

from zouroboros.adapters.models import backend_of
from zouroboros.adapters.models.base import Unreachable
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.executors import TIERS, Executor, parse_executor
from zouroboros.core.redact import redact
from zouroboros.core.settings import Settings
from zouroboros.core.workspace import Workspace
from zouroboros.engine.models.model import Model

LOCAL = "ollama"
"""The name of the local Ollama, which needs no settings."""
ADD_ONE = "add an executor, such as: zouroboros config set executors.claude '{backend: claude-code}'"


class NoModel(ZouroborosError):
    """There is no executor to use, or none of that name."""


class Standing(NamedTuple):
    executor: Executor
    problem: str | None  # why it cannot run now
    default: bool


def runnable(settings: Settings) -> dict[str, Executor]:
    """The configured executors, and the local Ollama if it has a chat model and no entry stands for it."""
    found = dict(settings.executors)
    for name, executor in _implied(settings).items():
        with suppress(Unreachable):
            found[name] = _probe(executor)
    return found


def open_model(workspace: Workspace, settings: Settings, name: str | None = None) -> Model:
    """The executor of that name, or the default one. Nothing is spent."""
    name = _default(settings) if name is None else name
    known = {LOCAL: _local(), **settings.executors}
    if name not in known:
        raise NoModel(f"There is no executor {name}. {suggestion(name, known)} Or {ADD_ONE}")
    return Model(name, known[name], workspace.database, settings.spending)


def survey(settings: Settings) -> dict[str, Standing]:
    """Try every executor, without spending anything."""
    found = {}
    for name, executor in (settings.executors | _implied(settings)).items():
        try:
            found[name] = Standing(_probe(executor), None, False)
        except Unreachable as error:
            found[name] = Standing(executor, redact(str(error)), False)
    default = next((name for name in _preferred(settings) if not found[name].problem), None)
    return {name: standing._replace(default=name == default) for name, standing in found.items()}


def _default(settings: Settings) -> str:
    reasons = []
    for name, executor in _preferred(settings).items():
        try:
            _probe(executor)
        except Unreachable as error:
            reasons.append(f"{name}: {redact(str(error))}")
        else:
            return name
    mend = "name a paid executor with --executor." if settings.executors.keys() - _preferred(settings) else ADD_ONE
    raise NoModel(f"No model is available. {' '.join(reasons)} Or {mend}")


def _preferred(settings: Settings) -> dict[str, Executor]:
    """The free executors, then the local Ollama, then the paid ones from the lowest tier.

    A free executor that is merely down never hands its work to a paid one.
    """
    free = {name: executor for name, executor in settings.executors.items() if not executor.paid}
    paid = {} if free else dict(sorted(settings.executors.items(), key=lambda entry: TIERS.index(entry[1].tier)))
    return free | _implied(settings) | paid


def _probe(executor: Executor) -> Executor:
    return backend_of(executor).probe(executor)


def _implied(settings: Settings) -> dict[str, Executor]:
    covered = any(e.backend == "ollama" and not e.paid and not e.base_url for e in settings.executors.values())
    return {} if covered or LOCAL in settings.executors else {LOCAL: _local()}


def _local() -> Executor:
    return parse_executor({"backend": "ollama"}, LOCAL)
