"""The seven metrics. Each gives a reading from the user's own work, or says what would feed it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from zouroboros.core.clock import WINDOW
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.engine import recall
from zouroboros.engine.subject import Subject
from zouroboros.engine.yardstick import Reading, Unmeasured
from zouroboros.memory import facts, procedures

Readings = dict[str, Reading | Unmeasured]

_WORK = "FROM episodes WHERE origin = 'work' AND at > :since AND at <= :until"
_JUDGED = "outcome IN ('success', 'resolved', 'failure')"
_NO_FACTS = Unmeasured("The memory holds no facts. Run: ingest")


class Metric(NamedTuple):
    name: str
    weight: float
    measure: Callable[[Subject], Reading | Unmeasured]
    rises: bool = True  # whether higher is better

    @property
    def key(self) -> str:
        return _key(self.name)


def _memory_recall(subject: Subject) -> Reading | Unmeasured:
    if not facts.any_live(subject.db, subject.as_of):
        return _NO_FACTS
    reading = recall.reading(subject.pools, subject.weights)
    if isinstance(reading, Reading) and (luck := recall.by_chance(subject.db, subject.questions)) >= 0.1:
        return replace(reading, detail=f"{reading.detail}; facts picked at random would score {luck:.0%}")
    return reading


def _graph_connectivity(subject: Subject) -> Reading | Unmeasured:
    live = facts.count(subject.db, subject.as_of)
    what = "facts have a link with evidence; one that shares no name with another needs a [[wikilink]]"
    return _share(len(subject.linked), live, what) if live else _NO_FACTS


def _routing_accuracy(subject: Subject) -> Reading | Unmeasured:
    right, routed = _tally(subject, f"json_extract(data, '$.first_succeeded') {_WORK} AND kind = 'route'")
    if not routed:
        return Unmeasured("No routed tasks in 14 days. It counts tasks sent to an executor, and none is recorded.")
    return _share(right, routed, "routed tasks were solved by their first executor")


def _eval_calibration(subject: Subject) -> Reading | Unmeasured:
    overturned, reviewed = _tally(subject, f"json_extract(data, '$.overturned') {_WORK} AND kind = 'verdict'")
    if not reviewed:
        return Unmeasured("No reviewed verdicts in 14 days. It counts evaluations that got a second opinion.")
    return _share(overturned, reviewed, "reviewed verdicts were overturned")


def _procedure_freshness(subject: Subject) -> Reading | Unmeasured:
    live = procedures.live(subject.db, subject.as_of)
    if not live:
        return Unmeasured("No procedures. They come from mistakes and routines that recur in ingested sessions.")
    stale = sum(p.confirmed_at is None or p.confirmed_at <= subject.as_of - WINDOW for p in live)
    return _share(stale, len(live), "procedures are stale: no success confirmed them in 14 days")


def _episode_velocity(subject: Subject) -> Reading | Unmeasured:
    query, week = f"outcome != 'failure' {_WORK} AND {_JUDGED} AND kind != 'verdict'", WINDOW / 2
    (won, recent), (had_won, earlier) = _tally(subject, query, week), _tally(subject, query, week, skip=week)
    if not recent or not earlier:
        return Unmeasured("It needs work with a known outcome in each of the last two weeks. Run: ingest")
    detail = f"{won} of {recent} episodes succeeded this week, {had_won} of {earlier} the week before"
    return Reading(won / recent - had_won / earlier, recent + earlier, detail)


def _skill_effectiveness(subject: Subject) -> Reading | Unmeasured:
    won, runs = _tally(subject, "outcome = 'success' FROM skill_executions WHERE at > :since AND at <= :until")
    if not runs:
        return Unmeasured("No skill runs in 14 days. Ingest sessions that use skills, or run: track record")
    return _share(won, runs, "skill runs succeeded")


METRICS = (
    Metric("Memory Recall", 0.22, _memory_recall),
    Metric("Graph Connectivity", 0.14, _graph_connectivity),
    Metric("Routing Accuracy", 0.18, _routing_accuracy),
    Metric("Eval Calibration", 0.14, _eval_calibration, rises=False),
    Metric("Procedure Freshness", 0.14, _procedure_freshness, rises=False),
    Metric("Episode Velocity", 0.08, _episode_velocity),
    Metric("Skill Effectiveness", 0.10, _skill_effectiveness),
)


def measure(subject: Subject) -> Readings:
    return {metric.name: metric.measure(subject) for metric in METRICS}


def named(name: str) -> Metric:
    """The metric called `name`, in any letter case and with any separator."""
    for metric in METRICS:
        if metric.key == _key(name):
            return metric
    raise ZouroborosError(f"There is no metric {name!r}. {suggestion(name.title(), (m.name for m in METRICS))}")


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.strip().lower())


def _tally(subject: Subject, selection: str, span: float = WINDOW, skip: float = 0) -> tuple[int, int]:
    """How many of the selected values are true, and how many are not null, over `span` ending `skip` ago."""
    until = subject.as_of - skip
    hits, total = subject.db.execute(
        f"WITH chosen (hit) AS (SELECT {selection}) SELECT total(hit), count(hit) FROM chosen",
        {"since": until - span, "until": until},
    ).fetchone()
    return int(hits), total


def _share(part: int, whole: int, what: str) -> Reading:
    return Reading(part / whole, whole, f"{part} of {whole} {what}")
