"""Claude Code, headless."""

from zouroboros.adapters.models.base import Completion, Request, at, total
from zouroboros.adapters.models.programs import concluded, events, launch, locate, model_flag
from zouroboros.core.executors import Executor

_ALWAYS = (
    *("--print", "--output-format", "json", "--no-session-persistence"),
    *("--strict-mcp-config", "--disable-slash-commands", "--settings", '{"disableAllHooks": true}'),
)
_ASKING = ("--permission-mode", "dontAsk", "--tools", "")
_EDITING = ("--permission-mode", "acceptEdits", "--tools", "Read,Edit,Write,Glob,Grep")
_READ = (
    *("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
    *("inputTokens", "cacheCreationInputTokens", "cacheReadInputTokens"),
)


def probe(executor: Executor) -> Executor:
    locate(executor, "claude")
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    budget = ["--max-budget-usd", f"{max(request.max_cost, 1e-4):.4f}"] if request.max_cost else []
    flags = [*_ALWAYS, *model_flag(executor), *budget, *(_EDITING if request.folder else _ASKING)]
    finished = launch([*locate(executor, "claude"), *flags], request)
    return concluded(read(finished.stdout), finished)


def read(output: str) -> Completion | None:
    results = [event for event in events(output) if event.get("type") == "result"]
    if not results:
        return None
    result, fault = results[-1], None
    text, subtype = str(result.get("result") or ""), result.get("subtype")
    if subtype == "error_max_budget_usd":
        fault = "It stopped at the cost limit of this call. Raise its `max_cost`, or ask for less."
    elif result.get("is_error") or subtype != "success":
        fault = f"It failed: {result.get('errors') or text or subtype}"
    by_model = at(result, "modelUsage")  # unlike `usage`, this includes subagents
    usages = list(by_model.values()) if by_model and isinstance(by_model, dict) else [result.get("usage")]
    return Completion(
        text,
        int(sum(total(usage, *_READ) for usage in usages)),
        int(sum(total(usage, "output_tokens", "outputTokens") for usage in usages)),
        total(result, "total_cost_usd"),
        fault,
    )
