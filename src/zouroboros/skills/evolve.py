"""Evolve: try a prescription on a copy, and keep it only on proof. Also a person's yes or no to a waiting change."""

import time
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from zouroboros.core import documents, settings
from zouroboros.core.clock import DAY, parse_time
from zouroboros.core.errors import ZouroborosError
from zouroboros.engine import audit, change, ledger, looks, operators, playbooks
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Diff
from zouroboros.engine.ledger import Entry
from zouroboros.engine.playbook_trial import PlaybookTrial, Result, first_that_stands
from zouroboros.engine.subject import Subject
from zouroboros.engine.trial import Verdict
from zouroboros.memory import tunings
from zouroboros.memory.database import Database, transaction


class _OriginalPlaybook(Struct):
    id: str


class _Order(Struct):
    """All that is read from a prescription. Limits, proof and approval come from our own playbook files."""

    id: Annotated[str, Meta(pattern=r"^[\w-]{1,64}$")]
    playbook: str | _OriginalPlaybook
    as_of: str | None = None


def evolve(live: Subject, prescription: Path, dry_run: bool = False, override: bool = False) -> Result:
    order = documents.load(prescription, _Order)
    try:
        playbook = playbooks.named(order.playbook if isinstance(order.playbook, str) else order.playbook.id)
        live.as_of = parse_time(order.as_of) if order.as_of else live.as_of
    except ZouroborosError as error:
        raise ZouroborosError(f"{prescription}: {error}") from None
    with ledger.exclusive(live), change.copy_of(live) as copy:
        return attempt(live.db, Bench(copy, playbook, override), order.id.lower(), dry_run)


def attempt(live: Database, bench: Bench, id: str, dry_run: bool = False) -> Result:
    """Run one playbook's trial on the bench's copy, and write what comes of it to `live`. Hold `ledger.exclusive`."""
    letter, diff = bench.playbook.letter, Diff()
    if earlier := ledger.find(live, id):
        if earlier.status == "awaiting_approval":
            return Result(id, letter, "awaiting_approval", earlier.summary, _ask(id), earlier.seal)
        result = Result(id, letter, "nothing_to_do", earlier.summary, "This prescription is used up. Prescribe again.")
    elif tried := first_that_stands(bench, operators.proposals(bench)):
        result = tried[0].result(id, tried[1:])
        diff = tried[0].diff if tried[0].verdict.stands else diff
        if (diff.rows or diff.files) and (
            result.violations or bench.playbook.needs_approval(bench.subject.settings.governor)
        ):
            result = replace(result, outcome="awaiting_approval", reason=f"{result.reason} {_ask(id)}")
    else:
        result = Result(id, letter, "nothing_to_do", bench.playbook.name, "It found nothing to try.")
    if dry_run:
        return replace(result, outcome="reported", would=result.outcome)
    if walk := looks.walk(bench.looks, bench.subject.weights):
        walk.stalls = 0 if diff.weights else walk.stalls + (bench.playbook.proof == "held_out_recall" and not earlier)
    return _conclude(live, bench, result, diff)


def pending(live: Subject, id: str) -> Entry:
    with ledger.exclusive(live):
        return _pending(live.db, id)


def approve(live: Subject, id: str, seal: str) -> Result:
    """Apply the waiting change whose `seal` the person was shown, if it still fits today's state and does no harm."""
    with ledger.exclusive(live), change.copy_of(live) as copy:
        entry = _pending(live.db, id)
        bench = Bench(copy, playbooks.named(entry.playbook), entry.override)
        proven = Verdict("reported" if bench.playbook.proof == "none" else "kept", "A person approved it.")
        trial = PlaybookTrial(bench, entry.diff.as_proposal(entry.summary), proven)
        result = trial.result(entry.id)
        if not seal == entry.seal == result.seal:
            result = replace(result, outcome="blocked", reason="What it was measured on has changed. Run a new cycle.")
        stands = result.outcome in ("kept", "reported")
        result = _conclude(live.db, bench, result, trial.diff if stands else Diff())
        if result.outcome not in ("kept", "reported"):
            ledger.close(live.db, entry, "void", result.reason)
        return result


def reject(live: Subject, id: str) -> Entry:
    with ledger.exclusive(live), transaction(live.db):
        entry = _pending(live.db, id)
        if entry.diff.weights:
            looks.abandon(live.db)
        return ledger.close(live.db, entry, "rejected", "On request.")


def _conclude(live: Database, bench: Bench, result: Result, diff: Diff) -> Result:
    """The change, its inverse and its audit entry are one transaction."""
    subject, now = bench.subject, time.time()
    entry = Entry(
        result.id,
        result.playbook,
        result.outcome,
        result.summary,
        diff,
        result.seal or "",
        bool(result.violations),
        now,
    )
    try:
        with transaction(live):
            if result.outcome == "awaiting_approval":
                ledger.save(live, replace(entry, expires_at=now + subject.settings.governor.approval_days * DAY))
            elif diff.rows or diff.files:
                current = settings.load(subject.workspace.config)
                if current != subject.settings or tunings.weights(live, current) != subject.weights:
                    raise change.Conflict("the settings were edited")
                ledger.promote(live, entry)
            looks.save(live, bench.looks)
            audit.note(live, "trial", result.outcome, result.summary, result)
    except change.Conflict as conflict:
        stale = replace(result, outcome="discarded", reason=f"It was overtaken: {conflict}.")
        return _conclude(live, bench, stale, Diff())
    ledger.settle(live)
    return result


def _pending(db: Database, id: str) -> Entry:
    entry = ledger.get(db, id)
    if entry.status != "awaiting_approval":
        raise ZouroborosError(f"{id} is not waiting for approval: it is {entry.status}. See: zouroboros approvals")
    return entry


def _ask(id: str) -> str:
    return f"It waits for a person: zouroboros approve {id}"
