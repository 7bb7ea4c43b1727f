"""GitHub Copilot CLI. It reads a prompt on stdin only when `-p` is absent."""

from zouroboros.adapters.models.base import Completion, Request, at, total
from zouroboros.adapters.models.programs import concluded, events, launch, locate, model_flag
from zouroboros.core.executors import Executor

_ALWAYS = ("--output-format=json", "--no-ask-user", "--disable-builtin-mcps")
# An empty list would leave every tool available, so a question gets one that --no-ask-user has turned off.
_ASKING = ("--available-tools=ask_user", "--deny-tool=shell,write,read,url,memory")
_EDITING = (
    "--available-tools=view,grep,glob,edit,create,apply_patch",
    "--allow-tool=write",
    "--deny-tool=shell,url,memory",
)


def probe(executor: Executor) -> Executor:
    locate(executor, "copilot")
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    flags = [*_ALWAYS, *model_flag(executor), *(_EDITING if request.folder else _ASKING)]
    finished = launch([*locate(executor, "copilot"), *flags], request, {"COPILOT_ALLOW_ALL": "false"})
    return concluded(read(finished.stdout), finished)


def read(output: str) -> Completion | None:
    text, error, code = "", None, None
    for event in events(output):
        match event.get("type"):
            case "assistant.message" if at(event, "data", "content"):
                text, error = str(at(event, "data", "content")), None
            case "session.error":
                error = at(event, "data", "message") or "no reason was given"
            case "result":
                code = total(event, "exitCode")
    if error or code:
        return Completion(text, fault=f"It failed: {error or f'exit code {code}'}")
    return None if code is None else Completion(text)
