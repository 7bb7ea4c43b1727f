"""Ollama's own API, through which the context can be set."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import ollama
from msgspec.structs import replace

from zouroboros.adapters.models.base import PROBE_TIMEOUT, Completion, ModelError, Request, Unreachable, timed_out
from zouroboros.core.executors import Executor

NO_ANSWER = "Ollama does not answer. Start it with `ollama serve`, or check OLLAMA_HOST."
_FOR_EMBEDDING = re.compile(r"embed|bert", re.IGNORECASE)


def connect(timeout: float, host: str | None = None) -> ollama.Client:
    # Proxy variables would send the user's text off the machine.
    return ollama.Client(host, timeout=httpx.Timeout(timeout, connect=1), trust_env=False)


def probe(executor: Executor) -> Executor:
    """With no `model`, picks the local chat model that was pulled last. The context is cut to the model's own."""
    try:
        with _client(executor, Request("", "", PROBE_TIMEOUT)) as client:
            for name in [executor.model] if executor.model else _local_models(client):
                shown = client.show(name)
                if "completion" in (shown.capabilities or ["completion"]):
                    limits = [size for key, size in (shown.modelinfo or {}).items() if key.endswith(".context_length")]
                    return replace(executor, model=name, context=min([executor.context, *limits]))
    except ModelError as error:
        raise Unreachable(str(error)) from None
    if executor.model:
        raise Unreachable(f"{executor.model} is not a chat model. Name another as its `model`.")
    raise Unreachable("Ollama has no chat model. Pull one, such as: ollama pull qwen2.5-coder")


def complete(executor: Executor, request: Request) -> Completion:
    options = {"temperature": request.temperature, "num_ctx": executor.context, "num_predict": executor.reply_tokens}
    with _client(executor, request) as client:
        answer = client.chat(
            executor.model or "",
            request.messages,
            format=dict(request.schema) if request.schema else None,
            options=options,
        )
    read, written = answer.prompt_eval_count or 0, answer.eval_count or 0
    return Completion(answer.message.content or "", read, written, cut_off=answer.done_reason == "length")


def _local_models(client: ollama.Client) -> list[str]:
    entries = sorted(client.list().models, key=lambda e: e.modified_at.timestamp() if e.modified_at else 0)
    return [
        entry.model
        for entry in reversed(entries)
        if entry.model
        and not entry.model.endswith("cloud")
        and (entry.size is None or entry.size > 1 << 20)  # a cloud model under another name is only a pointer
        and not _FOR_EMBEDDING.search(f"{entry.model} {entry.details and entry.details.family}")
    ]


@contextmanager
def _client(executor: Executor, request: Request) -> Iterator[ollama.Client]:
    try:
        with connect(request.timeout, executor.base_url) as client:
            yield client
    except (ConnectionError, httpx.ConnectTimeout):
        raise Unreachable(NO_ANSWER) from None
    except httpx.TimeoutException:
        raise timed_out(request) from None
    except ollama.ResponseError as error:
        if error.status_code == 404 and executor.model:
            raise Unreachable(f"Ollama does not have {executor.model}. Run: ollama pull {executor.model}") from None
        if error.status_code in (401, 403):
            raise Unreachable("Ollama wants you to log in. Run `ollama signin`, or set OLLAMA_API_KEY.") from None
        raise ModelError(f"Ollama refused: {error.error}") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError) as error:
        raise ModelError(f"Ollama's answer could not be read ({type(error).__name__}). Check OLLAMA_HOST.") from None
