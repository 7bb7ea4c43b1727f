"""The trial of a playbook's proposal: staged on a copy of the memory, with every metric measured on both sides."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from zouroboros.core.digest import digest
from zouroboros.engine import change, governor, ledger, metrics, proofs, recall, trial
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Diff, Proposal
from zouroboros.engine.governor import Violation
from zouroboros.engine.metrics import Readings
from zouroboros.engine.proofs import Exhibit
from zouroboros.engine.subject import Subject
from zouroboros.engine.trial import Outcome, Verdict
from zouroboros.engine.yardstick import Reading

ALTERNATIVES = 16
"""The most proposals that one trial looks at."""


class Comparison(Struct, frozen=True):
    metric: str
    before: float | None
    after: float | None
    samples: int
    cases: dict[str, tuple[float, float]] = {}  # each case whose score moved, so that a mean hides no loss


class Result(Struct, frozen=True):
    """A trial as it is shown and as it is kept in the audit trail."""

    id: str
    playbook: str
    outcome: Outcome
    summary: str
    reason: str
    seal: str | None = None
    metrics: list[Comparison] = []
    weights: dict[str, tuple[float, float]] = {}
    violations: list[Violation] = []
    report: list[dict[str, Any]] = []
    passed_over: list[str] = []  # why each of the other alternatives failed
    would: Outcome | None = None  # of a dry run, what a real one would have come to


class PlaybookTrial(trial.Trial):
    """A proposal on the bench's copy. `proven` stands in for a proof that was given when approval was asked."""

    def __init__(self, bench: Bench, proposal: Proposal, proven: Verdict | None = None) -> None:
        self.bench, self.proposal, self.proven = bench, proposal, proven
        self.before: Readings = {}
        self.after: Readings = {}
        subject = bench.subject
        with change.staged(subject, proposal) as (self.changed, self.diff):
            self.violations = governor.review(
                self.diff, bench.playbook, subject.settings.governor, subject.workspace.skills
            )
            verdict = trial.screen(self)
        self.verdict = verdict or trial.confirm(self)

    def objections(self) -> list[str]:
        return [v.reason for v in self.violations if not (v.overridable and self.bench.unlimited)]

    def is_empty(self) -> bool:
        return not self.diff.rows and not self.diff.files and self.bench.playbook.proof != "none"

    def measure(self) -> None:
        self.after = metrics.measure(self.changed)

    def confirm(self) -> Verdict:
        subject, proof = self.bench.subject, self.bench.playbook.proof
        self.before = before = self.bench.readings
        if proof != "none" and _judges(before) != _judges(self.after):
            raise trial.Tampering("it alters the cases that it is judged by")
        # The proof comes first even when the step does harm: a confirmed target may be reached by another step.
        verdict = self.proven or proofs.PROOFS[proof](Exhibit(self.bench, self.proposal, self.diff, before, self.after))
        harms = governor.harms(before, self.after, subject.settings.governor) + _slide(subject, before, self.after)
        return Verdict("reverted", f"{'; '.join(harms)}.") if harms else verdict

    def result(self, id: str, others: Iterable["PlaybookTrial"] = ()) -> Result:
        return Result(
            id,
            self.bench.playbook.letter,
            self.verdict.outcome,
            self.proposal.summary,
            self.verdict.reason,
            seal(self.bench, self.diff),
            _compare(self.before, self.after),
            self.diff.weights,
            self.violations,
            self.proposal.report,
            [f"{other.verdict.outcome}: {other.verdict.reason}" for other in others],
        )


def first_that_stands(bench: Bench, proposals: Iterable[Proposal]) -> list[PlaybookTrial]:
    """Try alternatives until one stands or is refused outright. The one that decides comes first."""
    tried: list[PlaybookTrial] = []
    for proposal in islice(proposals, ALTERNATIVES):
        latest = PlaybookTrial(bench, proposal)
        if latest.verdict.stands or latest.verdict.outcome == "blocked":
            return [latest, *tried]
        tried.append(latest)
    return tried


def seal(bench: Bench, diff: Diff) -> str:
    """A hash of the diff with its base, and of the policy and thresholds that it was judged under."""
    settings = bench.subject.settings
    return digest(msgspec.to_builtins([diff, bench.playbook, settings.metrics, settings.governor.max_drop]), length=32)


def _judges(readings: Readings) -> dict[str, str]:
    return {name: r.yardstick for name, r in readings.items() if isinstance(r, Reading) and r.yardstick}


def _slide(subject: Subject, before: Readings, after: Readings) -> list[str]:
    old, new = before["Memory Recall"], after["Memory Recall"]
    if not isinstance(old, Reading) or not isinstance(new, Reading) or old.yardstick != new.yardstick:
        return []
    if new.value >= old.value:
        return []
    replayed = (recall.reading(subject.pools, weights) for weights in ledger.lineage(subject.db, subject.weights))
    best = max((reading.value for reading in replayed if isinstance(reading, Reading)), default=0)
    return governor.slide(best, new.value, subject.settings.governor)


def _compare(before: Readings, after: Readings) -> list[Comparison]:
    comparisons = []
    for name, old in before.items():
        pair = [reading if isinstance(reading, Reading) else None for reading in (old, after[name])]
        was, now = (reading.scores if reading else {} for reading in pair)
        moved = {case: (score, now[case]) for case, score in was.items() if now.get(case, score) != score}
        if samples := max(reading.samples if reading else 0 for reading in pair):
            first, second = (reading.value if reading else None for reading in pair)
            comparisons.append(Comparison(name, first, second, samples, moved))
    return comparisons
