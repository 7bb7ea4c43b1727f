"""interview: scoring a request. The commands of the dialogue are loaded only when one of them is wanted."""

import sys
import time
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zouroboros.core.digest import digest
from zouroboros.core.redact import redacted_start
from zouroboros.interfaces.cli.advice import advised
from zouroboros.interfaces.cli.output import Answer, answers, say, say_json
from zouroboros.interfaces.cli.session import FILE, open_memory, project_in_view
from zouroboros.memory import episodes
from zouroboros.skills.interview import ambiguity

if TYPE_CHECKING:
    from zouroboros.engine.advice import Adviser


class InterviewGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["score", "start", "answer", "seed"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            import_module(f"{__name__}_dialogue")
        return super().get_command(ctx, cmd_name)


@click.group(cls=InterviewGroup)
def interview() -> None:
    """Find what a request leaves open, and ask until it is a seed."""


@interview.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--request", "-r", metavar="TEXT", help="The request; - reads it from stdin.")
@click.option("--batch", type=FILE, help='JSON Lines of {"request": ...}; prints one JSON line for each.')
@answers
@advised
def score(words: tuple[str, ...], request: str | None, batch: Path | None, adviser: "Adviser | None") -> Answer | None:
    """Say how ambiguous a request is, from 0 to 1, and what would close each gap. 0.2 or less is ready."""
    if sum((bool(words), request is not None, bool(batch))) != 1:
        raise click.UsageError("Give --request TEXT or --batch FILE, and only one of them.")
    requests = _lines(batch) if batch else [given(" ".join(words) or request or "")]
    scores = [_score(text, adviser) for text in requests]
    now, project = time.time(), project_in_view()
    episodes.record(open_memory(), [_episode(*scored, now, project) for scored in zip(requests, scores, strict=True)])
    for error in dict.fromkeys(result.model_error for result in scores):
        warn(error)
    if not batch:
        return Answer(scores[0].as_data(), _describe(scores[0]))
    for text, result in zip(requests, scores, strict=True):
        say_json({"request": text} | result.as_data())
    return None


def given(text: str) -> str:
    """An argument, or stdin for `-`."""
    if text == "-":
        options = click.get_current_context().params
        if options.get("host") or options.get("answer"):
            raise click.UsageError("With --host the command runs more than once, so give the text itself, not -.")
        text = sys.stdin.read(ambiguity.MAX_REQUEST + 1)
    text.encode()  # refuses bytes that are not UTF-8
    return text


def warn(model_error: str | None) -> None:
    if model_error:
        say(f"The model gave no usable answer, so only structure was judged. {model_error}", err=True)


def _lines(batch: Path) -> list[str]:
    from msgspec import Struct

    from zouroboros.core import documents

    class Line(Struct):
        request: str

    return list(documents.load_lines(batch, Line, lambda line: ambiguity.within_limit(line.request)))


def _score(request: str, adviser: "Adviser | None") -> ambiguity.Score:
    if adviser is None:
        return ambiguity.score(request)
    from zouroboros.skills.interview import counsel

    return counsel.score(request, adviser)


def _episode(request: str, result: ambiguity.Score, now: float, project: str | None) -> episodes.Episode:
    """One for each request, however often it is scored. A score verifies nothing, so it counts in no metric."""
    start, data = redacted_start(request, 200), {"ambiguity": result.clarity.ambiguity, "judge": result.judge}
    id = f"score-{digest(project, start, len(request))}"
    return episodes.Episode(id, "work", "ambiguity", f"Scored: {start}", "unknown", now, None, project, data)


def _describe(result: ambiguity.Score) -> str:
    clarity = result.clarity
    parts = ", ".join(f"{name} {value:.2f}" for name, value in clarity._asdict().items())
    lines = [f"Ambiguity {clarity.ambiguity:.2f}: {'ready' if clarity.ready else 'not ready'} (clarity of {parts})"]
    lines += [f"  {gap.missing} {gap.question}" for gap in result.gaps]
    if result.judge == "structure":
        lines.append(f"Not judged without a model: {'; '.join(ambiguity.UNJUDGED)}.")
    return "\n".join(lines)
