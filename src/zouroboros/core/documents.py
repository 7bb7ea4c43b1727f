"""The one loader for files that people write: YAML, JSON and JSON Lines, checked against a type."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import private_folder

T = TypeVar("T")

MAX_DOCUMENT = 1 << 20
MAX_LINE = 16 << 20


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_DOCUMENT + 1)
    if len(content) > MAX_DOCUMENT:
        raise ZouroborosError(f"{path} is over {MAX_DOCUMENT >> 20} MiB. Check that it is the right file.")
    return _decode(content, str(path))


def load(path: Path, kind: type[T]) -> T:
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return convert(_parse_json(text, str(path)), kind, str(path))
    from zouroboros.core.strict_yaml import parse_yaml

    return convert(parse_yaml(text, str(path)), kind, str(path))


def load_lines(path: Path, kind: type[T], build: Callable[[T], Any] | None = None) -> Iterator[Any]:
    """Each line of a JSON Lines file (`-` is stdin) as a `kind`, passed through `build`. Faults name their line."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), b""), start=1):
            place = f"{path}, line {number}"
            if len(line) > MAX_LINE:
                raise ZouroborosError(f"{place} is over {MAX_LINE >> 20} MiB. Write one JSON object on each line.")
            if not (text := _decode(line, place).strip()):
                continue
            record = _parse_json(text, place, "Write one whole JSON object on each line, ended by LF or CRLF.")
            if not isinstance(record, dict):
                raise ZouroborosError(f"{place} is not a JSON object. Write one {{...}} on each line.")
            item = convert({key.strip().lower(): value for key, value in record.items()}, kind, place)
            try:
                yield build(item) if build else item
            except ZouroborosError as error:
                raise ZouroborosError(f"{place}: {error}") from None


def convert(data: object, kind: type[T], place: str) -> T:
    try:
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ZouroborosError(f"{place}: {str(error).replace('`$.', '`')}. Correct that and try again.") from None


def write(path: Path, text: str | Iterable[str]) -> None:
    """Replace a file in one step, so that a kill leaves the old text or the new. A new file is private."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise ZouroborosError(f"{path} is not an ordinary file. Name a file to write.")
    draft = private_folder(path.parent) / f".{path.name}.{os.getpid()}"
    mode = path.stat().st_mode if path.exists() else 0o600
    try:
        with open(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, mode), "wb") as file:
            file.writelines(part.encode() for part in ([text] if isinstance(text, str) else text))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _decode(content: bytes, place: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ZouroborosError(f"{place} is not UTF-8 text (byte {error.start}). Save the file as UTF-8.") from None


def _parse_json(text: str, place: str, mend: str = "Correct it and try again.") -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ZouroborosError(f"{place} is not valid JSON ({error}). {mend}") from None
