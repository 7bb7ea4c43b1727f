"""An interview as it is stored: the opening, and a turn for each reply."""

from typing import Literal

from msgspec import Struct

from zouroboros.core.seed import Seed
from zouroboros.skills.interview.ambiguity import Clarity
from zouroboros.skills.interview.surroundings import Findings


class Question(Struct, frozen=True):
    topic: str
    kind: str  # gap, socratic or ontological
    text: str
    suggestion: str | None = None


class Reply(Struct, frozen=True):
    question: Question
    kind: Literal["answered", "accepted", "assumed", "skipped", "declined", "done"]
    text: str = ""

    @property
    def says(self) -> bool:
        return self.kind in ("answered", "accepted", "assumed")


class Opened(Struct, tag=True, frozen=True):
    request: str
    findings: Findings
    parent: Seed | None = None


class Turn(Struct, tag=True, frozen=True):
    reply: Reply | None  # None for the first
    clarity: Clarity
    gaps: list[str]  # topics, the costliest first
    question: Question | None  # None when the interview is over
    model_error: str | None = None


class Written(Struct, tag=True, frozen=True):
    path: str


Step = Opened | Turn | Written
