"""Prescribe: choose the playbook to try, and write the prescription and its seed."""

import json
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from zouroboros.core import documents
from zouroboros.core.clock import iso
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.seed import ExitCondition, Principle, Seed
from zouroboros.core.settings import Settings
from zouroboros.core.strict_yaml import dump_yaml
from zouroboros.engine import audit, ledger, looks, metrics, operators, playbooks
from zouroboros.engine.bench import Bench
from zouroboros.engine.playbooks import Playbook
from zouroboros.engine.proofs import DEMANDS
from zouroboros.engine.scorecard import Line, grade, weakest_first
from zouroboros.engine.subject import Subject


class Prescription(Struct, frozen=True):
    id: str | None = None
    playbook: str | None = None
    path: str | None = None
    seed: str | None = None
    name: str | None = None
    goal: str | None = None
    as_of: str | None = None
    metric: Line | None = None
    needs_approval: bool = False


class _StoredMetric(Struct):
    name: str
    value: float | None
    samples: int = 0


class _StoredScorecard(Struct):
    metrics: list[_StoredMetric]


def read_scorecard(path: Path, settings: Settings) -> list[Line]:
    """Only values are read, and graded by our thresholds. The original writes -1 for no data."""
    lines = []
    for stored in documents.load(path, _StoredScorecard).metrics:
        try:
            metric = metrics.named(stored.name)
        except ZouroborosError as error:
            raise ZouroborosError(f"{path}: {error}") from None
        value = None if stored.value == -1 and not stored.samples else stored.value
        lines.append(grade(metric, settings.metrics[metric.key], value, stored.samples))
    return lines


def queue(subject: Subject, lines: list[Line]) -> list[Playbook]:
    """Every playbook worth trying, in order: a walk under way, the weakest metrics, then upkeep."""
    ailing = [p for line in weakest_first(lines) if line.status != "HEALTHY" for p in playbooks.for_line(line)]
    order = ailing + [p for p in playbooks.offered().values() if p.upkeep and p not in ailing]
    # The last playbook to be kept waits its turn, or one with endless work would shut the others out.
    last, walking = ledger.last_kept(subject.db), looks.walk(looks.load(subject.db), subject.weights)
    order.sort(key=lambda p: -1 if walking and p.proof == "held_out_recall" else p.letter == last)
    paused = ledger.paused(subject.db)
    return [playbook for playbook in order if playbook.letter not in paused]


def has_work(subject: Subject, playbook: Playbook) -> bool:
    return any(operators.proposals(Bench(subject, playbook)))


def choose(subject: Subject, lines: list[Line], target: str | None, from_file: bool) -> Playbook | None:
    """The first playbook with something to do. Failing that, the first for a metric or scorecard that was named."""
    if target:
        metric = metrics.named(target)
        unmeasured = grade(metric, subject.settings.metrics[metric.key], None)
        order = playbooks.for_line(next((line for line in lines if line.name == metric.name), unmeasured))
    else:
        order = queue(subject, lines)
    if from_file and not target:
        ailing = {line.name for line in lines if line.status in ("WARNING", "CRITICAL")}
        order = [playbook for playbook in order if playbook.metric in ailing]
    return next((p for p in order if has_work(subject, p)), order[0] if order and (target or from_file) else None)


def prescribe(subject: Subject, playbook: Playbook, lines: list[Line], folder: Path | None) -> Prescription:
    """Write the prescription and its seed into `folder`; with none, only say what it would be."""
    id = audit.new_id("rx")
    paths = [str(folder.absolute() / f"{id}-{name}") for name in ("prescription.json", "seed.yaml")] if folder else []
    prescription = Prescription(
        id,
        playbook.letter,
        path=paths[0] if paths else None,
        seed=paths[1] if paths else None,
        name=playbook.name,
        goal=playbook.goal,
        as_of=iso(subject.as_of),
        metric=next((line for line in lines if line.name == playbook.metric), None),
        needs_approval=playbook.needs_approval(subject.settings.governor),
    )
    if paths:
        documents.write(Path(paths[1]), dump_yaml(msgspec.to_builtins(_seed(id, playbook, subject.settings))))
        documents.write(Path(paths[0]), json.dumps(msgspec.to_builtins(prescription), indent=2) + "\n")
    return prescription


def _seed(id: str, playbook: Playbook, settings: Settings) -> Seed:
    limits = settings.governor
    constraints = [f"Change at most {rows} rows of {table}." for table, rows in playbook.writes.items()]
    constraints.append("Change nothing else: no other table, no threshold, and not the database's structure.")
    if "tunings" in playbook.writes:
        constraints.append(f"Move no weight by more than {limits.max_step:.0%} of its value.")
    if playbook.needs_approval(limits):
        constraints.append("Wait for a person's approval.")
    harmless = f"No metric falls more than {100 * limits.max_drop:g} points or becomes unmeasurable."
    return Seed(
        id=id.replace("rx", "seed"),
        created=iso(round(time.time())),
        status="prescribed",
        goal=f"{playbook.metric}: {playbook.goal}",
        constraints=constraints,
        acceptance_criteria=[DEMANDS[playbook.proof], harmless],
        evaluation_principles=[
            Principle("metric_improvement", "The gain shows on evidence that the proposer never saw.", 0.5),
            Principle("no_regression", "Nothing else gets worse.", 0.3),
            Principle("minimal_change", "The change stays within the playbook's limits.", 0.2),
        ],
        exit_conditions=[ExitCondition("trial_decided", "One trial has run.", "Its outcome is in the history.")],
    )
