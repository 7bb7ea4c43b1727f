"""One trial: stage a proposal, review the real diff, measure before and after, and ask for its proof."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from zouroboros.core.digest import digest
from zouroboros.engine import change, governor, ledger, metrics, proofs, recall
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Diff, Proposal
from zouroboros.engine.governor import Violation
from zouroboros.engine.metrics import Readings
from zouroboros.engine.proofs import Exhibit, Outcome, Verdict
from zouroboros.engine.subject import Subject
from zouroboros.engine.yardstick import Reading

ALTERNATIVES = 16
"""The most proposals that one trial looks at."""


class Comparison(Struct, frozen=True):
    metric: str
    before: float | None
    after: float | None
    samples: int
    cases: dict[str, tuple[float, float]] = {}  # each case whose score moved, so that a mean hides no loss


class Finding(NamedTuple):
    verdict: Verdict
    proposal: Proposal
    diff: Diff = Diff()
    violations: list[Violation] = []  # noqa: RUF012
    comparisons: list[Comparison] = []  # noqa: RUF012

    @property
    def stands(self) -> bool:
        return self.verdict.outcome in ("kept", "reported")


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


def first_that_stands(bench: Bench, proposals: Iterable[Proposal]) -> list[Finding]:
    """Try alternatives until one stands or is refused outright. The one that decides comes first."""
    findings: list[Finding] = []
    for proposal in proposals:
        findings.append(finding := judge(bench, proposal))
        if finding.stands or finding.verdict.outcome == "blocked":
            return [finding, *findings[:-1]]
        if len(findings) == ALTERNATIVES:
            break
    return findings


def judge(bench: Bench, proposal: Proposal, proven: Verdict | None = None) -> Finding:
    """Nothing here writes live state. `proven` stands in for a proof that was given when approval was asked."""
    subject, playbook, limits = bench.subject, bench.playbook, bench.subject.settings.governor
    before = metrics.measure(subject)
    with change.staged(subject, proposal) as (changed, diff):
        violations = governor.review(diff, playbook, limits, subject.workspace.skills)
        if refused := [v.reason for v in violations if not (v.overridable and bench.unlimited)]:
            return Finding(Verdict("blocked", f"Refused: {'; '.join(refused)}."), proposal, diff, violations)
        if not diff.rows and not diff.files and playbook.proof != "none":
            return Finding(Verdict("discarded", "It changes nothing."), proposal)
        after = metrics.measure(changed)
    verdict = proven or proofs.PROOFS[playbook.proof](Exhibit(bench, proposal, diff, before, after))
    if playbook.proof != "none" and _judges(before) != _judges(after):
        verdict = Verdict("blocked", "Refused: it alters the cases that it is judged by.")
    if harms := governor.harms(before, after, limits) + _slide(subject, before, after):
        verdict = Verdict("reverted", f"{'; '.join(harms)}.")
    return Finding(verdict, proposal, diff, violations, _compare(before, after))


def seal(bench: Bench, diff: Diff) -> str:
    """A hash of the diff with its base, and of the policy and thresholds that it was judged under."""
    settings = bench.subject.settings
    return digest(msgspec.to_builtins([diff, bench.playbook, settings.metrics, settings.governor.max_drop]), length=32)


def result(id: str, bench: Bench, finding: Finding, others: Iterable[Finding] = ()) -> Result:
    return Result(
        id,
        bench.playbook.letter,
        finding.verdict.outcome,
        finding.proposal.summary,
        finding.verdict.reason,
        seal(bench, finding.diff),
        finding.comparisons,
        finding.diff.weights,
        finding.violations,
        finding.proposal.report,
        [f"{other.verdict.outcome}: {other.verdict.reason}" for other in others],
    )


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
