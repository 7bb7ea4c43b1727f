"""The rules that every change must pass. Pure functions of the real diff, the readings and our own policy."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from zouroboros.core.settings import Limits
from zouroboros.engine.change import Diff, RowDiff
from zouroboros.engine.metrics import METRICS, Readings
from zouroboros.engine.playbooks import Playbook
from zouroboros.engine.yardstick import Reading, movement

JUDGES = {"recall_cases", "episodes", "skill_executions", "sightings", "tool_calls", "looks", "changes"}
"""What changes are judged by. No playbook file can grant a write to these."""
_SLACK = 1e-9


class Violation(Struct, frozen=True):
    rule: str
    reason: str
    overridable: bool = False


def review(diff: Diff, playbook: Playbook, limits: Limits, skills: Path) -> list[Violation]:
    """Every rule that the diff breaks."""
    return [*_scope(diff, playbook, skills), *_size(diff, playbook, limits)]


def harms(before: Readings, after: Readings, limits: Limits) -> list[str]:
    """Each metric that fell too far, or can no longer be measured."""
    found = []
    for metric in METRICS:
        old, new = before[metric.name], after[metric.name]
        if not isinstance(old, Reading):
            continue
        moved = movement(old, new) if isinstance(new, Reading) and old.scores.keys() <= new.scores.keys() else None
        if moved is None:
            found.append(f"{metric.name} can no longer be measured on the same cases")
        elif (loss := -moved if metric.rises else moved) > limits.max_drop + _SLACK:
            found.append(f"{metric.name} got {100 * loss:.1f} points worse")
    return found


def slide(best: float, now: float, limits: Limits) -> list[str]:
    """Small losses add up, so recall is also held against the best weights ever accepted, on today's cases."""
    if best - now > limits.max_drop + _SLACK:
        return [f"Memory Recall would stand {100 * (best - now):.1f} points under the best weights accepted so far"]
    return []


def _scope(diff: Diff, playbook: Playbook, skills: Path) -> Iterator[Violation]:
    for name in diff.structure:
        yield Violation("structure", f"it would change the database's structure ({name})")
    for table in sorted({row.table for row in diff.rows if not _adds_a_case(row) or playbook.proof != "none"} & JUDGES):
        yield Violation("judge", f"it would edit {table}, which changes are judged by")
    for table in sorted({row.table for row in diff.rows} - playbook.writes.keys()):
        yield Violation("scope", f"playbook {playbook.letter} may not write to {table}")
    for path in (Path(file.path) for file in diff.files):
        if not playbook.edits_files or not path.is_relative_to(skills.resolve()):
            yield Violation("scope", f"playbook {playbook.letter} may not write to {path}")
        elif "migrations" in path.relative_to(skills.resolve()).parts or path.suffix in (".sql", ".db"):
            yield Violation("structure", f"{path} is a migration or a database")


def _size(diff: Diff, playbook: Playbook, limits: Limits) -> Iterator[Violation]:
    if (files := sum(file.names for file in diff.files)) > limits.max_files:
        yield Violation("size", f"it touches {files} files; the limit is {limits.max_files}", overridable=True)
    for table, rows in Counter(row.table for row in diff.rows).items():
        if rows > (limit := playbook.writes.get(table, rows)):
            yield Violation("size", f"it changes {rows} rows of {table}; the limit is {limit}", overridable=True)
    for name, (old, new) in diff.weights.items():
        if not 0 < new < float("inf"):
            yield Violation("scope", f"the weight {name} must stay a positive number")
        elif abs(new - old) > old * (limits.max_step + _SLACK):
            reason = f"the weight {name} moves {abs(new / old - 1):.0%}; the limit is {limits.max_step:.0%}"
            yield Violation("step", reason, overridable=True)


def _adds_a_case(row: RowDiff) -> bool:
    if row.table != "recall_cases" or not row.after or not row.after["active"]:
        return False
    return row.before is None or row.before == row.after | {"active": 0}
