"""The memory as a whole: import, export, cases, eval, stats, embed and restore."""

import time
from pathlib import Path

import click

from zouroboros.core import settings
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import Workspace
from zouroboros.interfaces.cli.memory import memory
from zouroboros.interfaces.cli.output import Answer, answers, one_line, plural, progress_bar, say
from zouroboros.interfaces.cli.session import FILE, as_of_option, open_memory, open_subject
from zouroboros.memory import backups, browse, cases
from zouroboros.memory.database import Database


@memory.command("import")
@click.argument("file", type=FILE)
@answers
def import_(file: Path) -> Answer:
    """Add facts from JSON Lines, one of our exports, or the original's shared-facts.db."""
    from zouroboros.memory.transfer.reading import import_file

    done = import_file(open_memory(), file)
    if done.ignored_keys:
        say(f"{file}: these keys mean nothing here, and were not stored: {', '.join(done.ignored_keys)}", err=True)
    if done.declined:
        say(
            f"{file}: left out {plural(done.declined, 'fact')} that you had forgotten; `memory store` takes one back.",
            err=True,
        )
    others = "".join(f", {count:,} {table.replace('_', ' ')}" for table, count in done.records.items())
    return Answer(done, f"Added {plural(done.added, 'fact')}{others}.")


@memory.command()
@click.argument("file", type=FILE)
@answers
def export(file: Path) -> Answer:
    """Write the whole memory to FILE as JSON Lines."""
    from zouroboros.memory.transfer.writing import export_file

    subject = open_subject()
    export_file(subject.db, file, subject.weights)
    counts = totals(subject.db)
    return Answer(counts, f"Wrote {plural(counts['facts'], 'fact')}, and all that goes with them, to {file}.")


@memory.command()
@answers
def stats() -> Answer:
    """Count what is stored."""
    counts = totals(open_memory())
    return Answer(counts, "\n".join(f"{count:>10,}  {name.replace('_', ' ')}" for name, count in counts.items()))


@memory.group("cases")
def cases_group() -> None:
    """The recall cases that Memory Recall is measured on."""


@cases_group.command("add")
@click.argument("file", type=FILE)
@answers
def add_cases(file: Path) -> Answer:
    """Add cases from JSON Lines of {query, expected, need}."""
    db, read = open_memory(), cases.read(file)
    added, unknown = cases.add(db, read), cases.unknown_ids(db, read)
    if unknown:
        listed = one_line(", ".join(unknown), 80)
        say(
            f"{file}: {plural(len(unknown), 'id')} of no stored fact ({listed}) will count as missed until imported.",
            err=True,
        )
    return Answer({"added": added, "unknown_ids": unknown}, f"Added {plural(added, 'case')}.")


@cases_group.command("list")
@answers
def list_cases() -> Answer:
    """List the cases."""
    listed = cases.load(open_memory())
    lines = [f"{case.id}  {case.origin:<12}  {one_line(case.query, 100)}" for case in listed]
    return Answer({"cases": [case._asdict() for case in listed]}, "\n".join(lines) or "No cases.")


@memory.command("eval")
@as_of_option
@answers
def evaluate(as_of: float | None) -> Answer:
    """Run the recall cases."""
    from zouroboros.engine import metrics
    from zouroboros.engine.yardstick import Reading

    reading = metrics.named("Memory Recall").measure(open_subject(as_of))
    if not isinstance(reading, Reading):
        return Answer({"recall": None, "cases": 0, "reason": reading.reason}, f"Unmeasured. {reading.reason}")
    data = {"recall": reading.value, "cases": reading.samples, "scores": reading.scores}
    return Answer(data, f"Recall {reading.value:.1%}: {reading.detail}.")


@memory.command()
@answers
def embed() -> Answer:
    """Give each fact its vector now, through Ollama. The cycle also does this."""
    from zouroboros.memory import vectors

    if not (model := settings.load(Workspace.from_environment().config).embeddings.model):
        raise ZouroborosError("Embeddings are off. Run: zouroboros config set embeddings.model nomic-embed-text")
    with progress_bar("Embedding") as progress:
        added = vectors.fill(open_memory(), model, progress=progress)
    return Answer({"added": added}, f"Embedded {plural(added, 'fact')} with {model}.")


@memory.command()
@click.argument("file", type=FILE, required=False)
@answers
def restore(file: Path | None) -> Answer:
    """Replace the memory with a backup, by default the newest. The replaced file is kept."""
    backup, aside = backups.restore(Workspace.from_environment(), file)
    return Answer(
        {"restored": str(backup), "replaced": str(aside)}, f"Restored {backup}. The replaced file is {aside}."
    )


def totals(db: Database) -> dict[str, int]:
    return browse.totals(db, time.time())
