"""OpenCode 1, through `opencode run`."""

import json

from zouroboros.adapters.models.base import Completion, Request, at, total
from zouroboros.adapters.models.programs import concluded, events, launch, locate, model_flag
from zouroboros.core.executors import Executor

_AGENT = "zouroboros-internal"
_ASKING = {"*": "deny"}
_EDITING = _ASKING | dict.fromkeys(("read", "edit", "glob", "grep", "list"), "allow")  # the last match wins


def probe(executor: Executor) -> Executor:
    locate(executor, "opencode")
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    # Its default is to allow everything, and only an agent's own rules outrank the user's.
    rules = _EDITING if request.folder else _ASKING
    config = {"share": "disabled", "agent": {_AGENT: {"mode": "primary", "permission": rules}}}
    env = {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "OPENCODE_PERMISSION": json.dumps(rules)}
    flags = ["run", "--format", "json", "--agent", _AGENT, *model_flag(executor)]
    finished = launch([*locate(executor, "opencode"), *flags], request, env)
    return concluded(read(finished.stdout), finished)


def read(output: str) -> Completion | None:
    texts: list[str] = []
    steps, fault = [], None
    for event in events(output):
        match event.get("type"):
            case "step_start":  # the answer is what the last step said
                texts = []
            case "text":
                texts.append(str(at(event, "part", "text") or ""))
            case "step_finish":
                steps.append(event.get("part"))
            case "error":
                fault = f"It failed: {at(event, 'error', 'name')}: {at(event, 'error', 'data', 'message')}"
    if not (texts or steps or fault):
        return None
    counts = [at(step, "tokens") for step in steps]
    return Completion(
        "\n".join(texts),
        int(sum(total(count, "input") + total(at(count, "cache"), "read", "write") for count in counts)),
        int(sum(total(count, "output", "reasoning") for count in counts)),
        sum(total(step, "cost") for step in steps),
        fault,
        cut_off=bool(steps) and at(steps[-1], "reason") == "length",
    )
