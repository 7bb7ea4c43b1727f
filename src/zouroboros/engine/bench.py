"""What a proposer is given. It notes which evidence was handed out, and only the rest may confirm the proposal."""

from dataclasses import dataclass, field
from functools import cached_property

from zouroboros.core.digest import digest
from zouroboros.engine import looks, metrics
from zouroboros.engine.playbooks import Playbook
from zouroboros.engine.recall import Pool
from zouroboros.engine.subject import Subject


@dataclass
class Bench:
    subject: Subject
    playbook: Playbook
    unlimited: bool = False  # a person has asked to override the limit on a weight's step
    shown: set[str] = field(default_factory=set)

    @cached_property
    def looks(self) -> list[looks.Look]:
        return looks.load(self.subject.db)

    @cached_property
    def readings(self) -> metrics.Readings:
        """The metrics before any change, which are the same for every alternative."""
        return metrics.measure(self.subject)

    def search_cases(self) -> list[Pool]:
        """About half of the cases. Which half depends on the session alone, so a case never changes sides."""
        pools = [pool for pool in self.subject.pools if int(digest(pool.case.session or pool.case.id), 16) % 2]
        self.shown |= {pool.case.id for pool in pools}
        return pools

    def held_out_cases(self) -> list[Pool]:
        return [pool for pool in self.subject.pools if pool.case.id not in self.shown]

    @cached_property
    def horizon(self) -> float:
        """Proposers read routines up to this moment. The newest third of the sessions that show any comes after it."""
        starts = self.subject.db.execute(
            "SELECT min(at) FROM sightings WHERE signature LIKE 'routine:%' AND at <= ? GROUP BY session ORDER BY 1",
            (self.subject.as_of,),
        ).fetchall()
        return float(starts[2 * len(starts) // 3][0]) - 0.001 if starts else self.subject.as_of
