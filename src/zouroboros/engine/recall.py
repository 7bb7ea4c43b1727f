"""Replays recall cases against the memory."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from zouroboros.core.digest import digest
from zouroboros.engine.yardstick import Reading, Unmeasured
from zouroboros.memory import meaning
from zouroboros.memory.cases import Case
from zouroboros.memory.database import IN_PROJECT, LIVE, Database
from zouroboros.memory.search import ranker

DEPTH = 10
CHANCE_SAMPLE = 40


class Question(NamedTuple):
    case: Case
    scope: ranker.Scope
    similar: dict[int, float] | None = None


class Pool(NamedTuple):
    """A case with every candidate that search finds for it. Weights only reorder a pool, so it is built once."""

    case: Case
    candidates: Sequence[ranker.Candidate]

    def ranks(self, weights: Mapping[str, float]) -> list[int]:
        """The places, from 1, of the best `need` expected facts."""
        expected = set(self.case.expected)
        order = ranker.rank(list(self.candidates), weights)
        return [place for place, found in enumerate(order, start=1) if found.id in expected][: self.case.need]

    def recall(self, weights: Mapping[str, float]) -> float:
        return sum(place <= DEPTH for place in self.ranks(weights)) / self.case.need

    def standing(self, weights: Mapping[str, float]) -> float:
        """Recall that fades with depth instead of stopping at 10, so that a move from 30th to 11th is evidence too."""
        return sum(1 / math.log2(2 + max(0, place - n - 1)) for n, place in enumerate(self.ranks(weights))) / (
            self.case.need
        )


def questions(db: Database, cases: Iterable[Case], as_of: float) -> list[Question]:
    """The cases that could be answered at `as_of`. Facts that were not in force then are not expected."""
    built = []
    for case in cases:
        moment = as_of if case.before is None else case.before
        hidden = db.execute(
            f"SELECT id FROM facts WHERE id IN (SELECT value FROM json_each(:ids)) AND NOT ({LIVE})",
            {"ids": json.dumps(case.expected), "as_of": moment},
        )
        expected = set(case.expected) - {id for (id,) in hidden} - set(case.excluded)
        if expected and moment <= as_of:
            asked = case._replace(expected=tuple(sorted(expected)), need=min(case.need, len(expected)))
            built.append(Question(asked, ranker.Scope(moment, case.project, case.excluded, feedback=False)))
    return built


def with_meaning(db: Database, asked: Sequence[Question], model: str | None) -> list[Question]:
    near = meaning.similar(db, model, [(question.case.query, question.scope) for question in asked])
    return [question._replace(similar=similar) for question, similar in zip(asked, near, strict=True)]


def pools(db: Database, asked: Iterable[Question]) -> list[Pool]:
    return [Pool(case, ranker.candidates(db, case.query, scope, similar=similar)) for case, scope, similar in asked]


def by_chance(db: Database, asked: Sequence[Question]) -> float:
    """The recall of a search that ignores the query. It is high in a small memory, where a good score says little."""
    scores = []
    for case, scope, _ in asked[:: -(-len(asked) // CHANCE_SAMPLE)]:
        (facts,) = db.execute(
            f"SELECT count(*) FROM (SELECT 1 FROM facts WHERE {LIVE} AND {IN_PROJECT} LIMIT 5000)",
            {"as_of": scope.as_of, "project": scope.project},
        ).fetchone()
        right = min(len(case.expected), facts)
        drawn = min(DEPTH, facts)
        ways = (math.comb(right, hits) * math.comb(facts - right, drawn - hits) for hits in range(drawn + 1))
        scores.append(
            sum(min(hits, case.need) * count for hits, count in enumerate(ways)) / math.comb(facts, drawn) / case.need
        )
    return fmean(scores)


def reading(replayed: Sequence[Pool], weights: Mapping[str, float]) -> Reading | Unmeasured:
    if not replayed:
        return Unmeasured("No recall cases. Ingest sessions that made commits, or run: memory cases add FILE")
    scores = {pool.case.id: pool.recall(weights) for pool in replayed}
    detail = f"{sum(score == 1 for score in scores.values())} of {len(scores)} cases fully found in the first {DEPTH}"
    return Reading(fmean(scores.values()), len(scores), detail, digest([pool.case for pool in replayed]), scores)
