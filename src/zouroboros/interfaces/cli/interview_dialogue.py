"""interview start, answer and seed: in a terminal, or one step at a time."""

import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from zouroboros.core import seed as seeds
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace
from zouroboros.engine.advice import Adviser, Host
from zouroboros.interfaces.cli.advice import advised
from zouroboros.interfaces.cli.interview import given, interview, warn
from zouroboros.interfaces.cli.output import Answer, answers, one_line, plural, say
from zouroboros.interfaces.cli.session import FILE, open_memory, project_in_view
from zouroboros.skills.interview.dialogue import Interview

_KEYS = 'End a line with \\ to go on. Also: "skip", "I don\'t know", "done". Ctrl-D pauses.'
id_option = click.option("--id", metavar="ID", help="Default: this project's latest interview.")
output_option = click.option("--output", "-o", type=FILE, help="The seed's file or folder. Default: the seeds folder.")


@interview.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--request", "-r", "--topic", "-t", metavar="TEXT", help="What you want; - reads it from stdin.")
@click.option("--resume", is_flag=True, help="Go on with an interview.")
@click.option("--revise", type=FILE, metavar="SEED", help="The request changes this seed, which becomes the parent.")
@id_option
@output_option
@answers
@advised
def start(
    words: tuple[str, ...],
    request: str | None,
    resume: bool,
    revise: Path | None,
    id: str | None,
    output: Path | None,
    adviser: Adviser | None,
) -> Answer:
    """Begin an interview. A terminal is taken through to the seed; otherwise this prints the first question."""
    text = given(" ".join(filter(None, (request, *words)))).strip()
    if bool(text) == bool(resume or id) or (revise and not text):
        raise click.UsageError("Give a request to begin with, or --resume alone to go on.")
    as_json = click.get_current_context().params["as_json"]
    is_live = sys.stdin.isatty() and sys.stdout.isatty() and not as_json and not isinstance(adviser, Host)
    if output and not is_live:
        raise click.UsageError("Step by step, --output belongs to: zouroboros interview seed")
    if text:
        talk = Interview.start(open_memory(), Path.cwd(), text, adviser, seeds.load(revise) if revise else None)
    else:
        talk = _find(id)
    return _converse(talk, adviser, output) if is_live else _step(talk, _findings(talk))


@interview.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@id_option
@click.option("--question", type=int, metavar="N", help="Refuse unless question N is open, so that a retry is safe.")
@answers
@advised
def answer(words: tuple[str, ...], id: str | None, question: int | None, adviser: Adviser | None) -> Answer:
    """Answer the open question, and get the next. TEXT may be yes, skip, done, "I don't know", or - for stdin."""
    talk = _find(id)
    if question not in (None, len(talk.turns)):
        raise ZouroborosError(
            f"Question {question} is not open, so nothing was recorded."
            f" See what is with: zouroboros interview start --resume --id {talk.id}"
        )
    talk.answer(given(" ".join(words)), adviser)
    return _step(talk, [])


@interview.command()
@id_option
@output_option
@answers
def seed(id: str | None, output: Path | None) -> Answer:
    """End the interview and write its seed. What is still open is stated as an assumption."""
    return _seed(_find(id), output)


def _find(id: str | None) -> Interview:
    return Interview(open_memory(), id) if id else Interview.latest(open_memory(), project_in_view())


def _converse(talk: Interview, adviser: Adviser | None, output: Path | None) -> Answer:
    import readline  # gives `input` editing and history

    for reply in talk.replies:
        for line in reply.text.splitlines():
            readline.add_history(line)
    say("\n".join([*_findings(talk), *([_KEYS] if talk.now.question else [])]))
    try:
        while talk.now.question:
            warn(talk.now.model_error)
            say(f"\n{_asking(talk)}")
            lines = [input("> ")]
            while lines[-1].endswith("\\"):
                lines[-1:] = [lines[-1][:-1].rstrip(), input(". ")]
            if any(lines) or talk.now.question.topic != "check":  # a stray Enter accepts no command
                talk.answer("\n".join(lines), adviser)
    except (EOFError, KeyboardInterrupt):
        return Answer(None, f"\nPaused. Go on with: zouroboros interview start --resume --id {talk.id}")
    warn(talk.now.model_error)
    return _seed(talk, output)


def _step(talk: Interview, preface: list[str]) -> Answer:
    now = talk.now
    warn(now.model_error)
    then = (
        f"zouroboros interview {'answer' if now.question else 'seed'} --id {talk.id}{' TEXT' if now.question else ''}"
    )
    data = _standing(talk) | {
        "status": "asking" if now.question else "finished",
        "question": now.question and {"number": len(talk.turns), **msgspec.structs.asdict(now.question)},
        "remaining": talk.remaining,
        "found": msgspec.to_builtins(talk.opened.findings),
        "model_error": now.model_error,
        "next": then,
    }
    state = _asking(talk) if now.question else f"No more questions. {_level(talk)}"
    return Answer(data, "\n".join([*preface, state, f"Next: {then}"]))


def _seed(talk: Interview, output: Path | None) -> Answer:
    folder, file = Workspace.from_environment().seeds, output and output.expanduser().absolute()
    seed, path = talk.write_seed(file, None) if file and file.is_dir() else talk.write_seed(folder, file)
    checked = sum(bool(criterion.check) for criterion in seed.criteria)
    lines = [f"Wrote {path}", f"{_level(talk)} Criteria with a check: {checked} of {len(seed.criteria)}."]
    lines += [f"  Assumed: {one_line(assumption)}" for assumption in seed.assumptions]
    return Answer(_standing(talk) | {"path": str(path), "seed": seeds.as_document(seed)}, "\n".join(lines))


def _standing(talk: Interview) -> dict[str, Any]:
    clarity = talk.now.clarity
    return {"id": talk.id, "ambiguity": clarity.ambiguity, "ready": clarity.ready, "gaps": talk.now.gaps}


def _level(talk: Interview) -> str:
    clarity = talk.now.clarity
    return f"Ambiguity {clarity.ambiguity:.2f}: {'ready' if clarity.ready else 'not ready'}."


def _asking(talk: Interview) -> str:
    question, remaining = talk.now.question, talk.remaining
    assert question
    lines = [f"{_level(talk)} About {plural(len(remaining), 'question')} left: {', '.join(remaining)}."]
    lines.append(f"{len(talk.turns)}. {question.text}")
    return "\n".join(lines + [f'   Suggested ("yes" takes it): {question.suggestion}'] * bool(question.suggestion))


def _findings(talk: Interview) -> list[str]:
    found = talk.opened.findings
    shown = [*found.stack, *found.named, *([f"tests run by `{found.test_command}`"] if found.test_command else [])]
    lines = [f"From the repository: {'; '.join(shown)}"] if shown else []
    return lines + [f"From memory: {one_line(fact.text)}" for fact in found.remembered]
