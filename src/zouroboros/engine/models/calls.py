"""The record of model calls, and what follows from it: the daily cap and each executor's health."""

import time
from collections import defaultdict
from typing import NamedTuple

from zouroboros.adapters.models.base import ModelError
from zouroboros.core.clock import DAY, WINDOW
from zouroboros.core.settings import Spending
from zouroboros.memory.database import Database, transaction

CRUMB = 1e-9
"""Dollars that are only rounding."""
HALF_LIFE = DAY
FADING = 0.7
"""What a call weighs in an executor's health, beside the call after it."""


class OverBudget(ModelError):
    """The call was not made, as it could pass the daily cap or the caller's `max_cost`."""


class Spent(NamedTuple):
    cost: float = 0.0
    paid_calls: int = 0
    calls: int = 0
    tokens: int = 0


class Booking(NamedTuple):
    id: int
    allowance: float  # dollars set aside for it


def book(db: Database, name: str, timeout: float, cap: Spending | None, least: float, most: float) -> Booking:
    """Enter a call before it is made, setting aside from `least` to `most` dollars. A free call has no `cap`.

    While only what is set aside for running calls stands in the way, this waits, for up to half the `timeout`.
    """
    patience = time.monotonic() + timeout / 2
    while True:
        with transaction(db):
            now = time.time()
            allowance = _allowance(db, cap, least, most, now, time.monotonic() < patience) if cap else 0.0
            if allowance is not None:
                row = db.execute(
                    "INSERT INTO model_calls (executor, at, due_at, paid, cost) VALUES (?, ?, ?, ?, ?)",
                    (name, now, now + timeout, cap is not None, allowance),
                )
                return Booking(row.lastrowid or 0, allowance)
        time.sleep(0.2)  # they may be in another process


def settle(
    db: Database, call: int, cost: float, tokens: int, seconds: float, ok: bool | None, error: str | None
) -> None:
    """`ok` is None for a call that we broke off, which says nothing about the executor."""
    db.execute(
        "UPDATE model_calls SET cost = ?, tokens = ?, seconds = ?, ok = ?, error = ?, due_at = NULL WHERE id = ?",
        (cost, tokens, seconds, ok, error, call),
    )


def spent_today(db: Database, now: float) -> dict[str, Spent]:
    """By executor, since midnight UTC."""
    rows = db.execute(
        "SELECT executor, total(cost * paid), sum(paid), count(*), sum(tokens) FROM model_calls"
        " WHERE at >= ? GROUP BY executor",
        (now - now % DAY,),
    )
    return {name: Spent(*sums) for name, *sums in rows}


def in_all(spent: dict[str, Spent]) -> Spent:
    return Spent(*map(sum, zip(*spent.values(), strict=True)))


def account(spent: Spent, cap: Spending) -> str:
    dollars = f"${spent.cost:.2f} of ${cap.daily_dollars:.2f}"
    return f"Today (UTC): {dollars}, and {spent.paid_calls} of {cap.daily_calls} paid calls."


def health(db: Database, now: float | None = None) -> dict[str, float]:
    """From 0 to 1, the share of each executor's recent calls that gave a usable reply. Without calls, it is absent.

    Later calls weigh more, and all fade with time, so that an executor that was shunned after an outage comes back.
    """
    now = time.time() if now is None else now
    failed: dict[str, float] = defaultdict(float)
    made: dict[str, float] = defaultdict(float)
    for name, at, ok in db.execute(
        "SELECT executor, at, ok FROM model_calls WHERE at BETWEEN ? AND ? AND ok IS NOT NULL ORDER BY at, id",
        (now - WINDOW, now),
    ):
        weight = 0.5 ** ((now - at) / HALF_LIFE)
        failed[name] = failed[name] * FADING + weight * (not ok)
        made[name] = made[name] * FADING + weight
    return {name: 1 - failed[name] / (made[name] + 0.5) for name in made}  # half a success is taken on trust


def _allowance(db: Database, cap: Spending, least: float, most: float, now: float, patient: bool) -> float | None:
    """What may be set aside now, or None to wait."""
    spent = in_all(spent_today(db, now))
    mend = "Wait until midnight UTC, or raise it: zouroboros config set spending"
    if spent.paid_calls >= cap.daily_calls:
        raise OverBudget(f"Today's cap of {cap.daily_calls} paid calls is reached. {mend}.daily_calls N")
    left = cap.daily_dollars - spent.cost
    (held,) = db.execute(
        "SELECT total(cost) FROM model_calls WHERE at >= ? AND due_at > ?", (now - now % DAY, now)
    ).fetchone()
    needed = max(least - CRUMB, CRUMB)
    if patient and held and left < max(most - CRUMB, CRUMB) and left + held >= needed:
        return None
    if left < needed:
        raise OverBudget(
            f"${spent.cost:.2f} of today's ${cap.daily_dollars:.2f} is spent, which leaves too little for this call."
            f" {mend}.daily_dollars N"
        )
    return min(most, left)
