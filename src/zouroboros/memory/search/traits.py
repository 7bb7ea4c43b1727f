"""What kind of statement a fact is, and what kind a question asks for. A fact's traits are stored as bits."""

import re
from collections.abc import Sequence

from zouroboros.memory.search.english import FIRST_PERSON, NUMBER_WORDS, SECOND_PERSON, TIME_WORDS

ASKS, TIME, NAME, NUMBER, ABOUT_SELF, ABOUT_LISTENER = (1 << bit for bit in range(6))

_NAME = re.compile(r'[a-z] [A-Z][a-z]{2}|"[A-Z]')
_DIGITS = re.compile(r"[0-9]+")
_WANTED = {
    TIME: re.compile(r"^when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b"),
    NAME: re.compile(r"\b(?:where|which|who|name)\b"),
    NUMBER: re.compile(r"\bhow (?:many|much|long|old|often)\b"),
}


def of_fact(text: str, words: Sequence[str]) -> int:
    numbers = _DIGITS.findall(text)
    year = any(len(number) == 4 and number.startswith(("19", "20")) for number in numbers)
    stance = sum(map(FIRST_PERSON.__contains__, words)) - sum(map(SECOND_PERSON.__contains__, words))
    return (
        ASKS * asks(text)
        | TIME * (year or not TIME_WORDS.isdisjoint(words))
        | NAME * bool(_NAME.search(text))
        | NUMBER * (bool(numbers) or not NUMBER_WORDS.isdisjoint(words))
        | ABOUT_SELF * (stance > 0)
        | ABOUT_LISTENER * (stance < 0)
    )


def asks(text: str) -> bool:
    return "?" in text or "？" in text


def wanted_by(words: Sequence[str]) -> int:
    """The traits of a likely answer: a time for "when", a name for "where", a number for "how many"."""
    question = " ".join(words)
    return sum(trait for trait, pattern in _WANTED.items() if pattern.search(question))
