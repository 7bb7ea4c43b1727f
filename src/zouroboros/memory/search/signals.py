"""The signals: what is known in favour of each fact in a pool. docs/search.md describes them.

Each lies between -1 and 1. Those that come from matching words are scaled so that the best in the pool has 1.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from zouroboros.core.clock import DAY
from zouroboros.memory.search import places, traits
from zouroboros.memory.search.matches import Matches
from zouroboros.memory.search.periods import Period
from zouroboros.memory.search.places import PASSAGE_BITS
from zouroboros.memory.search.pool import Pool
from zouroboros.memory.search.query import Query
from zouroboros.memory.search.scope import Scope

Column = list[float]
"""One signal of every fact in a pool, in the pool's order."""

NEIGHBOURS, CONTEXT = range(-2, 2), range(-4, 5)
USUAL_PASSAGE, SHORT_PASSAGE = 200, 100
"""Lengths in words. They are fixed, so that many lone facts do not make every conversation look long."""
HALF_LIFE = 30 * DAY
OTHER_ENTITY = 0.3
"""What an entity is worth that the query names after another."""
REPEAT = 0.4
"""What a further fact on a topic is worth, beside a better one from the same passage."""
SPREAD_OF_ANSWERS, LINKS_OF_TOPICS = 0.6, 0.25
"""An answer is often beside the best match; and on a topic, a linked fact mostly repeats what is already found."""
SHARP = 4
"""A power that leaves the best match its 1, and little to any but the very next."""
COSINE_RANGE = 0.2
"""The least range of cosines that is stretched over 0 to 1."""


def measure(
    query: Query, matches: Matches, pool: Pool, scope: Scope, similar: Mapping[int, float]
) -> dict[str, Column]:
    """Signals by name. One that is left out is 0 for every fact."""
    rows = pool.rows.values()
    worths = [matches.worth[pool.masks.get(place, 0)] for place in pool.rows]
    text = _scaled([worth * matches.brevity(row.length) for worth, row in zip(worths, rows, strict=True)])
    shares = [worth and worth / matches.whole for worth in worths]
    text_at = dict(zip(pool.rows, text, strict=True))
    source = _source(matches, pool, text_at)
    phrases = _phrases(matches, pool, max(worths))
    columns = {
        "text": text,
        "coverage": [share**2 for share in shares],
        "standout": _standout(shares),
        "entity": _entity(query, pool),
        "recency": [0.5 ** ((scope.as_of - row.created_at) / HALF_LIFE) for row in rows],
    }
    if pool.pointed:
        columns |= _of_an_answer(query, matches, pool, text_at)
        columns |= {"source": source, "phrase": _best_in_passage(pool, phrases)}
    else:
        columns["phrase"] = [phrases.get(place, 0.0) for place in pool.rows]
    if pool.broad:
        columns["spread"] = _spread(text_at, source, SPREAD_OF_ANSWERS if pool.pointed else 1.0)
    if query.period:
        columns["date"] = _date(query.period, matches, pool)
    if pool.links:
        columns["graph"] = _graph(pool, text_at)
    if scope.feedback:
        columns["use"] = [row.use for row in rows]
    if similar:
        columns["meaning"] = _meaning(pool, similar, max(shares))
    return columns


def _of_an_answer(query: Query, matches: Matches, pool: Pool, text_at: Mapping[int, float]) -> dict[str, Column]:
    rows = pool.rows.values()
    asked = {row.place + 1: text_at[row.place] for row in rows if row.traits & traits.ASKS}
    return {
        "neighbours": _window(matches, pool, NEIGHBOURS),
        "context": _window(matches, pool, CONTEXT),
        "reply": [asked.get(place, 0.0) for place in pool.rows],
        "kind": [float(bool(row.traits & query.wanted)) for row in rows],
        "personal": [
            float(bool(row.traits & traits.ABOUT_SELF) - bool(row.traits & traits.ABOUT_LISTENER)) for row in rows
        ],
        "opening": [1 / (1 + places.position(place)) for place in pool.rows],
    }


def _standout(shares: Column) -> Column:
    """How much more of the query one fact covers than any other."""
    second = sorted([0.0, *shares])[-2]
    return [share - second if share > second else 0.0 for share in shares]


def _window(matches: Matches, pool: Pool, steps: Iterable[int]) -> Column:
    """The worth of the words that a fact and those around it have between them."""
    masks = [0] * len(pool.rows)
    for step in steps:
        masks = [mask | pool.masks.get(place + step, 0) for mask, place in zip(masks, pool.rows, strict=True)]
    return _scaled([matches.worth[mask] for mask in masks])


def _source(matches: Matches, pool: Pool, text_at: Mapping[int, float]) -> Column:
    """BM25 of each fact's passage. A fact that is itself the best match needs no support from its passage."""
    scores = dict.fromkeys(pool.passage_lengths, 0.0)
    for term in matches.terms:
        counts = Counter([place >> PASSAGE_BITS for place, mask in pool.masks.items() if mask & term.bit])
        for passage, count in counts.items():
            length = max(SHORT_PASSAGE, pool.passage_lengths[passage]) / USUAL_PASSAGE
            scores[passage] += term.topicality * count / (count + 2.0 * (0.25 + 0.75 * length))
    top = max(scores.values()) or 1.0
    return [max(scores[place >> PASSAGE_BITS] / top, own**SHARP) for place, own in text_at.items()]


def _spread(text_at: Mapping[int, float], source: Column, scale: float) -> Column:
    """A passage's match goes to its best fact, and ever less to the next: no one discussion can fill the results."""
    ahead: dict[int, list[float]] = {}
    parts = {}
    for place in sorted(text_at, key=text_at.__getitem__, reverse=True):
        better = ahead.setdefault(place >> PASSAGE_BITS, [])
        own = text_at[place]
        parts[place] = own and REPEAT ** len(better) * own / (better[0] if better else own)
        better.append(own)
    return [scale * match * parts[place] for place, match in zip(text_at, source, strict=True)]


def _graph(pool: Pool, text_at: Mapping[int, float]) -> Column:
    """How much better than a fact the best fact linked with it matches."""
    lent = {place: max(text_at[other] for other in others) for place, others in pool.links.items()}
    part = LINKS_OF_TOPICS if pool.broad else 1.0
    return [part * max(0.0, lent.get(place, 0.0) - own) for place, own in text_at.items()]


def _phrases(matches: Matches, pool: Pool, top: float) -> dict[int, float]:
    found = matches.phrases(set(pool.masks.values()))
    return {place: min(1.0, found[place] / top) for place in found.keys() & pool.masks.keys()} if top else {}


def _best_in_passage(pool: Pool, values: Mapping[int, float]) -> Column:
    best = {place >> PASSAGE_BITS: values[place] for place in sorted(values, key=values.__getitem__)}
    return [best.get(place >> PASSAGE_BITS, 0.0) for place in pool.rows]


def _entity(query: Query, pool: Pool) -> Column:
    """The share of an entity's words that the query has. The entity that it names first is its subject."""
    entities = {row.entity for row in pool.rows.values()}
    named = {entity: share for entity in entities if (share := query.naming(entity))}
    first = min(map(query.first_named, named), default=0)
    shares = {e: share if query.first_named(e) == first else share * OTHER_ENTITY for e, share in named.items()}
    return [shares.get(row.entity, 0.0) for row in pool.rows.values()]


def _date(period: Period, matches: Matches, pool: Pool) -> Column:
    """How near a fact is to the period. One that spells out the date is as good as one from that time."""
    nearness = [period.nearness(row.created_at) for row in pool.rows.values()]
    if not period.anchor or not period.words <= matches.term_of.keys():
        return nearness
    date = sum({matches.term_of[word].bit for word in period.words})
    return [1.0 if pool.masks.get(p, 0) & date == date else near for p, near in zip(pool.rows, nearness, strict=True)]


def _meaning(pool: Pool, similar: Mapping[int, float], covered: float) -> Column:
    """The very nearest facts, counting for more the less of the query any fact's words cover.

    Models differ in the cosine that they give unrelated texts, so it is measured from the farthest of the nearest.
    """
    cosines = {place: similar[row.seq] for place, row in pool.rows.items() if row.seq in similar}
    top = max(cosines.values(), default=0.0)
    floor = min([top - COSINE_RANGE, *cosines.values()])
    need = 1 - 0.9 * covered
    return [need * ((cosines.get(place, floor) - floor) / (top - floor)) ** SHARP for place in pool.rows]


def _scaled(values: Sequence[float]) -> Column:
    top = max(values) or 1.0
    return [value / top for value in values]
