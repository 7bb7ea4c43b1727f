"""Redaction of JSON values."""

from typing import Any

from zouroboros.core.redact import redact


def redact_all(value: Any) -> Any:
    """`value` with every string in it redacted."""
    if isinstance(value, dict):
        return {key: redact_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_all(item) for item in value]
    return redact(value) if isinstance(value, str) else value
