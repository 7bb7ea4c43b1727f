"""Any program that reads a prompt on stdin and answers on stdout."""

from zouroboros.adapters.models.base import Completion, Request
from zouroboros.adapters.models.programs import exit_of, launch, locate
from zouroboros.core.executors import Executor


def probe(executor: Executor) -> Executor:
    _command(executor)
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    about = {
        "ZOUROBOROS_CALL": "edit" if request.folder else "ask",
        "ZOUROBOROS_TARGET": request.target or "",
        "ZOUROBOROS_MODEL": executor.model or "",
        "ZOUROBOROS_TEMPERATURE": f"{request.temperature:g}",
    }
    finished = launch(_command(executor), request, about)
    if finished.code:
        return Completion("", fault=exit_of(finished))
    return Completion(finished.stdout, fault="It printed more than we keep of a reply." if finished.cut else None)


def _command(executor: Executor) -> str | list[str]:
    return executor.command if isinstance(executor.command, str) else locate(executor)
