"""The three gates, in order."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec.structs import replace

from zouroboros.adapters.models.base import ModelError
from zouroboros.core.digest import digest
from zouroboros.core.seed import Seed
from zouroboros.core.settings import Evaluation
from zouroboros.core.values import redact_all
from zouroboros.memory.database import Database
from zouroboros.skills.evaluate import mechanical, records
from zouroboros.skills.evaluate.sealing import store
from zouroboros.skills.evaluate.tree import Tree
from zouroboros.skills.evaluate.verdict import Consensus, Report, Semantic, decide

if TYPE_CHECKING:
    from zouroboros.engine.advice import Adviser

Advisers = Callable[[], Sequence["Adviser"]]
"""Called only when a model is needed. The first adviser judges, and stage 3 prefers the others."""


def evaluate(
    db: Database,
    settings: Evaluation,
    seed: Seed,
    artifact: Path,
    advisers: Advisers = tuple,
    *,
    seed_path: Path | None = None,
    consensus: bool = False,
    progress: mechanical.Progress = lambda _: None,
) -> Report:
    """Judge the work, and record the verdict. Nothing is recorded before the last question is answered."""
    tree = Tree(artifact)
    custody = store.Custody(db, seed, seed_path, tree)
    binding = custody.binding()
    own, breaches = custody.own(binding), custody.breaches(binding)
    checks, findings = mechanical.run(tree, seed, settings.timeout, progress)
    after = Tree(artifact)
    touched = {path for path, stamp in after.files.items() if tree.files.get(path) != stamp}
    if not breaches and after.files != tree.files:
        breaches = [replace(b, what=f"while the checks ran, {b.what}") for b in custody.breaches(binding, after)]
    if breaches:
        doubt = "Its check passed, but what was sealed has changed."
        findings = [replace(f, status="unverified", reason=doubt) if f.status == "met" else f for f in findings]
    report = Report(
        goal=seed.goal,
        seed=seed.id or custody.seed_path,
        artifact=str(tree.root),
        sealed=bool(own),
        breaches=breaches,
        checks=checks,
        criteria=findings,
        notes=_notes(own, bool(breaches), sorted(touched - tree.files.keys())),
    )
    state = digest(seed.fingerprint, report.artifact, [item for item in tree.files.items() if item[0] not in touched])
    report.decision, report.reason = report.mechanical_fault or decide(findings)
    if not report.mechanical_fault and (consensus or report.decision != "APPROVED"):
        audited = records.draw(db, state) < settings.audit_share
        _consult(report, seed, after, touched, advisers(), settings, consensus, audited, progress)
    report = records.keep(db, msgspec.convert(redact_all(msgspec.to_builtins(report)), Report), state, settings)
    if own and report.decision == "APPROVED":
        store.settle(db, own.id)
    return report


def _consult(
    report: Report,
    seed: Seed,
    tree: Tree,
    left_out: set[str],
    advisers: Sequence["Adviser"],
    settings: Evaluation,
    requested: bool,
    audited: bool,
    progress: mechanical.Progress,
) -> None:
    """Stages 2 and 3."""
    if not advisers:
        report.decision = "UNVERIFIED"
        report.reason = (
            "This needs a model, and there is none. Give every criterion a check, or use --executor or --host."
        )
        return
    from zouroboros.skills.evaluate import consensus, semantic

    case = semantic.Case(seed, tree, left_out)
    try:
        progress(f"Asking {advisers[0].name}")
        report.criteria, first, report.reason = semantic.judge(case, advisers[0], report.criteria)
    except ModelError as error:
        report.decision, report.reason, report.model_error = "UNVERIFIED", f"The judge failed. {error}", str(error)
        return
    report.semantic, report.decision = first, first.decision
    if not (trigger := _trigger(first, settings, requested, audited)):
        return
    try:
        progress(f"Seeking a consensus ({trigger})")
        findings, votes, decision, reason = consensus.deliberate(
            case, [*advisers[1:3], advisers[0]], report.criteria, first
        )
        report.consensus = Consensus(trigger, decision, votes)
    except ModelError as error:
        findings, decision, reason = report.criteria, "UNVERIFIED", f"The consensus failed. {error}"
        report.consensus, report.model_error = Consensus(trigger, decision, [], str(error)), str(error)
    # An audit falls by chance, so it can stop work but never pass it. Nor does "cannot tell" lift a refusal.
    if decision == "UNVERIFIED" and (trigger == "audit" or first.decision != "APPROVED"):
        return
    if not (trigger == "audit" and decision == "APPROVED"):
        report.criteria, report.decision, report.reason = findings, decision, reason


def _trigger(
    first: Semantic, settings: Evaluation, requested: bool, audited: bool
) -> Literal["drift", "score", "request", "audit"] | None:
    from zouroboros.skills.evaluate.semantic import SAFE_MARK

    if requested:
        return "request"
    if first.decision == "APPROVED" and first.drift > settings.drift_trigger:
        return "drift"
    if first.decision == "APPROVED" and first.score <= SAFE_MARK:
        return "score"
    return "audit" if audited and first.decision != "UNVERIFIED" else None


def _notes(own: store.Kept | None, breached: bool, left: list[str]) -> list[str]:
    notes = []
    if not own:
        unseen = "" if breached else ", so tests that were deleted or weakened go unnoticed"
        notes.append(f"This seed was never sealed{unseen}. Before work starts, run: zouroboros seed seal")
    elif own.seal.missing:
        notes.append(f"Written after the seal, so by the worker: {', '.join(own.seal.missing)}.")
    if left:
        notes.append(f"The checks left behind: {', '.join(left[:5])}{', and more' if left[5:] else ''}.")
    return notes
