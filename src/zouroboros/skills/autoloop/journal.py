"""The steps of an autoloop run, and what follows from them. Scores are oriented so that higher is better."""

from msgspec import Struct

from zouroboros.engine.runs import Run
from zouroboros.engine.trial import Outcome


class Began(Struct, tag=True, frozen=True):
    yardstick: str
    commit: str
    branch: str
    scores: list[float]
    at: float
    seconds: float


class Spent(Struct, tag=True, frozen=True):
    """Written as soon as a model has answered, so that a kill cannot hide what it cost."""

    dollars: float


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
    def costs(self) -> list[float]:
        return [step.dollars for step in self.steps if isinstance(step, Spent)]

    @property
    def elapsed(self) -> float:
        return self.attempts[-1].elapsed if self.attempts else self.began.seconds
