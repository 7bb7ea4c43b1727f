"""Gemini CLI, headless."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from zouroboros.adapters.models.base import Completion, Request, at, total
from zouroboros.adapters.models.programs import concluded, events, launch, locate, model_flag
from zouroboros.core.executors import Executor

_ALWAYS = ("--output-format", "json", "--skip-trust", "--prompt", "Do what is asked above.")  # appended to stdin
_FILE_TOOLS = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", "write_file", "replace"]
_NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 998\n'
_ONLY_FILES = f'{_NO_TOOLS}\n[[rule]]\ntoolName = {json.dumps(_FILE_TOOLS)}\ndecision = "allow"\npriority = 999\n'


def probe(executor: Executor) -> Executor:
    locate(executor, "gemini")
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    mode, rules = ("auto_edit", _ONLY_FILES) if request.folder else ("default", _NO_TOOLS)
    with TemporaryDirectory(prefix="zouroboros-") as folder:
        policy = Path(folder, "policy.toml")
        policy.write_text(rules)
        flags = [*_ALWAYS, *model_flag(executor), "--approval-mode", mode, "--policy", str(policy)]
        finished = launch([*locate(executor, "gemini"), *flags], request)
    return concluded(read(finished.stdout) or read(finished.stderr), finished)


def read(output: str) -> Completion | None:
    results = [event for event in events(output) if "response" in event or "error" in event]
    if not results:
        return None
    models, error = at(results[-1], "stats", "models"), results[-1].get("error")
    counts = [at(model, "tokens") for model in models.values()] if isinstance(models, dict) else []
    return Completion(
        str(results[-1].get("response") or ""),
        int(sum(total(count, "prompt") for count in counts)),
        int(sum(total(count, "candidates", "thoughts") for count in counts)),
        fault=f"It failed: {at(error, 'message') or error}" if error else None,
    )
