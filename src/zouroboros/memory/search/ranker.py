"""Finds the facts that may answer a query, and orders them by a weighted sum of signals."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from math import log1p
from operator import mul
from typing import NamedTuple

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory.database import Database
from zouroboros.memory.facts import LIVE


class Scope(NamedTuple):
    as_of: float
    project: str | None = None
    excluded: Collection[str] = ()
    feedback: bool = True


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
    shares: dict[str, float]


def candidates(
    db: Database, query: str, scope: Scope, limit: int = 10, similar: Mapping[int, float] | None = None
) -> list[Candidate]:
    """The pool for a query. It does not depend on the weights."""
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", query.lower())))[:64]
    similar = similar or {}
    within = (
        f"{LIVE} AND (:project IS NULL OR project IS NULL OR project = :project)"
        " AND id NOT IN (SELECT value FROM json_each(:excluded))"
    )
    values = {"as_of": scope.as_of, "project": scope.project, "excluded": json.dumps(list(scope.excluded))}
    text = dict(
        db.execute(
            "SELECT seq, -rank FROM facts_fts JOIN facts ON seq = facts_fts.rowid"
            f" WHERE facts_fts MATCH :match AND {within} ORDER BY rank LIMIT :size",
            {**values, "match": " OR ".join(f'"{word}"' for word in words) or '""', "size": max(100, limit)},
        )
    )
    top = max(text.values(), default=1.0)
    rows = db.execute(
        "SELECT seq, id, entity, source, length(text), coalesce(used - wrong, 0),"
        " (SELECT json_group_array(target) FROM links WHERE links.source = seq)"
        " FROM facts LEFT JOIN fact_uses ON fact = seq"
        f" WHERE seq IN (SELECT value FROM json_each(:seqs)) AND {within}",
        {**values, "seqs": json.dumps([*text, *similar])},
    ).fetchall()
    sources = {row[0]: row[3] for row in rows}
    best = {sources[seq]: match for seq, match in reversed(text.items())}
    return [
        Candidate(
            id,
            (
                text.get(seq, 0) / top,
                max(text.get(n, 0) if source and sources.get(n) == source else 0 for n in (seq - 1, seq + 1)) / top,
                (best.get(source, 0) if source else text.get(seq, 0)) / top,
                float((entity or "").lower() in words),
                log1p(min(length, 400)) / log1p(400),
                max((text.get(other, 0) for other in json.loads(linked)), default=0) / top,
                used / (1 + abs(used)) * scope.feedback,
                similar.get(seq, 0.0),
            ),
        )
        for seq, id, entity, source, length, used, linked in rows
    ]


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
    hits = []
    for id, signals in rank(candidates(db, query, scope, limit, similar), weights)[:limit]:
        shares = {name: weights[name] * signal for name, signal in zip(DEFAULT_WEIGHTS, signals, strict=True)}
        text, entity, key, source, project, created_at = db.execute(
            "SELECT text, entity, key, source, project, created_at FROM facts WHERE id = ?", (id,)
        ).fetchone()
        hits.append(Hit(id, text, sum(shares.values()), entity, key, source, project, created_at, shares))
    return hits
