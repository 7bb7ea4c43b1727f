"""The daily cycle: measure, then try playbooks in turn until one improvement is kept."""

from contextlib import ExitStack

from msgspec import Struct

from zouroboros.engine import audit, change, ledger
from zouroboros.engine.bench import Bench
from zouroboros.engine.playbook_trial import Result
from zouroboros.engine.scorecard import Scorecard
from zouroboros.engine.subject import Subject
from zouroboros.memory import backups, meaning
from zouroboros.skills import evolve, prescribe
from zouroboros.skills.introspect import introspect

EMBEDDING_SECONDS = 300
"""How long one cycle spends on missing vectors. The next goes on from there."""


class Cycle(Struct, frozen=True):
    scorecard: Scorecard  # before any change
    results: list[Result]


def cycle(live: Subject, dry_run: bool = False) -> Cycle:
    results = []
    with ledger.exclusive(live):
        if not dry_run:
            backups.take(live.db, live.workspace)
            meaning.catch_up(live.db, live.settings.embeddings.model, EMBEDDING_SECONDS)
        with ExitStack() as stage:
            copy = stage.enter_context(change.copy_of(live))
            card = introspect(copy, store_in=None if dry_run else live.db)
            for playbook in prescribe.queue(copy, card.metrics):
                if not prescribe.has_work(copy, playbook):
                    continue
                order = prescribe.prescribe(copy, playbook, card.metrics, None if dry_run else live.workspace.seeds)
                results.append(result := evolve.attempt(live.db, Bench(copy, playbook), str(order.id), dry_run))
                if "kept" in (result.outcome, result.would):
                    break
                if result.outcome == "reported" and ledger.find(live.db, result.id):  # it wrote, so the copy is behind
                    stage.close()
                    copy = stage.enter_context(change.copy_of(live))
        if not dry_run:
            outcomes = {result.id: result.outcome for result in results}
            summary = ", ".join(f"{result.playbook} {result.outcome}" for result in results) or "Nothing to do"
            audit.note(live.db, "cycle", "finished", summary, {"composite": card.composite, "trials": outcomes})
    return Cycle(card, results)
