"""Finds the facts that may answer a query, and orders them by a weighted sum of signals."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import mul
from typing import NamedTuple

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory.database import Database
from zouroboros.memory.search import pool, signals
from zouroboros.memory.search.matches import Matches
from zouroboros.memory.search.query import parse
from zouroboros.memory.search.scope import Scope, View

__all__ = ["Candidate", "Hit", "Scope", "candidates", "rank", "search"]


class Candidate(NamedTuple):
    id: str
    signals: tuple[float, ...]  # in the order of DEFAULT_WEIGHTS


class Hit(NamedTuple):
    id: str
    text: str
    score: float
    entity: str | None
    key: str | None
    source: str | None
    project: str | None
    created_at: float
    shares: dict[str, float]  # each signal's part of the score


def candidates(
    db: Database, query: str, scope: Scope, limit: int = 10, similar: Mapping[int, float] | None = None
) -> list[Candidate]:
    """The pool from which to take `limit` results. It does not depend on the weights.

    `similar` maps the `seq` of the facts nearest in meaning to their cosines. They join the pool if they are in scope.
    """
    parsed, similar = parse(query, scope.as_of), similar or {}
    with _snapshot(db):
        matches = Matches(db, parsed)
        found = pool.gather(db, View(db, scope), parsed, matches, limit, similar)
        if not found.rows:
            return []
        columns = signals.measure(parsed, matches, found, scope, similar)
    absent = [0.0] * len(found.rows)
    table = zip(*[columns.get(name, absent) for name in DEFAULT_WEIGHTS], strict=True)
    return list(map(Candidate, [row.id for row in found.rows.values()], table))


def rank(candidates: Iterable[Candidate], weights: Mapping[str, float]) -> list[Candidate]:
    """Best first. Ties keep the order of the pool."""
    vector = [weights[name] for name in DEFAULT_WEIGHTS]
    return sorted(candidates, key=lambda candidate: -sum(map(mul, vector, candidate.signals)))


def search(
    db: Database,
    query: str,
    weights: Mapping[str, float],
    scope: Scope,
    limit: int = 10,
    similar: Mapping[int, float] | None = None,
) -> list[Hit]:
    vector = [weights[name] for name in DEFAULT_WEIGHTS]
    hits = []
    with _snapshot(db):
        for id, values in rank(candidates(db, query, scope, limit, similar), weights)[: max(limit, 0)]:
            shares = dict(zip(DEFAULT_WEIGHTS, map(mul, vector, values), strict=True))
            text, entity, key, source, project, created_at = db.execute(
                "SELECT text, entity, key, source, project, created_at FROM facts WHERE id = ?", (id,)
            ).fetchone()
            hits.append(Hit(id, text, sum(shares.values()), entity, key, source, project, created_at, shares))
    return hits


@contextmanager
def _snapshot(db: Database) -> Iterator[None]:
    """One state of the memory for all of a search's reads, whatever other processes write meanwhile."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN")
    try:
        yield
    finally:
        db.rollback()
