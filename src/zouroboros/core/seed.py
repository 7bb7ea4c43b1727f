"""A seed: what is to be achieved, and how to tell. seeds/seed.schema.json describes the same shape."""

import json
import re
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from zouroboros.core import documents
from zouroboros.core.clock import iso
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.workspace import PACKAGED

Place = tuple[str | int, ...]

_FORMS = {"string": "text", "array": "a list, with `- ` before each item", "object": "a mapping", "number": "a number"}
_QUOTE = "Text that holds `: ` or starts with a sign needs 'single quotes' around it."
_ORIGINAL_VALUE = re.compile(r'(?m)^( *(?:- )?(?:\w+: )?)"(.*)"$')


class Criterion(Struct, frozen=True, omit_defaults=True):
    text: str
    check: str | None = None  # a shell command, run in the artifact, that exits 0 when the criterion holds


class Field(Struct, frozen=True, omit_defaults=True):
    name: str
    type: str = ""
    description: str = ""


class Ontology(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    description: str = ""
    fields: list[Field] = []


class Principle(Struct, frozen=True):
    name: str
    description: str = ""
    weight: float = 1.0


class ExitCondition(Struct, frozen=True, omit_defaults=True):
    name: str
    description: str = ""
    criteria: str = ""


class Phase(Struct, frozen=True, omit_defaults=True):
    phase: str = ""
    tasks: list[str] = []
    files: list[str] = []


class Seed(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str = ""
    parent: str | None = None  # the id of the seed that this one revises
    created: str = ""
    status: str = ""
    goal: str
    constraints: list[str] = []
    acceptance_criteria: Sequence[str | Criterion]  # read them through `criteria`
    assumptions: list[str] = []
    ontology: Ontology | None = None
    evaluation_principles: list[Principle] = []
    exit_conditions: list[ExitCondition] = []
    implementation_order: list[Phase] = []
    hash: str = ""  # the `fingerprint` when it was written

    @property
    def criteria(self) -> list[Criterion]:
        return [Criterion(item) if isinstance(item, str) else item for item in self.acceptance_criteria]

    @property
    def fingerprint(self) -> str:
        """A hash of what the seed says. Its layout, its comments and its `status` may change."""
        return digest(as_document(msgspec.structs.replace(self, status="", hash="")), length=32)

    @property
    def edited(self) -> bool:
        return self.hash not in ("", self.fingerprint)


def as_document(seed: Seed) -> dict[str, Any]:
    plain = [criterion if criterion.check else criterion.text for criterion in seed.criteria]
    document: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(seed, acceptance_criteria=plain))
    return document


def load(path: Path, allow_edited: bool = False) -> Seed:
    text, lines = documents.read_text(path), dict[Place, int]()
    data = documents.load(path, dict) if text.lstrip().startswith("{") else _read_yaml(text, str(path), lines)
    seed = _validated(data, str(path), lines)
    if seed.edited and not allow_edited:
        raise ZouroborosError(
            f"{path} was edited after it was written. Undo the edit, or keep it as a revision with:"
            f" zouroboros seed revise {path}"
        )
    return seed


def write(seed: Seed, path: Path) -> Seed:
    """Write `seed` with its hash, and with an id, time and status if it has none. Returns it as `load` will."""
    from zouroboros.core.strict_yaml import dump_yaml

    named = {"id": f"seed-{secrets.token_hex(4)}", "created": iso(round(time.time())), "status": "draft"}
    seed = _validated(named | as_document(seed), f"{path} was not written", {})
    seed = msgspec.structs.replace(seed, hash=seed.fingerprint)
    text = dump_yaml(as_document(seed))
    if "\x85" in text:  # PyYAML writes this line break as it is, and reads it back as a space
        text = json.dumps(as_document(seed), indent=2) + "\n"
    documents.write(path, text)
    return seed


def _read_yaml(text: str, name: str, lines: dict[Place, int]) -> Any:
    import yaml

    from zouroboros.core.strict_yaml import parse_yaml

    try:
        parse_yaml(text, name)
    except ZouroborosError as error:
        if not text.startswith("# Seed Specification"):
            raise ZouroborosError(f"{error} {_QUOTE}") from None
        # The original does not escape the quotes and backslashes in its values.
        text = _ORIGINAL_VALUE.sub(lambda match: match[1] + json.dumps(match[2], ensure_ascii=False), text)
        parse_yaml(text, name)
    root = yaml.compose(text, yaml.BaseLoader)
    return _as_meant(root, (), text, lines) if root else {}


def _as_meant(node: Any, place: Place, source: str, lines: dict[Place, int]) -> Any:
    """All but a weight is text, as it was typed. YAML would make `check: ! grep x` lose its `!`, and `1.10` its 0."""
    lines[place] = node.start_mark.line + 1
    typed, last = source[node.start_mark.index : node.end_mark.index], place[-1] if place else ""
    if node.id == "scalar":
        if last == "check" and typed.startswith("!"):
            return " ".join(line.strip() for line in typed.splitlines())
        if node.style:
            return node.value
        if last == "weight" and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", node.value):
            return float(node.value)
        reference = re.compile(r" #\d.*").match(source, node.end_mark.index)  # "Fixes bug #12" is no comment
        return None if node.value in ("", "~", "null") else node.value + (reference[0].rstrip() if reference else "")
    if node.id == "sequence":
        if last == "check" and node.flow_style and typed.startswith("[ "):
            return typed
        return [_as_meant(item, (*place, n), source, lines) for n, item in enumerate(node.value)]
    found = {str(key.value): _as_meant(value, (*place, str(key.value)), source, lines) for key, value in node.value}
    is_sentence = place[:-1] in (("constraints",), ("acceptance_criteria",), ("assumptions",)) or place[-2:-1] == (
        "tasks",
    )
    if is_sentence and len(found) == 1 and not found.keys() & {"text", "check"}:
        ((start, rest),) = found.items()
        if isinstance(rest, str | None):
            return f"{start}: {rest or ''}".rstrip()
    # An empty `check` stays, to be refused: dropping it would hand its criterion to a model unnoticed.
    return {key: value for key, value in found.items() if value is not None or key == "check"}


def _validated(data: Any, name: str, lines: dict[Place, int]) -> Seed:
    from difflib import get_close_matches

    from jsonschema import Draft202012Validator

    schema = json.loads((PACKAGED / "seeds" / "seed.schema.json").read_text())
    known = schema["properties"]
    faults: list[tuple[Place, str]] = [
        ((key,), f"is not a field of a seed. Did you mean {close[0]}?")
        for key in (data if isinstance(data, dict) else ())
        if key not in known and (close := get_close_matches(key.lower(), known.keys() - data.keys(), 1, 0.85))
    ]
    faults += [(tuple(error.path), _mend(error)) for error in Draft202012Validator(schema).iter_errors(data)]
    if faults:
        place, mend = faults[0]
        line = f", line {lines[place]}" if place and place in lines else ""
        what = ", ".join(f"item {part + 1}" if isinstance(part, int) else part for part in place) or "the seed"
        raise ZouroborosError(f"{name}{line}: {what} {mend}")
    seed = documents.convert(data, Seed, name)
    return msgspec.structs.replace(seed, acceptance_criteria=seed.criteria)


def _mend(error: Any) -> str:
    wanted, given = error.validator_value, error.instance
    match error.validator:
        case "required":
            return f"has no {next(key for key in wanted if key not in given)}. Add it."
        case "additionalProperties":
            key = next(key for key in given if key not in error.schema["properties"])
            return f"has the unknown key {key}. {suggestion(key.lower(), error.schema['properties'])}"
        case "type" if given is not None:
            kinds = [wanted] if isinstance(wanted, str) else wanted
            return (
                f"must be {' or '.join(_FORMS[kind] for kind in kinds)}. {_QUOTE if 'string' in kinds else ''}".strip()
            )
        case "enum":
            return f"cannot be {given}. {suggestion(str(given), wanted)}"
        case "minimum" | "maximum":
            return f"is {given}. Give a number from 0 to 1000."
        case "not":
            return "holds a NUL character. Remove it."
    return "is empty. Fill it in."
