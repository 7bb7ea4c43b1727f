"""Proposers that add to the memory, or report on it."""

import json
from collections.abc import Iterator
from itertools import islice

from zouroboros.core.clock import WINDOW
from zouroboros.core.digest import digest
from zouroboros.core.wording import plural
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Proposal, RowEdit
from zouroboros.memory import cases

SMALLER_BATCHES = 4
ROUTINES_TRIED = 8


def add_cases(bench: Bench) -> Iterator[Proposal]:
    """Take cases from the reserve, newest first. Whether search passes them plays no part in the choice."""
    subject = bench.subject
    due = [case for case in cases.load(subject.db, active=False) if (case.before or 0) <= subject.as_of]
    due.sort(key=lambda case: -(case.before or 0))
    rows = [RowEdit("recall_cases", {"id": c.id}, {"active": 1}) for c in due[: bench.playbook.writes["recall_cases"]]]
    if rows:
        yield Proposal(f"Add {plural(len(rows), 'recall case')} from real use", rows)


def link_facts(bench: Bench) -> Iterator[Proposal]:
    """A full batch of links; then parts of it, in case a few of them cost recall."""
    subject = bench.subject
    links = list(islice(subject.mentions.links_for_orphans(subject.linked), bench.playbook.writes["links"]))
    rows = [
        RowEdit("links", {"source": source, "target": target, "relation": relation}, {"evidence": evidence})
        for source, target, relation, evidence in links
    ]
    parts = [rows[::2], rows[1::2], *(rows[start::SMALLER_BATCHES] for start in range(SMALLER_BATCHES))]
    for batch in [rows, *(part for part in parts if len(part) < len(rows))]:
        if batch:
            yield Proposal(
                f"Add {plural(len(batch), 'link')} between facts that name the same file, symbol or entity", batch
            )


def add_routines(bench: Bench) -> Iterator[Proposal]:
    """The best few routines together; then one at a time, since each must be confirmed."""
    from zouroboros.memory.lessons.routines import recurring

    found = recurring(bench.subject.db, bench.horizon)[:ROUTINES_TRIED]
    together = found[: bench.playbook.writes["procedures"]]
    for batch in [together] * (len(together) > 1) + [[routine] for routine in found]:
        shared = {"kind": "routine", "version": 1, "created_at": bench.subject.as_of}
        rows = [
            RowEdit(
                "procedures",
                {"id": digest(r.signature)},
                shared | {"signature": r.signature, "project": r.project, "text": r.text, "steps": json.dumps(r.steps)},
            )
            for r in batch
        ]
        yield Proposal(
            f"Record {plural(len(rows), 'recurring routine')}", rows, report=[{"routine": r.text} for r in batch]
        )


def report_causes(bench: Bench) -> Iterator[Proposal]:
    from zouroboros.memory.lessons.causes import group_failures

    causes = group_failures(bench.subject.db, bench.subject.as_of - WINDOW, bench.subject.as_of)
    if causes:
        summary = f"Group {plural(sum(cause.failures for cause in causes), 'failure')} by cause"
        yield Proposal(summary, report=[cause._asdict() for cause in causes])
