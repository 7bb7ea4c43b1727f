"""Personas: Markdown files with front matter. A file of the user's takes the place of the packaged one."""

import os
from pathlib import Path
from typing import NamedTuple

from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.workspace import PACKAGED

_YAML_MARKS = tuple("\"'>|[{&*!#")


class Persona(NamedTuple):
    name: str
    description: str
    body: str


def load(name: str) -> Persona:
    name = name.strip().lower()
    own = os.environ.get("ZOUROBOROS_IDENTITY_DIR")
    folders = [PACKAGED / "personas", *([Path(own).expanduser()] if own else [])]
    files = {path.stem.lower(): path for folder in folders for path in folder.glob("*.md")}
    if name not in files:
        raise ZouroborosError(f"There is no persona {name!r}. {suggestion(name, files)}")
    path = files[name]
    try:
        body = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ZouroborosError(f"{path} is not UTF-8 text (byte {error.start}). Save the file as UTF-8.") from None
    lines, front = body.split("\n"), []
    if lines[0].rstrip() == "---":
        end = next((n for n, line in enumerate(lines) if n and line.rstrip() == "---"), None)
        if end is None:
            raise ZouroborosError(f"{path}: the front matter is never closed. End it with a line of ---.")
        front, body = lines[1:end], "\n".join(lines[end + 1 :])
    if not body.strip():
        raise ZouroborosError(f"{path} has no text. Write the persona's method below the front matter.")
    return Persona(name, _description(front, path), body.strip())


def _description(front: list[str], path: Path) -> str:
    """Plain `key: value` lines are read here, as importing a YAML parser takes longer than the command that asks."""
    pairs = [line.partition(": ") for line in front if line.strip()]
    if all(key.isidentifier() and not value.lstrip().startswith(_YAML_MARKS) for key, _, value in pairs):
        return next((value.strip() for key, _, value in pairs if key == "description"), "")
    from zouroboros.core.strict_yaml import parse_yaml

    fields = parse_yaml("\n".join(["", *front]), str(path))
    if not isinstance(fields, dict):
        raise ZouroborosError(f"{path}: the front matter has no fields. Write it as `description: ...`.")
    return str(fields.get("description") or "").strip()
