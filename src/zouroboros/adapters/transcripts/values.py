"""Takes what it can from JSON values whose type nothing guarantees."""

from collections.abc import Mapping
from typing import Any

import msgspec

Scalar = str | int | float | bool | None
NotObject = Scalar | list[Any]
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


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
    try:
        return mapping(msgspec.json.decode(value) if isinstance(value, str) and value[:1] == "{" else value)
    except UNREADABLE:
        return {}
