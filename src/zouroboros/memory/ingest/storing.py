"""Stores a batch, with the bookmarks that go with it, in one short transaction. Storing it twice adds nothing."""

from functools import cache

from msgspec.structs import astuple

from zouroboros.adapters.git import project_of
from zouroboros.adapters.transcripts.harvest import Harvest, Message
from zouroboros.core.redact import redact
from zouroboros.memory import episodes, facts
from zouroboros.memory.database import Database, transaction
from zouroboros.memory.episodes import Episode
from zouroboros.memory.facts import Fact
from zouroboros.memory.ingest import bookmarks, prose, statements
from zouroboros.memory.ingest.reading import Batch
from zouroboros.memory.ingest.report import Report

Projects = dict[str, str | None]


class Store:
    def __init__(self, db: Database, report: Report) -> None:
        self.db, self.report = db, report
        self._project_of = cache(lambda folder: redact(project_of(folder)) if folder else None)

    def add(self, batch: Batch) -> None:
        db, harvest = self.db, batch.harvest
        self.report.problems += batch.problems
        self._drop_internal(harvest)
        said = [(m, text) for m in harvest.messages.values() for text in prose.facts_in(m.text, m.speaker)]
        projects = {session: self._project_of(folder) for session, folder in harvest.sessions.items()}
        with transaction(db):
            projects = self._sessions(projects)
            self._calls(harvest, projects)
            self._turns(harvest, projects)
            self.report.facts -= self._withdraw(harvest.asides)
            self._facts(said, projects)
            db.executemany("INSERT OR IGNORE INTO subjects VALUES (?,?,?,?,?)", map(astuple, harvest.subjects))
            broken = db.executemany("INSERT OR IGNORE INTO broken_lines VALUES (?)", zip(harvest.broken))
            self.report.skipped_lines += broken.rowcount
            bookmarks.save(db, batch.bookmarks.values())

    def _drop_internal(self, harvest: Harvest) -> None:
        """Our own model calls are set aside for good, as their later lines and their subagents bear no mark."""
        db = self.db
        with transaction(db):
            db.executemany("INSERT OR IGNORE INTO asides VALUES ('session ' || ?)", zip(harvest.internal))
            db.executemany("DELETE FROM sessions WHERE id = ?", zip(harvest.internal))
        is_internal = "SELECT 1 FROM asides WHERE message = 'session ' || ?"
        if internal := {id for id in harvest.sessions if db.execute(is_internal, (id,)).fetchone()}:
            harvest.drop(internal)

    def _sessions(self, projects: Projects) -> Projects:
        """A session keeps the first project that it was seen in."""
        added = self.db.executemany("INSERT OR IGNORE INTO sessions (id) VALUES (?)", zip(projects))
        self.report.sessions += added.rowcount
        touch = (
            "UPDATE sessions SET project = coalesce(project, ?), revision = revision + 1 WHERE id = ? RETURNING project"
        )
        return {id: self.db.execute(touch, (project, id)).fetchone()[0] for id, project in projects.items()}

    def _calls(self, harvest: Harvest, projects: Projects) -> None:
        calls = harvest.calls.values()
        failed = [(c.id,) for c in calls if c.outcome == "failure"]
        known = "SELECT 1 FROM tool_calls WHERE id = ? AND outcome IN ('failure', 'declined')"
        self.report.failures += sum(not self.db.execute(known, id).fetchone() for id in failed)
        last = "SELECT coalesce(max(seq), 0) FROM tool_calls"
        self.report.tool_calls -= self.db.execute(last).fetchone()[0]
        # An outcome only ever moves one way, so an older copy of a transcript cannot undo it.
        self.db.executemany(
            "INSERT INTO tool_calls VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?,?)"
            " ON CONFLICT (id) DO UPDATE SET outcome = excluded.outcome, output = excluded.output"
            " WHERE outcome IN ('unknown', 'success') AND excluded.outcome NOT IN ('unknown', outcome)"
            " OR (outcome = excluded.outcome AND output = '' AND excluded.output != '')",
            (
                (c.id, c.session, c.thread, c.turn, c.at, c.cwd and projects.get(c.session), c.cwd, c.kind, c.tool,
                 c.target, c.arguments, c.outcome, c.output)
                for c in calls
            ),
        )  # fmt: skip
        self.report.tool_calls += self.db.execute(last).fetchone()[0]

    def _turns(self, harvest: Harvest, projects: Projects) -> None:
        turns, requests = harvest.turns.values(), harvest.requests
        new = [t for t in turns if not self.db.execute("SELECT 1 FROM turns WHERE id = ?", (t.id,)).fetchone()]
        self.db.executemany(
            "INSERT INTO turns VALUES (?,?,?,?,?,?) ON CONFLICT (id) DO UPDATE"
            " SET skill = coalesce(skill, excluded.skill), interrupted = max(interrupted, excluded.interrupted)",
            map(astuple, turns),
        )
        episodes.record(
            self.db,
            (
                Episode(t.id, "work", "turn", requests.get(t.id, ""), "unknown", t.at, t.session, projects[t.session])
                for t in new
            ),
        )

    def _facts(self, said: list[tuple[Message, str]], projects: Projects) -> None:
        db = self.db
        is_aside = "SELECT 1 FROM asides WHERE message = ?"
        stated = [
            (m.id, Fact(text, m.at, entity=m.speaker, source=m.session, project=m.cwd and projects[m.session]))
            for m, text in said
            if not db.execute(is_aside, (m.id,)).fetchone()
        ]
        stored = statements.add(db, stated)
        self.report.facts += sum(fact.added for fact in stored)
        # A turn's episode quotes its prompt, and has the prompt's id.
        forgotten = [(facts.GONE, message) for (message, _), fact in zip(stated, stored, strict=True) if not fact.id]
        db.executemany("UPDATE episodes SET summary = ? WHERE id = ?", forgotten)

    def _withdraw(self, asides: list[str]) -> int:
        """Remove what was taken for a conclusion only because the file ended there."""
        self.db.executemany("INSERT OR IGNORE INTO asides VALUES (?)", zip(asides))
        unsaid = statements.withdraw(self.db, asides)
        facts.remove(self.db, unsaid)
        return len(unsaid)
