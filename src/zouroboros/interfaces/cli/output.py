"""How every command answers: one JSON document, or text that is safe for a terminal."""

import functools
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import Any, NamedTuple

import click

from zouroboros.core.wording import plural as plural

ANSWER_IS_NO = 3
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])


class Answer(NamedTuple):
    data: Any
    text: str | Callable[[], object]  # what to print, or a function that prints it
    code: int = 0


def answers(command: Callable[..., Answer | None]) -> Callable[..., None]:
    """Give a command `--json`, and print its answer in the form asked for."""

    @click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
    @functools.wraps(command)
    def run(as_json: bool, **options: Any) -> None:
        answer = command(**options)
        if answer is None:
            return
        if as_json:
            say_json(answer.data)
        elif isinstance(answer.text, str):
            say(answer.text)
        else:
            answer.text()
        if answer.code:
            sys.exit(answer.code)

    return run


def say(text: str = "", err: bool = False) -> None:
    click.echo(inert(text), err=err)


def say_json(data: object) -> None:
    click.echo(json.dumps(data, default=_plain))


def _plain(value: object) -> object:
    import msgspec  # loaded already if there is a struct to print, and slow to load if not

    return msgspec.to_builtins(value)


def inert(text: str) -> str:
    """Stored text must not be able to move the cursor or recolour the terminal."""
    return text.translate(_CONTROLS).encode(errors="ignore").decode()


def one_line(text: str, width: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar on stderr, when someone is there to watch it."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def to_stderr() -> AbstractContextManager[object]:
    """For text that must not get into a command's one JSON document."""
    return redirect_stdout(sys.stderr)
