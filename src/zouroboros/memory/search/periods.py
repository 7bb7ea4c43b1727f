"""Reads the day, month or year that a query names, in UTC."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from math import exp
from typing import NamedTuple

from zouroboros.core.clock import DAY
from zouroboros.memory.search.english import MONTHS, STOP_WORDS
from zouroboros.memory.search.words import sought

LEAD, LAG = 2 * DAY, 7 * DAY
"""How fast a match fades before and after a period. Things are mostly told of after they happen."""
YEARS_BACK = 10
"""A month without a year stands for that month in each of this many years."""

_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(MONTHS, start=1) for length in (3, 4, 9)}
_RECENT = {"today": (0, 1), "yesterday": (1, 1), "this week": (6, 7), "last week": (13, 11), "last month": (60, 50)}
"""Days back to the start, and days long. Weeks and months are wide, as people count them in different ways."""
_MONTH = "|".join(sorted(_MONTH_NUMBERS, key=len, reverse=True))
_DAY = r"(?:[12][0-9]|3[01]|0?[1-9])"
_YEAR = r"(?:19|20)[0-9]{2}"
_ISO = rf"\b(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>{_DAY}))?(?![0-9])"
_SPELLED = (
    rf"\b(?P<cue>(?:in|of|during|early|late|last|mid) )?(?:(?P<day>{_DAY})(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_MONTH})\b\.?(?: (?P<day_after>{_DAY})(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>{_YEAR})\b)?"
)
_BARE_YEAR = rf"\b(?:in|of|during|early|late|mid|spring|summer|autumn|fall|winter) ({_YEAR})\b"


class Period(NamedTuple):
    spans: list[tuple[float, float]]  # newest first
    words: frozenset[str]  # those that name it
    anchor: str | None  # the month's name, or else the year. "Yesterday" has none: in a fact, it meant another day

    def companion(self, word: str) -> str | None:
        """The word that must stand in a fact too, if this one is the number of a day or month."""
        return self.anchor if word in self.words and re.fullmatch("[0-9]{1,2}[a-z]*", word) else None

    def nearness(self, moment: float) -> float:
        """1 within the period, fading to 0 outside it."""
        return exp(max(min(0, (moment - start) / LEAD, (end - moment) / LAG) for start, end in self.spans))


def named_in(query: str, words: Collection[str], as_of: float) -> Period | None:
    """The period in `query`, whose `words` spare most queries the cost of compiling a pattern."""
    text = query.lower()
    has_year = any(len(word) == 4 and word.isdigit() for word in words)
    if has_year and (found := re.search(_ISO, text)):
        return _calendar(found[0], found["year"], [int(found["year"])], int(found["month"]), int(found["day"] or 0))
    if not _MONTH_NUMBERS.keys().isdisjoint(words):
        for found in re.finditer(_SPELLED, text):
            day = int(found["day"] or found["day_after"] or 0)
            if day or found["year"] or found["cue"]:  # alone, "may", "march" and "Jan" are other words
                this_year = 1970 + int(min(max(as_of, 0), 1e10) / (365.2425 * DAY) + 0.01)
                years = [int(found["year"])] if found["year"] else [this_year - back for back in range(YEARS_BACK)]
                written = found[0].removeprefix(found["cue"] or "")
                return _calendar(written, found["month"], years, _MONTH_NUMBERS[found["month"]], day)
    if has_year and (found := re.search(_BARE_YEAR, text)):
        year = int(found[1])
        return Period([(_first_of(year, 1), _first_of(year + 1, 1))], _naming(found[1]), found[1])
    for phrase, (back, days) in _RECENT.items():
        if phrase in text and phrase.split()[-1] in words:
            start = (as_of // DAY - back) * DAY
            return Period([(start, start + days * DAY)], _naming(phrase), None)
    return None


def _calendar(written: str, anchor: str, years: list[int], month: int, day: int) -> Period:
    if day:
        starts = [_first_of(year, month) + (day - 1) * DAY for year in years]
        return Period([(start, start + DAY) for start in starts], _naming(written), anchor)
    return Period([(_first_of(year, month), _first_of(year, month + 1)) for year in years], _naming(written), anchor)


def _naming(written: str) -> frozenset[str]:
    return frozenset(sought(written)) - STOP_WORDS


def _first_of(year: int, month: int) -> float:
    return datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1, tzinfo=UTC).timestamp()
