"""Writing, checking, revising and sealing seeds."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from zouroboros.core import documents
from zouroboros.core import seed as seeds
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.workspace import PACKAGED
from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer, answers, plural, say
from zouroboros.interfaces.cli.session import FILE, open_memory

if TYPE_CHECKING:
    from zouroboros.skills.evaluate.verdict import Breach

NAMED = 8
_ROLES = {
    "test": "Tests",
    "inline": "Only the tests inside",
    "script": "Scripts",
    "fixture": "Data",
    "make": "Make rules",
    "settings": "Tool settings in",
}


@click.group()
def seed() -> None:
    """Write, check, revise and seal seeds."""


@seed.command()
@click.argument("file", type=FILE, default="seed.yaml")
@answers
def new(file: Path) -> Answer:
    """Write an example seed to edit."""
    documents.write(_unused(file), (PACKAGED / "seeds" / "seed.yaml").read_text())
    return Answer({"path": str(file)}, f"Wrote {file}. Edit it, then run: zouroboros seed seal {file} --artifact .")


@seed.command()
@click.argument("file", type=FILE)
@answers
def validate(file: Path) -> Answer:
    """Check a seed's form, and that it was not edited after it was written."""
    loaded = seeds.load(file)
    checked = sum(bool(criterion.check) for criterion in loaded.criteria)
    data = {"valid": True, "fingerprint": loaded.fingerprint, "seed": seeds.as_document(loaded)}
    return Answer(data, f"{file} is valid. Criteria with a check: {checked} of {len(loaded.criteria)}.")


@seed.command()
@click.argument("file", type=FILE)
@click.option("--output", "-o", type=FILE, help="Write the revision here. Default: in place of FILE.")
@answers
def revise(file: Path, output: Path | None) -> Answer:
    """Turn an edited seed into a new one that names its parent."""
    old = seeds.load(file, allow_edited=True)
    path = _unused(output) if output else file
    revision = seeds.write(replace(old, id="", created="", status="", parent=old.id or old.parent), path)
    data = {"id": revision.id, "parent": revision.parent, "path": str(path)}
    return Answer(data, f"Wrote {revision.id} to {path}. If its parent was sealed, a person must seal this one.")


@seed.command()
@click.argument("file", type=FILE)
@click.option("--artifact", "-a", type=FILE, default=".", help="The folder in which the work will be done.")
@click.option("--protect", multiple=True, metavar="PATH", help="Also seal this file, folder or pattern, to the byte.")
@click.option("--free", multiple=True, metavar="PATH", help="Leave this out: it is part of the work.")
@answers
def seal(file: Path, artifact: Path, protect: tuple[str, ...], free: tuple[str, ...]) -> Answer:
    """Record the seed, the tests and all that the checks run. Only a person at a terminal can accept a change."""
    from zouroboros.skills.evaluate.sealing.store import Custody
    from zouroboros.skills.evaluate.tree import Tree

    loaded = seeds.load(file, allow_edited=True)
    sealed, breaches = Custody(open_memory(), loaded, file, Tree(artifact)).seal(protect, free, _accepted)
    changes = [{"file": breach.file, "what": breach.what} for breach in breaches]
    if not sealed:
        return Answer({"sealed": False, "changes": changes}, "Not sealed. Any earlier seal stands.", ANSWER_IS_NO)
    roles = {path: entry.role for path, entry in sealed.files.items()}
    lines = [f"Sealed {loaded.id or file} with {plural(len(roles), 'file')}."]
    for role, title in _ROLES.items():
        if paths := [path for path in roles if roles[path] == role]:
            more = f", and {len(paths) - NAMED:,} more" if paths[NAMED:] else ""
            lines.append(f"  {title}: {', '.join(paths[:NAMED])}{more}")
    lines += [f"A check runs {path}, which does not exist yet: the worker will write it." for path in sealed.missing]
    return Answer({"sealed": True, "files": roles, "missing": sealed.missing, "changes": changes}, "\n".join(lines))


def _accepted(breaches: list["Breach"]) -> bool:
    for breach in breaches:
        say(f"{breach.file}: {breach.what}\n{breach.diff}\n", err=True)
    if sys.stdin.isatty():
        return click.confirm(f"Accept {plural(len(breaches), 'change')} to what judges the work?", err=True)
    say("Only a person can accept a change to what was sealed, so this needs a terminal. Run it in one.", err=True)
    return False


def _unused(path: Path) -> Path:
    if path.exists():
        raise ZouroborosError(f"{path} already exists, and was left alone. Name another file.")
    return path
