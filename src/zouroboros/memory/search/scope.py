"""Which facts a search may see. Every read of a fact on the way to a result goes through `View`."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from zouroboros.memory.database import LIVE, Database


class Scope(NamedTuple):
    as_of: float
    project: str | None = None  # this project's facts and global ones; None is everything
    excluded: Collection[str] = ()  # fact ids
    feedback: bool = True  # False turns off the `use` signal, so that a case cannot score on its own feedback


class Row(NamedTuple):
    place: int
    seq: int
    id: str
    entity: str | None
    created_at: float
    length: int
    traits: int
    use: float  # from -1, always wrong, to 1, always used


class View:
    """The facts within a scope, by place."""

    def __init__(self, db: Database, scope: Scope) -> None:
        self._db = db
        self._values = {"as_of": scope.as_of, "project": scope.project, "excluded": json.dumps(list(scope.excluded))}
        self._within = LIVE
        if scope.project is not None:
            self._within += " AND (project IS NULL OR project = :project)"
        if scope.excluded:
            self._within += " AND facts.id NOT IN (SELECT value FROM json_each(:excluded))"

    def visible(self, places: Collection[int]) -> list[int]:
        """Those of `places` that hold a fact in scope, in the same order."""
        found = self._select("json_group_array(place)", "place = value", places)
        return list(json.loads(found[0][0])) if found else []

    def rows(self, places: Collection[int]) -> dict[int, Row]:
        use = "coalesce((SELECT (used - wrong) / (used + wrong + 1.0) FROM fact_uses u WHERE u.fact = seq), 0.0)"
        found = self._select(
            f"place, seq, facts.id, entity, created_at, length, traits, {use}", "place = value", places
        )
        return {row[0]: Row._make(row) for row in found}

    def places_of(self, seqs: Collection[int]) -> list[int]:
        return [place for (place,) in self._select("place", "fact = value", seqs)]

    def links(self, places: Collection[int], most: int) -> Iterator[tuple[int, int]]:
        """Pairs of a place and one that it is linked with, in either direction: the newest `most` for each."""
        linked = self._db.execute(
            "SELECT place, fact FROM json_each(?) CROSS JOIN fact_places ON place = value"
            " WHERE EXISTS (SELECT 1 FROM links WHERE source = fact)"
            " OR EXISTS (SELECT 1 FROM links WHERE target = fact)",
            (json.dumps(list(places)),),
        )
        for place, seq in linked.fetchall():
            others = self._db.execute(
                "SELECT place FROM facts CROSS JOIN fact_places ON fact = seq WHERE seq != :seq AND seq IN"
                " (SELECT target FROM links WHERE source = :seq UNION ALL SELECT source FROM links WHERE target = :seq)"
                f" AND {self._within} ORDER BY seq DESC LIMIT :most",
                {**self._values, "seq": seq, "most": most},
            )
            yield from ((place, other) for (other,) in others)

    def created_between(self, start: float, end: float, most: int) -> list[int]:
        """The places of the newest facts of a span of time."""
        found = self._db.execute(
            "SELECT place FROM facts CROSS JOIN fact_places ON fact = seq"
            f" WHERE created_at >= :start AND created_at < :end AND {self._within}"
            " ORDER BY created_at DESC LIMIT :most",
            {**self._values, "start": start, "end": end, "most": most},
        )
        return [place for (place,) in found]

    def _select(self, columns: str, on: str, keys: Collection[int]) -> list[Any]:
        if not keys:
            return []
        return self._db.execute(
            f"SELECT {columns} FROM json_each(:keys) CROSS JOIN fact_places ON {on} CROSS JOIN facts ON seq = fact"
            f" WHERE {self._within}",
            {**self._values, "keys": json.dumps(list(keys))},
        ).fetchall()
