"""Takes what it can from JSON values whose type nothing guarantees."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

Scalar = str | int | float | bool | None
NotObject = Scalar | list[Any]
UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def integer(value: object) -> int | None:
    return value if type(value) is int else None


def text_of(content: object) -> str:
    """The text of a string, a block or a list of blocks."""
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    return "\n".join(filter(None, (string(block) or string(mapping(block).get("text")) for block in blocks)))


def embedded(value: object) -> Mapping[str, Any]:
    """An object, or one written as a JSON string."""
    if not isinstance(value, str) or value[:1] != "{":
        return mapping(value)
    with suppress(*UNREADABLE):
        return mapping(msgspec.json.decode(value))
    with suppress(*UNREADABLE):
        return mapping(msgspec.json.decode(mended(value)))
    return {}


def mended(document: str | bytes) -> bytes:
    """Strict JSON for what lenient writers emit: NaN, or the half of a surrogate pair that cutting an emoji leaves."""
    value = json.loads(document, parse_constant=lambda _: None)
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")
