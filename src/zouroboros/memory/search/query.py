"""Turns any text into what search needs to know about it."""

from typing import NamedTuple

from zouroboros.memory.search import periods, traits, words
from zouroboros.memory.search.english import QUESTION_OPENERS, STOP_WORDS

LONGEST = 200_000
"""Characters of a query that are read: half from each end of a longer one."""


class Query(NamedTuple):
    words: list[str]  # in order, without stop words unless there is nothing else
    question: bool  # a question wants its answer; anything else names a topic, and wants the sources that treat it
    wanted: int  # the traits of a likely answer
    period: periods.Period | None


def parse(text: str, as_of: float) -> Query:
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"
    every = words.sought(text)
    question = traits.asks(text) or not QUESTION_OPENERS.isdisjoint(every[:1])
    period = periods.named_in(text, set(every), as_of)
    wanted = traits.wanted_by(every) | traits.TIME * bool(period) if question else 0
    return Query([word for word in every if word not in STOP_WORDS] or every, question, wanted, period)
