"""Routines: runs of commands that keep working in a project, such as format, lint, test."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import comb
from typing import NamedTuple

from zouroboros.adapters.shell import TASK_RUNNERS, commands, is_check, only_reads
from zouroboros.core.clock import DAY
from zouroboros.core.digest import digest
from zouroboros.memory.database import Database
from zouroboros.memory.lessons.evidence import commonest
from zouroboros.memory.lessons.shapes import shape_of
from zouroboros.memory.lessons.slips import printable, spelled
from zouroboros.memory.lessons.trails import Step, Trail, edits, repository, steps_of
from zouroboros.memory.lessons.variants import is_reckless

ROUTINE_SESSIONS = 2
LONGEST = 5
_PUBLISHING = ("git commit", "git push", "git tag", "gh pr create", "gh release create")
_EVERYDAY = {"format", "lint", "types", "build", "test", *_PUBLISHING}


class Routine(NamedTuple):
    signature: str
    project: str | None
    text: str
    steps: list[str]
    sessions: int  # those in which it worked


def sightings(trail: Trail) -> list[tuple[str, str, str, float, str | None, str]]:
    """Rows for each day's first success of a candidate, and for a failure that no success followed."""
    kept: dict[tuple[str | None, tuple[str, ...]], dict[float | None, list[Step]]] = defaultdict(dict)
    for run in _runs(trail):
        labels = [_line(trail, step, step.shape.name) for step in run]
        for end, last in enumerate(run, start=1):
            for start in range(max(end - LONGEST, 0), end - 1):
                names = tuple(labels[start:end])
                if len(set(names)) == len(names) and names[0] not in _PUBLISHING and _ends_well(names):
                    seen = kept[last.call.project, names]
                    seen.pop(None, None)
                    seen.setdefault(last.call.at // DAY if last.call.outcome == "success" else None, run[start:end])
    rows = []
    for (project, names), seen in kept.items():
        signature = f"routine:{digest(repository(project), names)}"
        for steps in seen.values():
            lines = [_line(trail, step, _in_full(step)) for step in steps]
            call = steps[-1].call
            rows.append((signature, call.session, str(call.outcome), call.at, project, json.dumps([names, lines])))
    return rows


def _ends_well(names: tuple[str, ...]) -> bool:
    """What follows a commit or a push is the next piece of work."""
    return all(after in _PUBLISHING for before, after in pairwise(names) if before in _PUBLISHING)


def _runs(trail: Trail) -> Iterator[list[Step]]:
    """Meaningful commands with no edit, failure or new prompt between them."""
    run: list[Step] = []
    for call in trail.calls:
        if run and (call.turn != run[-1].call.turn or run[-1].call.outcome == "failure" or call.kind == "edit"):
            yield run
            run = []
        if call.kind == "shell" and call.outcome in ("success", "failure") and not only_reads(call.target):
            steps = [step for step in steps_of(call) if _is_meaningful(step)]
            for step in steps:
                run[-1:] = [step] if run and run[-1].shape.name == step.shape.name else [*run[-1:], step]
            if run and not steps and edits(call):
                yield run
                run = []
    yield run


def _is_meaningful(step: Step) -> bool:
    shape = step.shape
    if shape.looks or is_reckless(step.words) or not printable([shape.name]):
        return False
    if shape.program in ("git", "gh"):
        return shape.name in _PUBLISHING or shape.name == "git pull"
    is_script = "/" in shape.name and not shape.head[-1].startswith("/")
    return bool(shape.purpose or shape.verbs or is_script or shape.program in TASK_RUNNERS or is_check(step.words))


def _in_full(step: Step) -> str:
    words = (*step.env, *step.words)
    return spelled(words) if step.shape.name not in _PUBLISHING and printable(words) else step.shape.name


def _line(trail: Trail, step: Step, command: str) -> str:
    folder = "." if step.shape.name in _PUBLISHING else trail.relative(step.folder, step.call.project)
    return command if folder == "." else f"(cd {spelled([folder])} && {command})"


def recurring(db: Database, until: float) -> list[Routine]:
    """The routines that had worked in separate sessions by `until` and are not yet procedures, best first."""
    successes = "FROM sightings WHERE outcome = 'success' AND at <= :until AND signature"
    rows = db.execute(
        f"SELECT signature, session, project, data {successes} IN (SELECT signature {successes} GLOB 'routine:*'"
        " GROUP BY signature HAVING count(DISTINCT session) >= :sessions) ORDER BY at, session",
        {"until": until, "sessions": ROUTINE_SESSIONS},
    )
    seen: dict[str, list[tuple[str, str | None, str]]] = defaultdict(list)
    for signature, session, project, data in rows:
        seen[signature].append((session, project, data))
    candidates = [_routine(signature, runs) for signature, runs in seen.items()]
    # A third step is worth having if a third of the sessions took it.
    candidates.sort(key=lambda r: (-r.sessions * comb(len(r.steps), 2), -len(r.steps), r.text, r.signature))
    procedures = db.execute("SELECT signature, project, steps FROM procedures WHERE kind != 'lesson'").fetchall()
    known = {signature for signature, _, _ in procedures}
    taken = [(repository(project), _jobs(json.loads(steps))) for _, project, steps in procedures]
    chosen = []
    for routine in candidates:
        home, jobs = repository(routine.project), _jobs(routine.steps)
        overlaps = any(place in ("", home) and _repeats(jobs, others) for place, others in taken)
        if len(jobs) >= 2 and routine.signature not in known and not overlaps:
            chosen.append(routine)
            taken.append((home, jobs))
    return chosen


def _repeats(jobs: set[str], others: set[str]) -> bool:
    """Two routines are near duplicates if they share two jobs, or share one and the rest is everyday work."""
    return len(jobs & others) >= (1 if jobs - others <= _EVERYDAY else 2)


def _routine(signature: str, runs: list[tuple[str, str | None, str]]) -> Routine:
    """Each step keeps its arguments if sessions agree on them."""
    sessions = len({session for session, _, _ in runs})
    typed = [(session, json.loads(data)[1]) for session, _, data in runs]
    steps = [
        commonest(((session, lines[place]) for session, lines in typed), max(2, sessions // 2)) or name
        for place, name in enumerate(json.loads(runs[0][2])[0])
    ]
    project = commonest((session, project or "") for session, project, _ in runs) or None
    return Routine(signature, project, f"Run {', then '.join(f'`{step}`' for step in steps)}.", steps, sessions)


def _jobs(steps: list[str]) -> set[str]:
    """What the steps are for, so that `go test ./...` and `make test` count as the same."""
    shapes = [shape_of(command.words) for step in steps for command in commands(step) if command.words]
    return {shape.purpose or shape.name for shape in shapes if not shape.looks}
