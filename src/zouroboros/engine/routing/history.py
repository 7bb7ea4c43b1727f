"""What past outcomes say about an executor's chance and cost, once certain others have failed.

History has holes, and they are not random: a second executor sees only what the first could not do. So each task has
a hidden difficulty and each executor an ability (a Rasch model), fitted to the attempts that were made. The model fills
the holes, and steadies what few tasks show. Where attempts were seen they count as they are, which is how two
executors that fail on different tasks are found to suit each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zouroboros.memory.outcomes import Outcome

Array = NDArray[np.float64]

STEADYING = 1.0, 200.0
"""The model counts for between these many tasks: the fewer, the more clearly the attempts contradict it."""
USUAL_COST = 4.0
"""An executor's cost over all tasks counts for this many, beside its cost on those that others failed."""
_LEVELS = np.linspace(-2.5, 2.5, 11)
_USUAL = np.exp(-(_LEVELS**2) / 2) / np.exp(-(_LEVELS**2) / 2).sum()
_SPREADS = {1.0: -1.0, 2.0: 0.0, 3.0: -0.5}
"""How much tasks may differ, in log-odds, and the log prior of each. Single attempts cannot tell these apart."""
_ABILITY_VARIANCE = 9.0
_ROUNDS = 40


class Prospects(NamedTuple):
    """Of each executor, for one more attempt."""

    chance: Array
    cost: Array


class History:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        texts = {outcome.task_id: outcome.task for outcome in outcomes}
        rows = {id: row for row, id in enumerate(texts)}
        self.tasks = list(texts.values())
        self.names = sorted({outcome.executor for outcome in outcomes})
        self.columns = {name: column for column, name in enumerate(self.names)}
        self.seen, self.won, self.paid = np.zeros((3, len(rows), len(self.names)))
        cells = [rows[o.task_id] for o in outcomes], [self.columns[o.executor] for o in outcomes]
        self.seen[cells] = 1
        self.won[cells] = [outcome.success for outcome in outcomes]
        self.paid[cells] = [outcome.cost for outcome in outcomes]
        self.attempts: Array = self.seen.sum(0)
        self._usual_cost = self.paid.sum(0) / self.attempts
        self._unseen, self._tried = 1 - self.seen, [np.flatnonzero(column) for column in self.seen.T]
        self._costs = self.paid + self._unseen * self._usual_cost
        fits = [_fit(self.won, self.seen - self.won, spread) for spread in _SPREADS]
        _, self._model, self._difficulty = max(fits, key=lambda fit: fit[0])
        self._known: dict[frozenset[int], Prospects] = {}

    def after(self, failed: frozenset[int]) -> Prospects:
        """The prospects on a task at which the executors in these columns have failed."""
        if failed not in self._known:
            self._known[failed] = self._prospects(sorted(failed))
        return self._known[failed]

    def solved_by(self, name: str) -> list[tuple[str, bool]]:
        """The tasks that it solved, each with whether another executor tried it too."""
        shared = self.seen.sum(1) > 1
        return [(self.tasks[row], bool(shared[row])) for row in np.flatnonzero(self.won[:, self.columns[name]])]

    def second_chances(self, name: str, failed: Sequence[str]) -> int:
        """On how many tasks `name` was tried that all of `failed` were seen to fail."""
        if not {name, *failed} <= self.columns.keys():
            return 0
        lost = (self.seen - self.won)[:, [self.columns[other] for other in failed]].all(1)
        return int(self.seen[lost, self.columns[name]].sum())

    def _prospects(self, failed: list[int]) -> Prospects:
        missed = (1 - self._model[:, failed]).prod(1)  # by level
        left = self._difficulty * missed  # by task and level
        for column in failed:  # an attempt that was seen takes the place of the model's guess
            rows = self._tried[column]
            left[rows] *= (1 - self.won[rows, column, None]) / (1 - self._model[:, column])
        weight, levels = left.sum(1), left.sum(0) + _USUAL * missed / (_USUAL @ missed)
        tasks, expected = weight.sum() + 1e-9, levels @ self._model / levels.sum()
        wins = weight @ self.won + (left.T @ self._unseen * self._model).sum(0)
        # The squared error of the model is about 1 / tasks by chance alone. What exceeds that is real: for all
        # executors on average, or for one of them by two standard errors.
        error = (wins / tasks - expected) ** 2 / (expected * (1 - expected))
        real = np.maximum(np.delete(error, failed).sum() / max(len(error) - len(failed), 1), error - 3 / tasks)
        steadying = 1 / np.clip(real - 1 / tasks, 1 / STEADYING[1], 1 / STEADYING[0])
        return Prospects(
            (wins + steadying * expected) / (tasks + steadying),
            (weight @ self._costs + USUAL_COST * self._usual_cost) / (tasks + USUAL_COST),
        )


def _fit(won: Array, lost: Array, spread: float) -> tuple[float, Array, Array]:
    """By expectation-maximisation: the evidence, each executor's chance by level, and each task's likely level."""
    ability, seen, wins = np.zeros(won.shape[1]), won + lost, won.sum(0)
    for _ in range(_ROUNDS):
        chance = 1 / (1 + np.exp(spread * _LEVELS[:, None] - ability))
        fit = won @ np.log(chance).T + lost @ np.log1p(-chance).T + np.log(_USUAL)
        peak = fit.max(1, keepdims=True)
        levels = np.exp(fit - peak)
        total = levels.sum(1, keepdims=True)
        levels /= total
        tried = levels.T @ seen
        slope = wins - (tried * chance).sum(0) - ability / _ABILITY_VARIANCE
        ability += np.clip(slope / ((tried * chance * (1 - chance)).sum(0) + 1 / _ABILITY_VARIANCE), -1, 1)
    return float((peak + np.log(total)).sum()) + _SPREADS[spread], chance, levels
