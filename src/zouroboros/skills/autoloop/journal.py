"""The steps of an autoloop run, and what follows from them. Scores are oriented so that higher is better."""

from contextlib import suppress

from msgspec import Struct

from zouroboros.adapters.repository import GitError, Repository
from zouroboros.engine.runs import Run
from zouroboros.engine.trial import Outcome


class Began(Struct, tag=True, frozen=True):
    yardstick: str
    commit: str
    branch: str
    scores: list[float]
    responsive: bool
    pace: float  # seconds a run
    at: float
    seconds: float


class Spent(Struct, tag=True, frozen=True):
    """Money is held before a paid call, and released with its cost after, so that a kill cannot hide it."""

    dollars: float = 0.0
    held: float = 0.0


class Attempt(Struct, tag=True, frozen=True):
    outcome: Outcome
    description: str
    reason: str
    commit: str
    fingerprint: str  # of the candidate's text
    diff: str
    score: float | None
    gain: float | None  # over the version that it was compared with
    scores: list[float]  # the latest runs of whichever version is the best afterwards
    steady: bool
    at: float
    seconds: float
    elapsed: float  # of the whole run


Step = Began | Spent | Attempt


class Journal(Run[Step]):
    @property
    def began(self) -> Began:
        assert isinstance(self.steps[0], Began)
        return self.steps[0]

    @property
    def attempts(self) -> list[Attempt]:
        return [step for step in self.steps if isinstance(step, Attempt)]

    @property
    def kept(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.outcome == "kept"]

    @property
    def since_keep(self) -> list[Attempt]:
        attempts = self.attempts
        return attempts[max((n + 1 for n, attempt in enumerate(attempts) if attempt.outcome == "kept"), default=0) :]

    @property
    def best_commit(self) -> str:
        return self.kept[-1].commit if self.kept else self.began.commit

    @property
    def best_scores(self) -> list[float]:
        return self.attempts[-1].scores if self.attempts else self.began.scores

    @property
    def steady(self) -> bool:
        return self.attempts[-1].steady if self.attempts else len(set(self.began.scores)) == 1

    @property
    def spent(self) -> float:
        return round(sum(step.dollars + step.held for step in self.steps if isinstance(step, Spent)), 9)

    def is_ours(self, commit: str | None) -> bool:
        """Whether a branch at `commit` holds nothing of the user's."""
        return commit in (None, self.began.commit, *(attempt.commit for attempt in self.kept))

    def follow(self, repository: Repository) -> bool:
        """Bring the branch to the best commit, unless the user has it checked out or has built on it."""
        tip = repository.tip(self.began.branch)
        if tip != self.best_commit and self.is_ours(tip):
            with suppress(GitError):
                repository.move_branch(self.began.branch, self.best_commit)
                return True
        return tip == self.best_commit

    @property
    def elapsed(self) -> float:
        return self.attempts[-1].elapsed if self.attempts else self.began.seconds
