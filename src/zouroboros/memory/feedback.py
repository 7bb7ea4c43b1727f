"""What a person or an agent made of a search result. It moves the ranking, and becomes a recall case."""

import json

from zouroboros.core.digest import digest
from zouroboros.memory import cases, facts
from zouroboros.memory.database import Database, transaction


def mark(db: Database, query: str, id: str, used: bool, project: str | None) -> list[str]:
    """Record that fact `id` did or did not answer `query`. Returns the facts that its case now expects."""
    case_id = digest("feedback", query.casefold().split(), project)
    with transaction(db):
        seq = facts.seq_of(db, id)
        db.execute(
            "INSERT INTO fact_uses VALUES (?, ?, ?) ON CONFLICT (fact) DO UPDATE"
            " SET used = used + excluded.used, wrong = wrong + excluded.wrong",
            (seq, used, not used),
        )
        row = db.execute("DELETE FROM recall_cases WHERE id = ? RETURNING expected", (case_id,)).fetchall()
        others = set(json.loads(row[0][0]) if row else ()) - {id.strip()}
        expected = sorted(others | {id.strip()} if used else others)
        if expected:
            # A fact of another project is outside this project's searches, so its case must look everywhere.
            (owner,) = db.execute("SELECT project FROM facts WHERE seq = ?", (seq,)).fetchone()
            scope = project if owner in (None, project) else None
            cases.add(db, [cases.Case(case_id, query, tuple(expected), len(expected), "feedback", project=scope)])
    return expected
