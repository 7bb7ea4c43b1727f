"""Turns any text into what search needs to know about it."""

from functools import lru_cache
from typing import NamedTuple

from zouroboros.memory.search import periods, traits, words
from zouroboros.memory.search.english import QUESTION_OPENERS, REQUEST_OPENERS, STOP_WORDS

LONGEST = 200_000
"""Characters of a query that are read: half from each end of a longer one."""


class Query(NamedTuple):
    words: list[str]  # in order, without stop words unless there is nothing else
    question: bool  # "Can you fix the login?" is none
    wanted: int  # the traits of a likely answer
    period: periods.Period | None

    def naming(self, entity: str | None) -> float:
        """The share of an entity's words that the query has."""
        parts = _entity_words(entity)
        return sum(map(self.words.__contains__, parts)) / len(parts) if parts else 0.0

    def first_named(self, entity: str | None) -> int:
        """Where the query first has a word of an entity that it names."""
        return min(self.words.index(part) for part in _entity_words(entity) if part in self.words)


@lru_cache(maxsize=1024)
def _entity_words(entity: str | None) -> list[str]:
    return _telling(words.sought(entity)) if entity else []


def _telling(every: list[str]) -> list[str]:
    return [word for word in every if word not in STOP_WORDS] or every


def parse(text: str, as_of: float) -> Query:
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"
    every = words.sought(text)
    request = tuple(every[:2]) in REQUEST_OPENERS
    question = (traits.asks(text) and not request) or not QUESTION_OPENERS.isdisjoint(every[:1])
    period = periods.named_in(text, set(every), as_of)
    wanted = traits.wanted_by(every) | traits.TIME * bool(period) if question else 0
    return Query(_telling(every), question, wanted, period)
