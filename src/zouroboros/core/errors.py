"""The one error that reaches a person as a message."""

from collections.abc import Iterable


class ZouroborosError(Exception):
    """A failure that the user can mend. The message names the cause and the mend."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that points from a mistyped name to the right one."""
    from difflib import get_close_matches

    names = sorted(known)
    close = get_close_matches(wrong, names, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(names)}."
