"""A slip is one failed call, with the fixes that may explain why it worked afterwards."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from zouroboros.core.redact import MASK
from zouroboros.memory.lessons.shapes import Words

Reach = Literal["project", "tool", "either"]
"""Whom a fix is for. "either" is global once it has worked in two projects."""

LONGEST_CODE = 100


class Fix(NamedTuple):
    wrong: str  # the first half of the lesson. If it ends in "fails", the error may be quoted after it
    right: str  # the second half
    at: float  # when it worked
    topic: str  # slips with the same topic and the same `right` support one lesson
    has: Words  # the marks of a call in the right form (see `uses.marks`)
    lacks: Words = ()
    reach: Reach = "project"
    sure: bool = False  # the error itself bears it out, so that it need not work in a second session
    vague: int = 0  # of two well supported fixes, the less vague is taught


class Slip(NamedTuple):
    group: Words  # only slips of one group are compared
    detail: str  # slips of a group with the same detail are the same mistake, whether or not they were fixed
    fixes: list[Fix]
    quote: str = ""
    gist: str = ""  # the quote without its varying parts


def printable(words: Iterable[str]) -> bool:
    """Whether words are short and plain enough to stand in a lesson."""
    text = " ".join(words)
    return len(text) <= LONGEST_CODE and text.isprintable() and "`" not in text and MASK not in text


def spelled(words: Iterable[str]) -> str:
    return " ".join(word if word and " " not in word else f"'{word}'" for word in words)


def code(words: Iterable[str]) -> str:
    return f"`{spelled(words)}`"
