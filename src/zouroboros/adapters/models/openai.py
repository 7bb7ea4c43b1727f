"""Any endpoint that speaks OpenAI's chat completions."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import openai

from zouroboros.adapters.models.base import (
    PROBE_TIMEOUT,
    Completion,
    ModelError,
    Request,
    Unreachable,
    at,
    timed_out,
    total,
)
from zouroboros.core.executors import Executor, is_loopback

PAUSES = (1.0, 4.0)
"""Seconds before each new try while the server says that it is busy."""
_BUSY = (429, 503, 529)


def probe(executor: Executor) -> Executor:
    try:
        # Not every server lists its models.
        with _client(executor, Request("", "", PROBE_TIMEOUT)) as client, suppress(openai.NotFoundError):
            client.models.with_raw_response.list()
    except ModelError as error:
        raise Unreachable(str(error)) from None
    return executor


def complete(executor: Executor, request: Request) -> Completion:
    options: dict[str, Any] = {"temperature": request.temperature, "max_tokens": executor.reply_tokens}
    if request.schema:
        schema = {"name": "answer", "schema": dict(request.schema)}
        options["response_format"] = {"type": "json_schema", "json_schema": schema}
    fixed: dict[str, Any] = {"model": executor.model, "messages": request.messages}
    pauses, deadline = list(PAUSES), time.monotonic() + request.timeout
    with _client(executor, request) as client:
        while True:
            try:
                left = openai.Timeout(max(deadline - time.monotonic(), 0.001), connect=PROBE_TIMEOUT)
                raw = client.chat.completions.with_raw_response.create(**fixed, **options, timeout=left)
                return _read(raw.http_response)
            except openai.APIStatusError as error:
                if error.status_code in _BUSY and pauses and time.monotonic() + pauses[0] < deadline:
                    time.sleep(pauses.pop(0))
                elif error.status_code not in (400, 422) or not _give_way(options, error.message):
                    raise


def _give_way(options: dict[str, Any], complaint: str) -> bool:
    """Drop or rename the option that a server refused. Reasoning models refuse two, and many servers a schema."""
    if "max_completion_tokens" in complaint and "max_tokens" in options:
        options["max_completion_tokens"] = options.pop("max_tokens")
        return True
    for option, word in (("temperature", "temperature"), ("response_format", "format"), ("response_format", "schema")):
        if word in complaint and option in options:
            del options[option]
            return True
    return False


def _read(response: Any) -> Completion:
    try:
        body = response.json()
    except ValueError:
        raise ModelError(
            "Its answer is not JSON. Check that `base_url` is the API's, which often ends in /v1."
        ) from None
    choices, usage = at(body, "choices"), at(body, "usage")
    choice = choices[0] if choices and isinstance(choices, list) else None
    error = at(body, "error", "message") or at(choice, "error", "message") or at(choice, "message", "refusal")
    cost = total(usage, "cost")  # OpenRouter's
    with suppress(ValueError):
        cost = cost or total({"cost": float(response.headers.get("x-litellm-response-cost", ""))}, "cost")
    return Completion(
        str(at(choice, "message", "content") or ""),
        int(total(usage, "prompt_tokens")),
        int(total(usage, "completion_tokens")),
        cost,
        f"It failed: {error or 'its answer holds no choices'}" if error or not choice else None,
        cut_off=at(choice, "finish_reason") == "length",
    )


@contextmanager
def _client(executor: Executor, request: Request) -> Iterator[openai.OpenAI]:
    """Sends only the key that the settings name. Left alone, the SDK would send OPENAI_API_KEY to any host."""
    url, variable = executor.base_url or "", executor.api_key_env
    key = os.environ.get(variable, "").strip() if variable else "none"
    if not (key and key.isascii() and key.isprintable()):
        raise Unreachable(f"The variable {variable} holds no key. Export it, or change `api_key_env`.")
    transport = openai.DefaultHttpxClient(trust_env=not is_loopback(url), follow_redirects=False)
    client = openai.OpenAI(base_url=url, api_key=key, timeout=request.timeout, max_retries=0, http_client=transport)
    client.organization = client.project = None
    # The SDK's time-out is for silence, and some servers send blanks while they think.
    alarm, started = threading.Timer(request.timeout, client.close), time.monotonic()
    alarm.daemon = True
    alarm.start()
    try:
        yield client
    except openai.APIConnectionError as error:
        if type(error.__cause__).__name__.startswith(("Connect", "Proxy")):
            raise Unreachable("Its server does not answer. Start it, or check `base_url`.") from None
        if isinstance(error, openai.APITimeoutError) or time.monotonic() - started >= request.timeout:
            raise timed_out(request) from None
        raise ModelError("Its server broke off the connection. Try again.") from None
    except openai.APIStatusError as error:
        said = error.message.replace(key, "[its key]") if variable else error.message
        if error.status_code in (401, 402, 403):
            raise Unreachable(f"Its server refused the key. Check `api_key_env` and your credit. {said}") from None
        if error.status_code == 404:
            raise Unreachable(f"Its server does not know this `model` or `base_url`. Check both. {said}") from None
        raise ModelError(f"Its server refused: {said}") from None
    finally:
        alarm.cancel()
        client.close()
