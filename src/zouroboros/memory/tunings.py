"""Weights that the loop learned. They live in the database, so that a change and its record are one transaction."""

from zouroboros.core.settings import Settings
from zouroboros.memory.database import Database

PREFIX = "recall.weights."


def weights(db: Database, settings: Settings) -> dict[str, float]:
    """The search weights in force. A learned one holds until the user changes the value that it started from."""
    learned = {
        name: value
        for key, value, base in db.execute("SELECT key, value, base FROM tunings")
        if (name := key.removeprefix(PREFIX)) in settings.recall.weights and base == settings.chosen_weights.get(name)
    }
    return settings.recall.weights | learned


def clear(db: Database, key: str) -> None:
    """Drop what was learned at or below a dotted key."""
    db.execute("DELETE FROM tunings WHERE instr(key || '.', ? || '.') = 1", (key,))
