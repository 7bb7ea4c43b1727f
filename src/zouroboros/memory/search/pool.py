"""Chooses the facts that are worth scoring, and gathers the evidence about them. All of it is within scope."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from zouroboros.memory.database import Database
from zouroboros.memory.search.english import ROLES
from zouroboros.memory.search.matches import Matches
from zouroboros.memory.search.periods import LAG, Period
from zouroboros.memory.search.places import PASSAGE_BITS, SIZE_BITS
from zouroboros.memory.search.query import Query
from zouroboros.memory.search.scope import Row, View

ANSWERS, ANCHORS, AROUND = 50, 15, (-2, -1, 1, 2, 3)
"""For a pointed query: the best matches, and the facts around the first of them."""
MENTIONS, PASSAGES, PASSAGE_SCAN = 15, 30, 400
"""For a broad one: the best matches, and then the best of each further passage, as far as the scan goes."""
SUBJECTS = 15
"""The best matches whose entity or key the query names."""
DATED, DATED_SCAN = 60, 5_000
"""The best of the newest facts from the period that the query names."""
LINKERS, LINKS = 5, 5
"""The best matches whose links are followed, and the links of each."""


class Pool(NamedTuple):
    pointed: bool  # the query asks a question or names an entity, so it wants an answer
    broad: bool  # it names no entity, so it wants the sources that treat its topic
    rows: dict[int, Row]  # by place, like `masks` and `links`
    masks: dict[int, int]  # the terms of every match in the passages of `rows`
    links: dict[int, list[int]]  # the best matches that a fact is linked with
    passage_lengths: dict[int, int]


def gather(db: Database, view: View, query: Query, matches: Matches, limit: int, similar: Collection[int]) -> Pool:
    ranked = matches.best_first()
    walk = _visible(view, ranked)
    best = list(islice(walk, max(limit, MENTIONS)))
    rows = view.rows(best)
    named = any(query.naming(entity) == 1 for entity in {row.entity for row in rows.values()} - ROLES)
    pointed = named or query.question
    chosen = []
    if pointed:
        best += islice(walk, max(0, ANSWERS - len(best)))
        chosen += [place + step for place in best[:ANCHORS] for step in AROUND]
    if not named:
        chosen += _from_other_passages(walk, best)
    if len(ranked) > len(best) and (about := matches.about()):
        chosen += islice(_visible(view, list(filter(about.__contains__, ranked))), SUBJECTS)
    if query.period:
        matching, others = _dated(view, query.period, ranked)
        about_the_time = query.question or query.period.words.issuperset(query.words)
        chosen += (matching + others if about_the_time else matching)[: max(limit, DATED)]
    if similar:
        chosen += view.places_of(similar)
    links: dict[int, list[int]] = {}
    for place, other in view.links(best[:LINKERS], LINKS):
        links.setdefault(other, []).append(place)
    rows |= view.rows([place for place in dict.fromkeys([*best, *chosen, *links]) if place not in rows])
    passages = list({place >> PASSAGE_BITS for place in rows})
    lengths = db.execute(
        "SELECT passage, length FROM json_each(?) CROSS JOIN passages ON passage = value", (json.dumps(passages),)
    )
    masks = matches.within(passages)
    unchecked = masks.keys() - rows.keys()
    for hidden in unchecked.difference(view.visible(unchecked)):
        del masks[hidden]
    return Pool(pointed, not named, rows, masks, links, dict(lengths))


def _visible(view: View, rowids: Sequence[int]) -> Iterator[int]:
    """The places of those in scope, read only as far as they are needed."""
    start, size = 0, ANSWERS
    while start < len(rowids):
        yield from view.visible([rowid >> SIZE_BITS for rowid in rowids[start : start + size]])
        start, size = start + size, size * 2


def _from_other_passages(walk: Iterator[int], best: Sequence[int]) -> Iterator[int]:
    seen = {place >> PASSAGE_BITS for place in best}
    for place in islice(walk, PASSAGE_SCAN):
        if len(seen) >= PASSAGES:
            return
        if place >> PASSAGE_BITS not in seen:
            seen.add(place >> PASSAGE_BITS)
            yield place


def _dated(view: View, period: Period, ranked: Sequence[int]) -> tuple[list[int], list[int]]:
    """The places from a period and just after it: those that match, best first, and the others, earliest first."""
    dated: list[int] = []
    for start, end in period.spans:
        dated += view.created_between(start, end, DATED_SCAN - len(dated))[::-1]
    for _, end in period.spans:
        dated += view.created_between(end, end + LAG, DATED_SCAN - len(dated))[::-1]
    others = dict.fromkeys(dated)
    matching = [rowid >> SIZE_BITS for rowid in ranked if rowid >> SIZE_BITS in others]
    for place in matching:
        del others[place]
    return matching, list(others)
