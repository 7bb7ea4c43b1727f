"""The money of one run. Each call sets aside its share first, so that calls side by side cannot overspend together."""

import threading
from collections.abc import Callable
from functools import partial

from zouroboros.engine.models import Model, ModelError, OverBudget, Reply
from zouroboros.skills.autoloop.journal import Journal, Spent


class Purse:
    def __init__(self, limit: float, model: Model, jobs: int, journal: Journal, note: Callable[[Spent], None]) -> None:
        self._limit, self._executor, self._jobs, self._note = limit, model.executor, jobs, note
        self._committed = journal.spent
        self._dearest = max((step.dollars for step in journal.steps if isinstance(step, Spent)), default=0)
        self._lock = threading.Lock()

    def pay(self, call: "partial[Reply]") -> Reply:
        if not self._executor.paid:
            return call()
        with self._lock:
            free, likely = self._limit - self._committed, max(self._dearest, self._executor.price.of(0, 0))
            if free <= 0 or free < likely - 1e-9:
                raise OverBudget(f"another call could pass the cost limit of ${self._limit:g}")
            share = min(free, max(self._limit / self._jobs, likely))
            self._committed += share
        held, cost = likely or min(share, self._executor.max_cost), 0.0
        self._note(Spent(held=held))  # it stays on the bill if we are killed during the call
        try:
            cost = (reply := call(max_cost=share)).cost
        except ModelError as error:
            cost = error.cost
            raise
        finally:
            with self._lock:
                self._committed, self._dearest = self._committed - share + cost, max(self._dearest, cost)
            self._note(Spent(cost, -held))
        return reply
