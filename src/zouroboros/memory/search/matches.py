"""Looks up a query's words in the index. Nothing here knows the scope: the pool applies that to what it takes."""

import json
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from math import log, sqrt
from typing import NamedTuple

from zouroboros.memory.database import Database
from zouroboros.memory.search import places, words
from zouroboros.memory.search.places import PASSAGE_BITS, SIZE_BITS
from zouroboros.memory.search.query import Query

MOST_WORDS, MOST_TERMS, MOST_PAIRS = 600, 24, 12
"""Of a long query, the distinct words that are counted, the rarest of them that are used, and the pairs."""
COMMON = 1_000
"""A word of a long query is counted no further than this."""
SAMPLE = 128
"""Matches of a word from which to estimate how many passages it is in."""
_TO_PASSAGE = SIZE_BITS + PASSAGE_BITS


class Term(NamedTuple):
    bit: int
    rowids: Sequence[int]  # ascending
    rarity: float  # its inverse document frequency among facts
    topicality: float  # the same among passages, and higher for a word that recurs where it occurs


class Worth(dict[int, float]):
    """The summed rarity of a set of terms, given as a mask of their bits."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = terms

    def __missing__(self, mask: int) -> float:
        self[mask] = worth = sum([term.rarity for term in self._terms if term.bit & mask], 0.0)
        return worth


class Matches:
    def __init__(self, db: Database, query: Query) -> None:
        self._db, self._query = db, query
        facts, passages, length = db.execute("SELECT facts, passages, length FROM search_totals").fetchone()
        self._mean_length: float = length / facts if facts else 1.0
        self.terms: list[Term] = []
        self.term_of: dict[str, Term] = {}
        unknown = 0
        for word in self._rarest(list(dict.fromkeys(query.words))):
            companion = query.period and query.period.companion(word)
            rowids = array("q", self._rowids(f'"{word}" AND "{companion}"' if companion else f'"{word}"'))
            if not rowids:
                unknown += 1
            elif inflection := self._inflection(word, rowids):
                self.term_of[word] = inflection
            else:
                spread = _passages(rowids)
                topicality = _rarity(spread, passages) * sqrt((len(rowids) + 1) / (spread + 1))
                self.term_of[word] = Term(1 << len(self.terms), rowids, _rarity(len(rowids), facts), topicality)
                self.terms.append(self.term_of[word])
        self.worth = Worth(self.terms)
        self.whole = sum(term.rarity for term in self.terms) + unknown * _rarity(1, facts)
        """What a fact would be worth that had every word, even those that no fact has."""
        self._masks: dict[int, int] = {}
        for term in sorted(self.terms, key=lambda term: -len(term.rowids)):
            own = dict.fromkeys(term.rowids, term.bit)
            for rowid in own.keys() & self._masks.keys():
                own[rowid] |= self._masks[rowid]
            if self._masks:
                self._masks.update(own)
            else:
                self._masks = own
        self._ordered = sorted(self._masks)

    def brevity(self, length: float) -> float:
        """BM25's factor for a word that occurs once in a fact of this length."""
        return 1 / (1 + 1.2 * (0.25 + 0.75 * length / self._mean_length))

    def best_first(self) -> list[int]:
        """The rowid of every match, by a rough BM25; of equals, the latest place first."""
        masks, worth, size = self._masks, self.worth, places.SIZE_MASK
        brevity = [self.brevity(length) for length in places.TYPICAL_LENGTHS]
        return sorted(self._ordered, key=lambda rowid: worth[masks[rowid]] * brevity[rowid & size])[::-1]

    def about(self) -> set[int]:
        """The rowids of facts that are about an entity or key with a word of the query in it."""
        return set(self._rowids(" OR ".join(f'"{words.subject(word)}"' for word in self.term_of) or '""'))

    def within(self, passages: Iterable[int]) -> dict[int, int]:
        """By place, the terms of each match in some passages."""
        ordered, masks = self._ordered, self._masks
        return {
            rowid >> SIZE_BITS: masks[rowid]
            for passage in passages
            for rowid in ordered[
                bisect_left(ordered, passage << _TO_PASSAGE) : bisect_left(ordered, (passage + 1) << _TO_PASSAGE)
            ]
        }

    def phrases(self, masks: Collection[int]) -> dict[int, float]:
        """By place, the worth of the pairs of words that stand together both in the query and there.

        A pair is looked up only if one of `masks` has both of its words.
        """
        pairs: dict[int, tuple[float, str]] = {}
        for first, second in pairwise(self._query.words):
            one, other = self.term_of.get(first), self.term_of.get(second)
            if one and other and one is not other:
                pairs[one.bit | other.bit] = min(one.rarity, other.rarity), f'NEAR("{first}" "{second}", 1)'
        likely = [pair for both, pair in pairs.items() if any(mask & both == both for mask in masks)]
        found: dict[int, float] = {}
        for worth, phrase in sorted(likely, reverse=True)[:MOST_PAIRS]:
            for rowid in self._rowids(phrase):
                found[rowid >> SIZE_BITS] = found.get(rowid >> SIZE_BITS, 0.0) + worth
        return found

    def _inflection(self, word: str, rowids: Sequence[int]) -> Term | None:
        """The term of an earlier word with the same stem. Only SQLite knows stems, so it is told by its matches."""
        return next((t for other, t in self.term_of.items() if other[:2] == word[:2] and t.rowids == rowids), None)

    def _rarest(self, distinct: list[str]) -> list[str]:
        if len(distinct) <= MOST_TERMS:
            return distinct
        del distinct[MOST_WORDS // 2 : -MOST_WORDS // 2]
        count = f"SELECT count(*) FROM (SELECT 1 FROM facts_fts WHERE facts_fts MATCH ? LIMIT {COMMON})"
        counts = {word: self._db.execute(count, (f'"{word}"',)).fetchone()[0] for word in distinct}
        return sorted(filter(counts.__getitem__, distinct), key=counts.__getitem__)[:MOST_TERMS]

    def _rowids(self, match: str) -> list[int]:
        # One JSON value crosses into Python several times faster than as many rows.
        sql = "SELECT json_group_array(rowid) FROM facts_fts WHERE facts_fts MATCH ?"
        rowids: list[int] = json.loads(self._db.execute(sql, (match,)).fetchone()[0])
        return rowids


def _rarity(count: float, total: int) -> float:
    return log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))


def _passages(rowids: Sequence[int]) -> float:
    """How many passages some matches are in. Of many, it is estimated from how often one opens a new passage."""
    sample = range(1, len(rowids), len(rowids) // SAMPLE + 1)
    opening = sum([rowids[at] >> _TO_PASSAGE != rowids[at - 1] >> _TO_PASSAGE for at in sample])
    return 1 + opening * (len(rowids) - 1) / (len(sample) or 1)
