"""Introspect: measure the seven metrics, and say where the most is to be won."""

import msgspec

from zouroboros.core.clock import iso, parse_time
from zouroboros.engine import audit, metrics, playbooks
from zouroboros.engine.metrics import METRICS, Readings
from zouroboros.engine.scorecard import Line, Opportunity, Scorecard, composite, grade, weakest_first
from zouroboros.engine.subject import Subject
from zouroboros.engine.yardstick import Reading, movement
from zouroboros.memory.database import Database

TREND_REACH = 60
"""How many stored scorecards are searched for one that is not later than this one."""


def introspect(subject: Subject, store_in: Database | None = None) -> Scorecard:
    """The scorecard. Stored, it is what the next one's trend is measured from."""
    readings, earlier = metrics.measure(subject), _earlier(subject)
    lines, now, then = [], [], []
    for metric in METRICS:
        levels, reading = subject.settings.metrics[metric.key], readings[metric.name]
        if not isinstance(reading, Reading):
            lines.append(grade(metric, levels, None, detail=reading.reason))
            continue
        line = grade(metric, levels, reading.value, reading.samples, reading.detail)
        moved = movement(earlier[metric.name], reading) if metric.name in earlier else None
        lines.append(msgspec.structs.replace(line, trend=moved))
        if moved is not None:
            now.append(line)
            then.append(grade(metric, levels, reading.value - moved))
    # The trend covers only what both scorecards measured, so a new metric or new cases are no gain.
    new, old = composite(now), composite(then)
    trend = None if new is None or old is None else round(new - old, 1)
    weakest = next((line.name for line in weakest_first(lines)), None)
    card = Scorecard(iso(subject.as_of), composite(lines), trend, weakest, lines, _opportunities(lines))
    if store_in:
        _store(store_in, card, readings)
    return card


def _store(db: Database, card: Scorecard, readings: Readings) -> None:
    measured = {name: reading for name, reading in readings.items() if isinstance(reading, Reading)}
    summary = "Nothing is measured" if card.composite is None else f"Health {card.composite:g} of 100"
    audit.note(db, "scorecard", "reported", summary, {"scorecard": card, "readings": measured})


def _earlier(subject: Subject) -> dict[str, Reading]:
    for entry in audit.entries(subject.db, ("scorecard",), TREND_REACH):
        if parse_time(entry["scorecard"]["as_of"]) <= subject.as_of + 0.001:
            return msgspec.convert(entry["readings"], dict[str, Reading])
    return {}


def _opportunities(lines: list[Line]) -> list[Opportunity]:
    measured = sum(line.weight for line in lines if line.score is not None)
    found = []
    for line in lines:
        if line.score is not None and line.score < 1:
            action = next((p.goal for p in playbooks.for_line(line)), "No playbook covers it.")
            found.append(Opportunity(line.name, round(100 * (1 - line.score) * line.weight / measured, 1), action))
    return sorted(found, key=lambda opportunity: -opportunity.impact)
