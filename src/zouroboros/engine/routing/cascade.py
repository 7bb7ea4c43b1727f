"""The cheapest order of executors that solves as much as the best one alone.

The next executor is always the one that solves most per dollar, among tasks that those before it fail. A cascade stops
where a solved task would cost more than one price, the same for all tasks, so money goes where it buys most. That price
is the lowest at which tasks like those in the history keep the promise.
"""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from zouroboros.engine.routing.history import History
from zouroboros.engine.routing.likeness import Leaning

TOLERANCE = 0.01
"""The promise: a solve rate at most this far under the best executor's."""
MARGIN, BUDGET = 0.03, 0.135
"""Estimates err, so a cascade aims this far over that rate while it costs at most this share of that executor."""
NOISE, WIDEST_DOUBT = 0.4, 0.025
"""A cascade within the budget leaves it only for a shortfall that is more than `NOISE / sqrt(tasks)`, or this."""
HOPELESS = 0.02
"""An attempt with a smaller chance is not worth the wait, even when it is free."""
INDIFFERENCE = 0.1
"""Orders whose costs differ by less than this share are equally cheap."""
LONGEST = 8


class Forecast(NamedTuple):
    success: float
    cost: float


class _Rung(NamedTuple):
    price: float  # of a solved task: the highest at this step or before it
    name: str
    gain: float
    cost: float


class Cascade:
    def __init__(self, history: History, overheads: Mapping[str, float], usual: Sequence[Leaning]) -> None:
        """`overheads` names the executors to use, each with a positive cost to add to an attempt's own."""
        self._history = history
        self._overheads = np.array([overheads.get(name, math.inf) for name in history.names])
        self._price = self._lowest_price(usual)

    def order(self, task: Leaning) -> list[str]:
        ladder = self._ladder(task)
        order = [next(ladder).name, *(rung.name for rung in takewhile(lambda r: r.price <= self._price, ladder))]
        for name in order[:-1]:  # a cheap start is a waste when what follows solves the same tasks for little more
            without = [other for other in order if other != name]
            whole, less = self.forecast(order, task), self.forecast(without, task)
            if less.cost < whole.cost and less.success >= whole.success - TOLERANCE / 2:
                order = without
        return order

    def reordered(self, order: Sequence[str], task: Leaning, scores: Mapping[str, float]) -> list[str]:
        """`order` with executors moved ahead of neighbours that score less, as far as that costs next to nothing."""
        order, limit = list(order), self.forecast(order, task).cost * (1 + INDIFFERENCE)
        for start in range(1, len(order)):
            for place in range(start, 0, -1):
                ahead, behind = order[place - 1 : place + 1]
                swapped = [*order[: place - 1], behind, ahead, *order[place + 1 :]]
                preferred = scores.get(behind, 0) > scores.get(ahead, math.inf)
                if preferred and self.forecast(swapped, task).cost <= limit:
                    order = swapped
        return order

    def forecast(self, order: Sequence[str], task: Leaning) -> Forecast:
        """What walking `order` until the first success is expected to give."""
        reach, cost, failed = 1.0, 0.0, frozenset[int]()
        for column in (self._history.columns[name] for name in order):
            prospects = task.on(self._history.after(failed))
            cost += reach * (prospects.cost[column] + self._overheads[column])
            reach *= 1 - prospects.chance[column]
            failed |= {column}
        return Forecast(float(1 - reach), float(cost))

    def _ladder(self, task: Leaning) -> Iterator[_Rung]:
        reach, price, failed = 1.0, 0.0, frozenset[int]()
        unused = np.isfinite(self._overheads)
        while unused.any() and len(failed) < LONGEST:
            chance, cost = task.on(self._history.after(failed))
            cost = cost + self._overheads
            hopeful = unused & (chance >= HOPELESS)
            if failed and not hopeful.any():
                return
            column = int(np.where(hopeful if hopeful.any() else unused, cost / chance, math.inf).argmin())
            price = max(price, cost[column] / chance[column]) if failed else 0.0
            yield _Rung(price, self._history.names[column], reach * chance[column], reach * cost[column])
            reach *= 1 - chance[column]
            failed |= {column}
            unused[column] = False

    def _lowest_price(self, usual: Sequence[Leaning]) -> float:
        doubt = min(NOISE / math.sqrt(len(self._history.tasks)), WIDEST_DOUBT)
        rates, costs = self._history.after(frozenset())
        best_rate = rates[np.isfinite(self._overheads)].max()
        budget = BUDGET * (costs + self._overheads)[rates >= best_rate - doubt].min()  # any of these may be the best
        solved = spent = accepted = 0.0
        for price, group in groupby(heapq.merge(*map(self._ladder, usual)), lambda rung: rung.price):
            gain, cost = np.sum([(rung.gain, rung.cost) for rung in group], 0) / len(usual)
            if spent + cost <= budget:
                enough = best_rate + MARGIN
            else:
                enough = best_rate - TOLERANCE - doubt if spent <= budget else best_rate
            if solved >= enough - 1e-9:
                break
            solved, spent, accepted = solved + gain, spent + cost, price
        return accepted
