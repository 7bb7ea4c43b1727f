"""Times are seconds since the epoch inside, and ISO 8601 in UTC outside."""

from datetime import UTC, datetime

from zouroboros.core.errors import ZouroborosError

DAY = 86_400.0
WINDOW = 14 * DAY
"""How far back a metric looks."""


def parse_time(text: str) -> float:
    """Read an ISO date or time. One without a zone is in UTC."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        raise ZouroborosError(f"{text!r} is not a date. Write it as 2026-02-04 or 2026-02-04T09:30:00Z.") from None


def parse_as_of(text: str) -> float:
    """Like `parse_time`, but a bare date takes in the whole of that day."""
    return parse_time(text) + (DAY - 0.001 if len(text.strip()) <= len("2026-02-04") else 0)


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")


def day(moment: float) -> str:
    return iso(moment)[:10]
