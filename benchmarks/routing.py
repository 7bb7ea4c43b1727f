"""Plans tasks that are not in the history, and walks each plan until the first success, paying for every attempt.

    python benchmarks/routing.py DATA [--splits N]

DATA holds routing/outcomes.jsonl, in which every executor tried every task. The walk takes each outcome as a check's
verdict, so the figures assume a check that tells failure from success without error.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from zouroboros.core.settings import DEFAULTS
from zouroboros.engine.routing.router import Router
from zouroboros.memory import outcomes
from zouroboros.memory.database import Database, connect
from zouroboros.memory.outcomes import Outcome

TOLERANCE, SHARE, GOAL = 0.01, 0.15, 0.075
DRAWS, DRAWN = 2_000, 250
WEIGHTS = DEFAULTS["routing"]["weights"]

Planner = Callable[[Sequence[int]], Callable[[int], list[int]]]
"""Given the rows of the history, a function from a task's row to the columns of its executors."""


class Table:
    """Outcomes with a row for each task and a column for each executor."""

    def __init__(self, given: list[Outcome]) -> None:
        cells = {(outcome.task_id, outcome.executor): outcome for outcome in given}
        ids, self.names = (sorted(set(keys)) for keys in zip(*cells, strict=True))
        self.rows = [[cells[id, name] for name in self.names] for id in ids]
        self.won = np.array([[outcome.success for outcome in row] for row in self.rows])
        self.cost = np.array([[outcome.cost for outcome in row] for row in self.rows])

    def walk(self, row: int, order: Sequence[int]) -> list[Outcome]:
        last = next((place for place, column in enumerate(order) if self.won[row, column]), len(order))
        return [self.rows[row][column] for column in order[: last + 1]]


@contextmanager
def memory_of(history: list[Outcome]) -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, closing(connect(Path(folder) / "memory.db")) as db:
        outcomes.add(db, history)
        yield db


def routed(table: Table, sparse: bool = False) -> Planner:
    """The real router. A sparse history has three executors a task, at random, and stops at the first success."""
    random = np.random.default_rng(0)

    def seen(row: int) -> list[Outcome]:
        return table.walk(row, random.permutation(len(table.names))[:3]) if sparse else table.rows[row]

    def fit(rows: Sequence[int]) -> Callable[[int], list[int]]:
        with memory_of([outcome for row in rows for outcome in seen(row)]) as db:
            router = Router(db, {}, WEIGHTS)
        return lambda row: [table.names.index(name) for name in router.plan(table.rows[row][0].task).executors]

    return fit


def greedy(table: Table) -> Planner:
    """One order for all tasks, by newly solved tasks per dollar, until the history is within the tolerance."""

    def fit(rows: Sequence[int]) -> Callable[[int], list[int]]:
        won, cost, order = table.won[rows], table.cost[rows], []
        left = np.ones(len(rows), bool)
        while 1 - left.mean() < won.mean(0).max() - TOLERANCE:
            order.append(int((won[left].sum(0) / (cost[left].sum(0) + 1e-12)).argmax()))
            left &= ~won[:, order[-1]]
        return lambda _: order

    return fit


def cross_validate(table: Table, planner: Planner, folds: int, seed: int) -> list[float]:
    """Solve rate, cost, and how often fresh draws of those tasks miss on solving, cost, either, and the goal."""
    random = np.random.default_rng(seed)
    rows = random.permutation(len(table.rows))
    solved, paid = np.zeros((2, len(rows)))
    for held in np.array_split(rows, folds):
        plan = planner(np.setdiff1d(rows, held))
        for row in held:
            walked = table.walk(row, plan(row))
            solved[row], paid[row] = walked[-1].success, sum(outcome.cost for outcome in walked)
    draws = random.multinomial(DRAWN, np.full(len(rows), 1 / len(rows)), DRAWS)
    wins = draws @ table.won.astype(int)
    # The best executor is picked in hindsight on each draw; of equals, the cheapest.
    best_cost = np.where(wins == wins.max(1, keepdims=True), draws @ table.cost, np.inf).min(1)
    short, share = draws @ solved < wins.max(1) - TOLERANCE * DRAWN, draws @ paid / best_cost
    misses = short, share > SHARE, short | (share > SHARE), share > GOAL
    return [solved.mean(), paid.mean(), *(miss.mean() for miss in misses)]


def seconds(history: list[Outcome]) -> tuple[float, float]:
    """To read, fit and plan one task; and for each further one."""
    with memory_of(history) as db:
        started = time.perf_counter()
        router = Router(db, {}, WEIGHTS)
        router.plan(history[0].task)
        fitted = time.perf_counter()
        tasks = history[:: max(len(history) // 200, 1)]
        for outcome in tasks:
            router.plan(outcome.task)
        return fitted - started, (time.perf_counter() - fitted) / len(tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=10)
    arguments = parser.parse_args()
    given = outcomes.read(arguments.data / "routing" / "outcomes.jsonl")
    table = Table(given)
    rates, costs = table.won.mean(0), table.cost.mean(0)
    best = sorted(np.flatnonzero(rates == rates.max()), key=costs.__getitem__)
    for column in best:
        print(f"Best alone: {table.names[column]} solves {rates[column]:.1%} for ${costs[column]:.3f} a task")
    print("Assuming a check without error. Mean (least to most) over splits; cost as a share of the first above.")
    print(f"{'':26}{'solved':24}{'cost':24}draws of {DRAWN} that miss: solving, cost, either, goal")
    hindsight = greedy(table)(np.arange(len(table.rows)))  # it has seen the tasks that it is judged on
    for label, planner, folds in (
        ("router, 10 folds", routed(table), 10),
        ("greedy order, 10 folds", greedy(table), 10),
        ("greedy order, hindsight", lambda _: hindsight, 2),
        ("router, halves", routed(table), 2),
        ("greedy order, halves", greedy(table), 2),
        ("router, sparse history", routed(table, sparse=True), 10),
    ):
        results = np.array([cross_validate(table, planner, folds, seed) for seed in range(arguments.splits)])
        spreads = [f"{x.mean():.1%} ({x.min():.1%} to {x.max():.1%})" for x in (results[:, :2] / [1, costs[best[0]]]).T]
        print(f"{label:26}{spreads[0]:24}{spreads[1]:24}" + "  ".join(f"{x:4.0%}" for x in results[:, 2:].mean(0)))
    for copies in (1, 10):
        history = [o._replace(task_id=f"{o.task_id}/{copy}") for copy in range(copies) for o in given]
        first, further = seconds(history)
        print(
            f"{len(history):,} outcomes: {first * 1e3:.0f} ms to the first plan, {further * 1e3:.1f} ms for each more"
        )


if __name__ == "__main__":
    main()
