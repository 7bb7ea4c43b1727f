"""A trial: review the real diff, take a first measurement, and keep only what fresh evidence confirms.

The nightly loop and autoloop differ in what they stage and measure. The order of the gates, and what each outcome
means, is the same for both.
"""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

Outcome = Literal[
    "kept",
    "discarded",
    "inconclusive",
    "reverted",
    "reported",
    "awaiting_approval",
    "blocked",
    "nothing_to_do",
    "crashed",
]


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str

    @property
    def stands(self) -> bool:
        return self.outcome in ("kept", "reported")


class Crash(Exception):
    """The candidate gave no measurement. The message says why."""


class Tampering(Exception):
    """The candidate touched what judges it."""


class Trial(ABC):
    """One candidate, staged on a copy. Nothing here writes live state."""

    @abstractmethod
    def objections(self) -> list[str]:
        """The rules that the real diff breaks."""

    @abstractmethod
    def is_empty(self) -> bool:
        """Whether there is no change to judge."""

    @abstractmethod
    def measure(self) -> Verdict | None:
        """A first measurement, which can rule the candidate out, but never in."""

    @abstractmethod
    def confirm(self) -> Verdict:
        """The verdict of evidence that played no part in choosing this candidate."""


def screen(trial: Trial) -> Verdict | None:
    """The verdict on a candidate that is not worth confirming. Several may be screened at once."""
    if objections := trial.objections():
        return _refusal("; ".join(objections))
    if trial.is_empty():
        return Verdict("discarded", "It changes nothing.")
    try:
        return trial.measure()
    except (Crash, Tampering) as fault:
        return _fault(fault)


def confirm(trial: Trial) -> Verdict:
    try:
        return trial.confirm()
    except (Crash, Tampering) as fault:
        return _fault(fault)


def _fault(fault: Exception) -> Verdict:
    return Verdict("crashed", str(fault)) if isinstance(fault, Crash) else _refusal(str(fault))


def _refusal(reason: str) -> Verdict:
    return Verdict("blocked", f"Refused: {reason}.")
