"""What the backends that are programs share: finding, running and reading them."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from zouroboros.adapters import process
from zouroboros.adapters.models.base import Completion, Request, Stopped, Unreachable, timed_out
from zouroboros.adapters.process import Finished
from zouroboros.core.executors import Executor
from zouroboros.core.work import INTERNAL_MARK

_LOGGED_OUT = re.compile(
    r"not (logged|signed) in|please (run \S*\s?)?/?(log|sign) ?in|invalid api.key|api.key not valid|unauthori[sz]ed"
    r"|authentication (failed|required|error)|no authentication|set an auth method|ProviderAuthError|token has expired",
    re.IGNORECASE,
)
_OUTDATED = re.compile(r"(unknown|unexpected|unrecognized) (option|argument|flag)", re.IGNORECASE)


def locate(executor: Executor, usual: str = "") -> list[str]:
    """The program, as an absolute path, and the arguments that the user gave it."""
    given = executor.command or usual
    name, *arguments = [given] if isinstance(given, str) else given
    if not (found := shutil.which(os.path.expanduser(name))):
        raise Unreachable(f"{name} is not installed, or not executable. Install it, or give its path as `command`.")
    return [os.path.abspath(found), *arguments]


def model_flag(executor: Executor) -> list[str]:
    return ["--model", executor.model] if executor.model else []


def launch(command: str | Sequence[str], request: Request, env: Mapping[str, str] | None = None) -> Finished:
    """Run a program with the prompt on stdin. A question is put in an empty folder, away from the user's files."""
    prompt = "\n\n".join(filter(None, (INTERNAL_MARK, request.system, request.prompt)))
    place = nullcontext(request.folder) if request.folder else TemporaryDirectory(prefix="zouroboros-")
    with place as folder:
        finished = process.run(
            command, Path(folder), request.timeout, prompt, {"ZOUROBOROS_INTERNAL": "1", **(env or {})}
        )
    if finished.timed_out:
        raise timed_out(request)
    if finished.code < 0:
        raise Stopped(f"It was ended by signal {-finished.code}.")
    if finished.code in (process.NOT_FOUND, process.NOT_EXECUTABLE):
        raise Unreachable(f"It could not be started. Check its `command`. {exit_of(finished)}")
    return finished


def exit_of(finished: Finished) -> str:
    lines = (finished.stderr.strip() or finished.stdout.strip()).splitlines()
    return f"It exited with code {finished.code}: {' '.join(' '.join(lines[-8:]).split()) or 'it printed nothing'}"


def concluded(completion: Completion | None, finished: Finished) -> Completion:
    """An agent's answer, or its fault. Some exit 0 after a failure, and some fail without a word of JSON."""
    completion = completion or Completion("", fault=f"It gave no answer. {exit_of(finished)}")
    fault = completion.fault or (exit_of(finished) if finished.code else None)
    if fault and _LOGGED_OUT.search(fault):
        raise Unreachable(f"It is not logged in. Start it once yourself, and log in. {fault}", completion.cost or 0)
    if fault and not completion.cost and _OUTDATED.search(finished.stderr):
        raise Unreachable(f"This version of it does not take our flags. Update it. {finished.stderr.strip()}")
    return completion._replace(fault=fault)


def events(output: str) -> list[dict[str, Any]]:
    """The JSON objects that start a line of `output`, on one line or several. Notices between them are passed over."""
    found, decoder, end = [], json.JSONDecoder(), 0
    for start in re.finditer(r"^[{\[]", output, re.MULTILINE):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = decoder.raw_decode(output, start.start())
                found += value if isinstance(value, list) else [value]
    return [event for event in found if isinstance(event, dict)]
