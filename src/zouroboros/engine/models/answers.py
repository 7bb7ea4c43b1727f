"""Finding the JSON in a reply, and checking it against a schema."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from zouroboros.adapters.models.base import ModelError
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.engine.models.fences import blocks, without_thinking
from zouroboros.engine.models.fitting import shorten

_OPENING = re.compile(r"[{\[]")
_INTERVAL = re.compile(r"\[[\w., -]*\)")  # such as [0, 1), whose bracket never closes


class Misfit(ModelError):
    """What is wrong with a reply, in words for the model."""

    kind = "did not fit the schema"


class Form:
    """The shape that an answer must have."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self.schema = dict(schema)
        kind = validator_for(self.schema, Draft202012Validator)
        try:
            kind.check_schema(self.schema)
        except SchemaError as error:
            raise ZouroborosError(f"The schema is not valid at {error.json_path}: {error.message}. Mend it.") from None
        self._validator = kind(self.schema, registry=Registry())  # with no registry, a $ref would be fetched
        self.instruction = "\n\nAnswer with one JSON value and nothing else. It must fit this JSON Schema:\n" + (
            json.dumps(self.schema, ensure_ascii=False)
        )

    def read(self, reply: str) -> Any:
        """The last value in `reply` that fits, as one before it may be a draft or a quotation."""
        values = [value for value in _values(without_thinking(reply)) if not value or value != self.schema]
        if self.schema.get("type") == "object":  # a bracket in the prose, such as [1], is then no attempt at it
            values = [value for value in values if isinstance(value, dict)] or values
        if not values:
            raise Misfit("it holds no complete JSON value")
        complaints = []
        for value in reversed(values):
            try:
                fault = best_match(self._validator.iter_errors(value))
            except Unresolvable as error:
                raise ZouroborosError(f"The schema refers to {error.ref}, which it lacks. Put it in $defs.") from None
            if fault is None:
                return value
            complaints.append(redact(f"at {fault.json_path}, {fault.message}"))
        raise Misfit(shorten(complaints[0], 240))


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False)


def _values(reply: str) -> Iterator[Any]:
    """The outermost JSON values in `reply`. A part of a broken value is not one."""
    with suppress(ValueError, RecursionError):
        yield _DECODER.decode(reply)
        return
    position, found = 0, False
    while opening := _OPENING.search(reply, position):
        try:
            value, position = _DECODER.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            interval = _INTERVAL.match(reply, opening.start())
            position = interval.end() if interval else _past_brackets(reply, opening.start())
        else:
            found = True
            yield value
    for block in () if found else blocks(reply):
        with suppress(ValueError, RecursionError):
            yield _DECODER.decode(block.text)


def _past_brackets(reply: str, start: int) -> int:
    """Where the bracket at `start` closes, or a fence ends its block."""
    depth = 0
    for token in re.compile(r'"(?:[^"\\\n]|\\.)*"|[{}\[\]]|\n```').finditer(reply, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if not depth or token[0] == "\n```":
            return token.end()
    return len(reply)
