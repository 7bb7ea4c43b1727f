"""Keeps the facts of a Markdown note in step with the note."""

import os
import time
from contextlib import suppress
from pathlib import Path

from zouroboros.adapters.git import repository_of
from zouroboros.adapters.transcripts.notes import front_matter, passages
from zouroboros.adapters.transcripts.typed import without_recall
from zouroboros.core.clock import parse_time
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.facts import Fact
from zouroboros.memory.ingest import bookmarks, prose, statements
from zouroboros.memory.ingest.report import Report

LARGEST_NOTE = 4 << 20
FACTS_AT_ONCE = 1_000


def take_in(db: Database, path: Path, now: bookmarks.Bookmark, report: Report) -> None:
    if now.size > LARGEST_NOTE:
        raise OSError(f"a note may hold up to {LARGEST_NOTE >> 20} MB")
    try:
        found = _facts(path, now.modified)
    except UnicodeError:
        raise OSError("it is not UTF-8") from None
    said = set()
    for start in range(0, len(found), FACTS_AT_ONCE):
        with transaction(db):
            stored = statements.add(db, [(now.id, fact) for fact in found[start : start + FACTS_AT_ONCE]])
            db.executemany("UPDATE facts SET superseded_at = NULL WHERE id = ?", [(fact.id,) for fact in stored])
        said |= {fact.id for fact in stored}
        report.facts += sum(fact.added for fact in stored)
    with transaction(db):
        for (fact,) in db.execute("SELECT fact FROM statements WHERE message = ?", (now.id,)).fetchall():
            if fact not in said:
                db.execute("DELETE FROM statements WHERE message = ? AND fact = ?", (now.id, fact))
                # A note that has moved away does not keep a fact alive from its old place.
                if not any(map(os.path.exists, statements.sources(db, fact))):
                    db.execute("UPDATE facts SET superseded_at = ? WHERE id = ?", (time.time(), fact))
        bookmarks.save(db, [now])


def _facts(path: Path, at: float) -> list[Fact]:
    fields, body = front_matter(redact(without_recall(path.read_text(encoding="utf-8-sig"))))
    with suppress(ZouroborosError):
        at = parse_time(fields.get("date") or fields.get("created") or "")
    project, source = repository_of(path.parent), redact(os.fsencode(path).decode(errors="replace"))
    title = fields.get("title") or fields.get("name", "")
    return [
        Fact(
            f"{context}: {piece}" if context else piece, at, entity=fields.get("entity"), source=source, project=project
        )
        for context, text in passages(f"{fields.get('description', '')}\n\n{body}", title)
        if any(map(str.isalnum, text))
        for piece in prose.pieces([text])
    ]
