"""The state that is measured: one database, its settings, one moment."""

from dataclasses import dataclass
from functools import cached_property

from zouroboros.core.settings import Settings
from zouroboros.core.workspace import Workspace
from zouroboros.engine import recall
from zouroboros.memory import cases, graph, tunings
from zouroboros.memory.database import Database

UNTOUCHED_BY = {
    "questions": {"tunings", "procedures", "links"},
    "pools": {"tunings", "procedures"},
    "linked": {"tunings", "procedures", "recall_cases"},
}
"""For each thing remembered, the tables whose rows cannot change it."""


@dataclass
class Subject:
    """Remembers what is costly to work out, so the database must hold still while it is in use."""

    workspace: Workspace
    db: Database
    settings: Settings
    as_of: float

    @cached_property
    def weights(self) -> dict[str, float]:
        return tunings.weights(self.db, self.settings)

    @cached_property
    def questions(self) -> list[recall.Question]:
        asked = recall.questions(self.db, cases.load(self.db), self.as_of)
        return recall.with_meaning(self.db, asked, self.settings.embeddings.model)

    @cached_property
    def pools(self) -> list[recall.Pool]:
        return recall.pools(self.db, self.questions)

    @cached_property
    def mentions(self) -> graph.Mentions:
        return graph.Mentions(self.db, self.as_of)

    @cached_property
    def linked(self) -> set[int]:
        return graph.linked(self.db, self.as_of)

    def changed(self, tables: set[str]) -> "Subject":
        """This subject once `tables` have been written to."""
        after = Subject(self.workspace, self.db, self.settings, self.as_of)
        vars(after).update(
            {
                name: known
                for name, known in vars(self).items()
                if tables <= UNTOUCHED_BY.get(name, set()) and name in UNTOUCHED_BY
            }
        )
        return after
