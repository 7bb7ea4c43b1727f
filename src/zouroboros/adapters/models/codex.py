"""Codex, through `codex exec`."""

from zouroboros.adapters.models.base import Completion, Request, at, total
from zouroboros.adapters.models.programs import concluded, events, launch, locate, model_flag
from zouroboros.core.executors import Executor

_ALWAYS = (
    *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
    *("-c", 'approval_policy="never"', "-c", 'web_search="disabled"'),  # what the sandbox refuses stays refused
)
_ASKING = ("--sandbox", "read-only", "-c", "features.shell_tool=false")
_EDITING = (
    *("--sandbox", "workspace-write"),
    *("-c", "sandbox_workspace_write.network_access=false", "-c", "sandbox_workspace_write.writable_roots=[]"),
)


def probe(executor: Executor) -> Executor:
    locate(executor, "codex")
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    flags = [*_ALWAYS, *model_flag(executor), *(_EDITING if request.folder else _ASKING)]
    finished = launch([*locate(executor, "codex"), *flags, "-"], request)
    return concluded(read(finished.stdout), finished)


def read(output: str) -> Completion | None:
    text, fault, ended, taken, written = "", None, False, 0.0, 0.0
    for event in events(output):
        match event.get("type"):
            case "item.completed" if at(event, "item", "type") == "agent_message":
                if at(event, "item", "phase") != "commentary":
                    text = str(at(event, "item", "text") or "")
            case "turn.completed":  # an error before this was one that it recovered from
                fault, ended = None, True
                taken += total(event.get("usage"), "input_tokens")
                written += total(event.get("usage"), "output_tokens")
            case "turn.failed":
                fault = f"It failed: {at(event, 'error', 'message')}"
            case "error":
                fault = fault or f"It failed: {event.get('message')}"
    return Completion(text, int(taken), int(written), fault=fault) if ended or fault else None
