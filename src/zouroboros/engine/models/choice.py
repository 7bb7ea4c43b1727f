"""Which executors there are, and which one is used when none is named."""

from contextlib import suppress

from zouroboros.adapters.models import backend_of
from zouroboros.adapters.models.base import Unreachable
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.executors import TIERS, Executor, parse_executor
from zouroboros.core.settings import Settings
from zouroboros.core.workspace import Workspace
from zouroboros.engine.models.model import Model

LOCAL = "ollama"
"""The name of the local Ollama, which needs no settings."""
_ADD_ONE = "add an executor, such as: zouroboros config set executors.claude '{backend: claude-code}'"


class NoModel(ZouroborosError):
    """There is no executor to use, or none of that name."""


def runnable(settings: Settings) -> dict[str, Executor]:
    """The configured executors, and the local Ollama if it has a chat model and no entry stands for it."""
    found = dict(settings.executors)
    for name, executor in _implied(settings).items():
        with suppress(Unreachable):
            found[name] = probe(executor)
    return found


def open_model(workspace: Workspace, settings: Settings, name: str | None = None) -> Model:
    """The executor of that name, or the default one. Nothing is spent."""
    name = default_name(settings) if name is None else name
    known = {LOCAL: _local(), **settings.executors}
    if name not in known:
        raise NoModel(f"There is no executor {name}. {suggestion(name, known)} Or {_ADD_ONE}")
    return Model(name, known[name], workspace.database, settings.spending)


def default_name(settings: Settings) -> str:
    """The first free executor that can run, else the local Ollama, else the configured one of the lowest tier.

    A free executor that is merely down never hands its work to a paid one.
    """
    free = {name: executor for name, executor in settings.executors.items() if not executor.paid}
    paid = {} if free else dict(sorted(settings.executors.items(), key=lambda entry: TIERS.index(entry[1].tier)))
    reasons = []
    for name, executor in (free | _implied(settings) | paid).items():
        try:
            probe(executor)
        except Unreachable as error:
            reasons.append(f"{name}: {error}")
        else:
            return name
    raise NoModel(f"No model is available. {' '.join(reasons)} Or {_ADD_ONE}")


def probe(executor: Executor) -> Executor:
    """`executor` as it would run now. Spends nothing, and raises `Unreachable` if it cannot run."""
    return backend_of(executor).probe(executor)


def _implied(settings: Settings) -> dict[str, Executor]:
    covered = any(e.backend == "ollama" and not e.paid and not e.base_url for e in settings.executors.values())
    return {} if covered or LOCAL in settings.executors else {LOCAL: _local()}


def _local() -> Executor:
    return parse_executor({"backend": "ollama"}, LOCAL)
