"""Playbooks: the packaged policy that says what may change, by how much, and on what proof."""

from functools import cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.settings import Limits
from zouroboros.core.workspace import PACKAGED
from zouroboros.engine.scorecard import Line


class Playbook(Struct, frozen=True, forbid_unknown_fields=True):
    letter: Annotated[str, Meta(pattern="^[A-Z]$")]
    name: str
    metric: str
    first_for: Literal["WARNING", "CRITICAL"]
    goal: str
    operator: str
    proof: Literal["held_out_recall", "evidence_and_recall", "later_episodes", "none"]
    writes: dict[str, int] = {}  # the tables that it may change, each with its most rows a cycle
    edits_files: bool = False
    approval: bool = False
    upkeep: bool = False  # also worth trying while its metric is healthy or unmeasured

    def needs_approval(self, limits: Limits) -> bool:
        return self.approval or bool({self.letter, "ALL"} & {name.upper() for name in limits.approval_for})


@cache
def offered() -> dict[str, Playbook]:
    loaded = (documents.load(path, Playbook) for path in sorted((PACKAGED / "playbooks").glob("*.yaml")))
    return {playbook.letter: playbook for playbook in loaded}


def named(name: str) -> Playbook:
    """The playbook with this letter. A longer id such as C-batch-wikilink is read by its letter."""
    playbook = offered().get(name.strip().partition("-")[0].upper())
    if playbook is None:
        choices = ", ".join(f"{p.letter} ({p.name})" for p in offered().values())
        raise ZouroborosError(f"Playbook {name!r} is not offered. Choose from: {choices}.")
    return playbook


def for_line(line: Line) -> list[Playbook]:
    """A metric's playbooks: the one meant for its status, then its sibling."""
    status = "CRITICAL" if line.status == "CRITICAL" else "WARNING"
    return sorted((p for p in offered().values() if p.metric == line.name), key=lambda p: p.first_for != status)
