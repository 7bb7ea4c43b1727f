"""An executor: a model that we can call, as described under `executors` in the settings."""

import re
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError, suggestion

Backend = Literal["ollama", "openai", "claude-code", "codex", "gemini", "opencode", "copilot", "command"]
Tier = Literal["frugal", "standard", "frontier"]
Dollars = Annotated[float, Meta(ge=0, le=1e9)]
Text = Annotated[str, Meta(min_length=1, pattern=r"\A[^\x00]*\Z")]

TIERS: tuple[Tier, ...] = get_args(Tier)
CHAT_BACKENDS = ("ollama", "openai")
"""These only answer. The others are programs, which can also change files."""
BILLING_BACKENDS = ("openai", "claude-code", "opencode")
"""These may say what a call cost."""

_NAME = re.compile(r"\w[\w:/@+-]*")
_URL = re.compile(r"https?://(\[[0-9a-f:]+\]|[^\s/:@?#\[\]]+)(?::(\d{1,5}))?(/\S*)?", re.IGNORECASE)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]", re.IGNORECASE)
_NEEDED = {"openai": ("base_url", "model"), "command": ("command",)}
_MEANINGLESS = {"ollama": ("command", "api_key_env"), "openai": ("command",)}
_EXAMPLES = {
    "backend": "ollama",
    "model": '"qwen2.5:1.5b"',
    "tier": "frugal",
    "keywords": "[sql, refactor]",
    "timeout": "600 (seconds)",
    "context": "8192 (tokens)",
    "max_tokens": "2048",
    "price": "{input: 3, output: 15} (dollars a million tokens) or {call: 0.04}",
    "max_cost": "1 (dollars)",
    "paid": "true",
    "base_url": "https://models.example.org/v1",
    "api_key_env": "MY_KEY (the name of a variable, never the key)",
    "command": "[/path/to/program, --flag]",
}


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    input: Dollars = 0.0  # a million tokens
    output: Dollars = 0.0
    call: Dollars = 0.0

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return self.call + (self.input * input_tokens + self.output * output_tokens) / 1e6


class Executor(Struct, frozen=True, kw_only=True):
    backend: Backend
    model: Text | None = None
    tier: Tier = "standard"
    keywords: list[Text] = []  # what it is good at, for the router
    timeout: Annotated[float, Meta(gt=0, le=7 * 86_400)] = 600.0
    context: Annotated[int, Meta(ge=1_024, le=100_000_000)] = 128_000  # tokens, of prompt and reply together
    max_tokens: Annotated[int, Meta(ge=1)] | None = None
    price: Price = Price()
    max_cost: Annotated[float, Meta(gt=0, le=1e9)] = 1.0  # of one call, where `price` does not tell
    paid: bool = False
    base_url: Text | None = None
    api_key_env: Annotated[str, Meta(pattern=r"\A[A-Z_][A-Z0-9_]*\Z")] | None = None
    command: Text | Annotated[list[str], Meta(min_length=1)] | None = None

    @property
    def reply_tokens(self) -> int:
        """The part of the context that is kept free for the reply."""
        return min(self.max_tokens or 8_192, self.context // 2)


def is_loopback(url: str) -> bool:
    address = _URL.fullmatch(url)
    return bool(address and _LOOPBACK.fullmatch(address[1]))


def parse_executors(given: object, place: str) -> dict[str, Executor]:
    if not isinstance(given, dict):
        raise ZouroborosError(f"{place}: executors must map names to settings, such as {{local: {{backend: ollama}}}}.")
    for name in given:
        if not _NAME.fullmatch(str(name)):
            raise ZouroborosError(f"{place}: executors has the name {name!r}. Use letters, digits, - and _, no dots.")
    return {
        str(name): parse_executor(entry, f"{place}: executors.{name}")
        for name, entry in given.items()
        if entry is not None
    }


def parse_executor(given: object, place: str) -> Executor:
    """Check one entry, and fill in the defaults of its backend."""
    if not isinstance(given, dict):
        raise ZouroborosError(f"{place} must be a mapping, such as {{backend: ollama}}.")
    values = {str(key).lower(): value for key, value in given.items() if value is not None}
    if isinstance(values.get("keywords"), str):
        values["keywords"] = [word.strip() for word in values["keywords"].split(",")]
    if isinstance(values.get("command"), list):
        values["command"] = [str(word) if type(word) in (int, float) else word for word in values["command"]]
    for key, value in values.items():
        _check(key, value, place)
    backend = values.get("backend", "")
    for key in ("backend", *_NEEDED.get(backend, ())):
        if key not in values:
            raise ZouroborosError(f"{place}.{key} is missing. Give it with the rest, such as {key}: {_EXAMPLES[key]}")
    for key in _MEANINGLESS.get(backend, ("base_url", "api_key_env")):
        if key in values:
            raise ZouroborosError(f"{place}.{key} means nothing to the backend {backend}. Remove it.")
    return documents.convert(_defaults(values) | values, Executor, place)


def _check(key: str, value: Any, place: str) -> None:
    if key not in _EXAMPLES:
        raise ZouroborosError(f"{place}.{key} is no setting. {suggestion(key, _EXAMPLES)}")
    choices = {"backend": get_args(Backend), "tier": TIERS}.get(key)
    if choices and value not in choices:
        raise ZouroborosError(f"{place}.{key} is {value!r}. {suggestion(str(value), choices)}")
    try:
        documents.convert({"backend": "command", key: value}, Executor, place)
        valid = key != "base_url" or bool((address := _URL.fullmatch(value)) and int(address[2] or 0) < 1 << 16)
    except ZouroborosError:
        valid = False
    if not valid:  # the value is not repeated, as it may be a key pasted in the wrong place
        raise ZouroborosError(f"{place}.{key} is not valid. Write it like this: {_EXAMPLES[key]}")


def _defaults(values: dict[str, Any]) -> dict[str, Any]:
    backend, priced = values["backend"], any(float(rate) for rate in values.get("price", {}).values())
    if backend == "command":
        return {"paid": priced}
    if backend == "ollama":
        return {"tier": "frugal", "context": 8_192, "paid": priced or values.get("model", "").endswith("cloud")}
    if backend != "openai":
        return {"tier": "frontier" if backend in ("claude-code", "codex") else "standard", "paid": True}
    if is_loopback(values["base_url"]) and not priced and "api_key_env" not in values:
        return {"tier": "frugal", "context": 4_096}  # a local server's usual context, which we cannot raise from here
    return {"context": 32_768, "paid": True}
