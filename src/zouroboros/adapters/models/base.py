"""What every backend is given, what it gives back, and how it fails."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.executors import Executor

PROBE_TIMEOUT = 5.0


class ModelError(ZouroborosError):
    """A call gave nothing usable. `cost` is what was spent on it all the same."""

    kind = "failed"
    """What goes on record. The message does not, as it may quote the prompt or the reply."""

    def __init__(self, message: str, cost: float = 0.0, tokens: int = 0) -> None:
        super().__init__(message)
        self.cost, self.tokens = cost, tokens


class Unreachable(ModelError):
    """Not installed, not answering or not logged in, so that trying again is pointless."""

    kind = "unreachable"


class Stopped(ModelError):
    """The call was ended before it could say what it had cost."""

    kind = "killed"


class TimedOut(Stopped):
    kind = "timed out"


class Request(NamedTuple):
    system: str
    prompt: str
    timeout: float
    schema: Mapping[str, Any] | None = None
    folder: Path | None = None  # where files may be changed; None for a question
    target: str | None = None
    max_cost: float | None = None
    temperature: float = 0

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": role, "content": text} for role, text in (("system", self.system), ("user", self.prompt)) if text
        ]


class Completion(NamedTuple):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # if the backend names it
    fault: str | None = None  # why `text` is no answer, though the call was made and may have been charged
    cut_off: bool = False  # it reached its limit of tokens


class Backend(Protocol):
    def probe(self, executor: Executor) -> Executor:
        """`executor` as it would run now. Spends nothing, and raises `Unreachable` if it cannot run."""

    def complete(self, executor: Executor, request: Request) -> Completion: ...


def timed_out(request: Request) -> TimedOut:
    return TimedOut(f"There was no answer within {request.timeout:.3g} s. Raise its `timeout`, or ask for less.")


def at(value: Any, *path: str) -> Any:
    """What lies at `path` in nested objects, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def total(value: Any, *keys: str) -> float:
    """The sum of those `keys` of an object that hold a sound number."""
    numbers = (at(value, key) for key in keys)
    return sum(number for number in numbers if isinstance(number, int | float) and 0 <= number < 1e12)
