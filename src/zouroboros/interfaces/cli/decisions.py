"""What a person decides about changes, and the record of them all."""

import sys

import click
import msgspec

from zouroboros.core.clock import iso
from zouroboros.core.errors import ZouroborosError
from zouroboros.engine import audit, ledger
from zouroboros.engine.playbook_trial import Result
from zouroboros.interfaces.cli import report
from zouroboros.interfaces.cli.output import ANSWER_IS_NO, Answer, answers, say, to_stderr
from zouroboros.interfaces.cli.session import COUNT, open_memory, open_subject
from zouroboros.memory.database import Database
from zouroboros.skills import evolve

KINDS = ("trial", "decision", "cycle")


@click.command()
@answers
def approvals() -> Answer:
    """List the changes that wait for you."""
    rows = [
        {"id": e.id, "playbook": e.playbook, "summary": e.summary, "expires_at": iso(e.expires_at or 0)}
        | {"override": e.override, "seal": e.seal}
        for e in ledger.waiting(open_memory())
    ]
    lines = [f"{r['id']}  {r['playbook']}  {r['summary']} (until {str(r['expires_at'])[:10]})" for r in rows]
    return Answer({"approvals": rows}, "\n".join(lines) or "Nothing waits for approval.")


@click.command()
@click.argument("id")
@answers
def approve(id: str) -> Answer:
    """See a waiting change's diff and evidence, and allow it. Needs a terminal."""
    subject = open_subject()
    entry = evolve.pending(subject, id)
    with to_stderr():
        _explain(subject.db, entry.id)
    if not sys.stdin.isatty():
        reason = "Only a person can approve, so this needs a terminal. Run it in one."
        audit.note(subject.db, "decision", "refused", entry.summary, {"id": entry.id, "reason": reason})
        say(reason, err=True)
    elif click.confirm("Apply this change?", err=True):
        result = evolve.approve(open_subject(), entry.id, entry.seal)
        return Answer(
            result, lambda: report.result(result), 0 if result.outcome in ("kept", "reported") else ANSWER_IS_NO
        )
    waiting = {"id": entry.id, "playbook": entry.playbook, "outcome": "awaiting_approval"}
    return Answer(waiting, f"{entry.id} was not approved, and still waits.", ANSWER_IS_NO)


@click.command()
@click.argument("id")
@answers
def reject(id: str) -> Answer:
    """Turn down a waiting change."""
    return _closed(evolve.reject(open_subject(), id))


@click.command()
@click.argument("id")
@answers
def undo(id: str) -> Answer:
    """Take back a kept change. Everything written since stays."""
    return _closed(ledger.undo(open_subject(), id))


@click.command()
@click.argument("id", required=False)
@click.option("--limit", type=COUNT, default=50, show_default=True)
@answers
def history(id: str | None, limit: int) -> Answer:
    """List cycles, trials and decisions, newest first. With an ID, show that change in full."""
    db = open_memory()
    if id is None:
        entries = audit.entries(db, KINDS, limit)
        lines = [
            f"{e['at'][:16].replace('T', ' ')}  {e.get('id', 'cycle'):<11}  {e.get('playbook', ' ')}"
            f"  {e['outcome']:<17}  {e['summary']}"
            for e in entries
        ]
        return Answer({"history": entries}, "\n".join(lines) or "No history yet. Run: zouroboros cycle")
    key = id.strip().lower()
    if not (entries := audit.entries(db, KINDS, id=key)):
        raise ZouroborosError(f"There is no change {id} in the history. List them with: zouroboros history")
    change = ledger.find(db, key)
    return Answer({"history": entries, "change": change}, lambda: _explain(db, key))


def _explain(db: Database, id: str) -> None:
    for entry in reversed(audit.entries(db, KINDS, id=id)):
        if entry["kind"] == "trial":
            report.result(result := msgspec.convert(entry, Result), live=False)
            report.evidence(result)
            for violation in result.violations:
                report.show((f"Past the limits: {violation.reason}.", "red"), indent=4)
        else:
            say(f"  {entry['at'][:10]} {entry['outcome']}. {entry['reason']}")
    if change := ledger.find(db, id):
        report.heading("Diff")
        report.diff(db, change.diff)


def _closed(entry: ledger.Entry) -> Answer:
    rest = f"The cycle leaves playbook {entry.playbook} alone for {ledger.REST / 86_400:g} days."
    data = {"id": entry.id, "playbook": entry.playbook, "outcome": entry.status}
    return Answer(data, f"{entry.status.capitalize()}: {entry.summary}. {rest}")
