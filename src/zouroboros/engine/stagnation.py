"""Whether a trace of actions and results is stuck at its end, in linear time."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from zouroboros.core.work import Step as Step

Pattern = Literal["spinning", "oscillation", "no_drift", "diminishing_returns"]

FAILURES, REPEATS, FAILED_WAITS, WAITS = 3, 4, 6, 10
"""Identical steps in a row that are a stall: when they fail and when they do not; then the same if they wait."""
SAME_FAILURES, FLAT_SCORES, AIMLESS_SCORES = 4, 5, 8
LONGEST_GAP, LONGEST_TAIL = 15, 4
"""Steps between two failures of one streak, and edits or reads after its last."""
WANDERING_STEPS, WANDERING_KINDS = 30, 5

_PLACES = r"""(?:/private)?(?:/var/folders|(?:/var)?/tmp|/dev/shm|\\temp)[/\\][^\s:'",)]*+"""
_NOISE = re.compile(
    rf"""(?P<keep>\b(?:latency|p\d\d|median|mean)\b[\ :=a-z]{{0,12}}[\d.]++)
    | \x1b\[[\d;?]*+[a-z] | {_PLACES} | \btmp[._-]?[a-z\d_]{{6,}}+ | \b0x[\da-f]{{6,}}+
    | \b[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}\b | \b1[5-9]\d{{8}}(?:\d{{3}})?(?:\.\d++)?\b
    | \b\d{{4}}[-/]\d\d[-/]\d\dt? | (?<![\d:])\d\d?:\d\d:\d\d(?:[.,]\d++)?(?:z|[+-]\d\d:?\d\d)?
    | \b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\ {{1,2}}\d\d?\b
    | (?<=[\[<])\d\d:\d\d | (?<![\w.])(?:\d++(?:\.\d++)?\ ?(?:[nµum]?s|m|h|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|hours?)
        (?![a-z])\ ?)++
    | \b(?:p?pid|process|thread|goroutine|worker|seed|attempt|retry|try|poll|duration(?:_ms)?|elapsed(?:_ms)?|time
        |timestamp|took)["\ :=\#(]{{1,4}}\d[\w.:]*+
    | \b(?:request|req|trace|correlation|chunk)[-_\ ]?id["\ :=]{{1,4}}[\w-]++ | (?<=\(node:)\d++ | (?<===)\d++(?===)
    | (?<=[a-z]\[)\d{{3,}}+(?=\]:) | (?:\b\d{{1,3}}(?:\.\d{{1,3}}){{3}}|localhost|\[::1\]):[3-6]\d{{4}}\b""",
    re.VERBOSE,
)
_TEMPORARY = re.compile(_PLACES)
_MADE_UP = re.compile(r"(?<=[/\\])(?:tmp[^/\\]++|[^/\\\d]*+\d[^/\\]*+)")
_SLEEP = re.compile(r"\b(?:sleep|wait)[ (]\d[\d.]*+ ?[a-z]*+\)?[ ;&]*+")
_LINE_NUMBER = re.compile(r"(?<=[a-z]):\d++(?::\d++)?(?=[:)\s]|$)|(?<=, line )\d++")
_TEST_FAILURE = re.compile(r"assert|fail|traceback|panic")
_NO_FAULT = re.compile(r"\b(?:0|no|zero|without) (?:tests? )?(?:fail|error|problem)\w*|(?:fail|error)\w{0,4}\W{1,3}0\b")
_FAULT = re.compile(
    r"(?:error|exception)s?\b|\b(?:fail(?:s|ed|ing|ures?)?|fatal|panic|traceback|denied|refused|forbidden|unauthori.ed"
    r"|not found|no such|cannot|can't|could not|unable to|timed out|timeout|invalid|undefined|missing|conflict|rejected"
    r"|crash\w*|segmentation|killed|mismatch|wrong|broken|not ok|err!|e[a-z]*(?:noent|acces|refused|resolve|inuse)"
    r"|unavailable|bad gateway|too many requests|no (?:effect|improvement)|still red|incorrect|exceeded|aborted"
    r"|does not|expected|(?:exit(?:ed)?(?: with)?(?: code| status)?) [1-9]\d*|(?:http\S{0,6}|status:?) [45]\d\d)(?!\w)"
)
_PASS = re.compile(r"\b(?:pass(?:ed|ing|es)?|succeeded|green|fixed|resolved)\b")
_WAITING = re.compile(
    r"\b(?:pending|queued|running|in.progress|waiting|not (?:yet|ready)|starting|building|deploying|processing"
    r"|provisioning|creating|initiali.ing|try again|retry.after|rate.limit\w*)\b|containercreating"
)
_POLLING = re.compile(r"(?:poll|wait|watch|bashoutput|taskoutput|write_stdin)|.{0,200}\b(?:health|ready)z?\b")
_LOOKS = re.compile(r"(?:read|view|open|cat|head|tail|ls|grep|rg|glob|find|search|sed -n|git (?:diff|log|status))\b")
_EDITS = re.compile(r"(?:(?:multi)?edit|write|patch|apply|str_replace|update|change|modify|todowrite)")


class Stall(NamedTuple):
    pattern: Pattern
    reason: str  # quotes nothing from the trace
    persona: str
    at: int = -1  # the index of the step that shows it best


class _Seen(NamedTuple):
    """A step without its noise."""

    action: str
    result: str
    score: float | None
    failed: bool
    waits: bool


def detect(steps: Iterable[Step]) -> Stall | None:
    read, seen, places, slept = cache(_read), list[_Seen](), list[int](), False
    for place, step in enumerate(steps):
        one = read(step, slept)
        slept = one.waits and not one.action
        if not slept:
            seen.append(one)
            places.append(place)
    if not seen:
        return None
    scored = [n for n, step in enumerate(seen) if step.score is not None]
    is_current = bool(scored) and len(seen) - scored[-1] <= LONGEST_TAIL
    scores = [step.score for step in seen if step.score is not None] if is_current else []
    is_waiting = seen[-1].waits and not (len(scores) >= WAITS and len(set(scores[-WAITS:])) == 1)
    stall = _repetition(seen) or (None if is_waiting else _plateau(scores))
    stall = stall or (None if _is_moving(scores) else _same_failure(seen))
    return stall and stall._replace(at=places[stall.at])


def without_noise(text: str) -> str:
    """Lower-case text without what differs between two runs that went the same way."""
    text = _NOISE.sub(lambda match: match["keep"] or "~", text.lower())
    if _TEST_FAILURE.search(text):  # every edit shifts the lines at which a test fails
        text = _LINE_NUMBER.sub("~", text)
    return " ".join(text.split())


def _read(step: Step, slept: bool) -> _Seen:
    action, sleeps = _SLEEP.subn("", " ".join(step.action.lower().split()))
    action = _TEMPORARY.sub(lambda path: _MADE_UP.sub("~", path[0]), action)
    result, failed = without_noise(step.result), step.failed
    if failed is None:
        failed = bool(_FAULT.search(_NO_FAULT.sub("", result[:80] if _LOOKS.match(action) else result)))
    is_pending = _WAITING.search(result[:400]) and not (failed and _TEST_FAILURE.search(_NO_FAULT.sub("", result)))
    score = step.score if step.score is not None and math.isfinite(step.score) else None
    return _Seen(action, result, score, failed, bool(slept or sleeps or is_pending or _POLLING.match(action)))


def _overlaps(items: Sequence[Hashable]) -> list[int]:
    """For each period, how many of the last items equal the one that far before them (the Z-algorithm)."""
    codes: dict[Hashable, int] = {}
    back = [codes.setdefault(item, len(codes)) for item in reversed(items)]
    overlaps, left, right = [0] * (len(back) + 1), 0, 0
    for period in range(1, len(back)):
        length = min(right - period, overlaps[period - left]) if period < right else 0
        while period + length < len(back) and back[length] == back[period + length]:
            length += 1
        overlaps[period] = length
        if period + length > right:
            left, right = period, period + length
    return overlaps


def _repetition(seen: list[_Seen]) -> Stall | None:
    keys = [step[:3] for step in seen]
    overlaps, failure, waits, all_fail = _overlaps(keys), 0, False, True
    for period in range(1, len(seen) // 2 + 1):
        failure = failure or (-period if seen[-period].failed else 0)
        waits, all_fail = waits or seen[-period].waits, all_fail and seen[-period].failed
        rounds = 1 + overlaps[period] // period
        patience = FAILED_WAITS if failure else WAITS
        if period == 1 and rounds >= (patience if waits else FAILURES if failure else REPEATS):
            return Stall("spinning", f"The same action gave the same result {rounds:,} times in a row.", "hacker")
        enough = patience if waits and period < 4 else 2 if all_fail or (failure and period >= 4) else 3
        if period > max(1, overlaps[1]) and rounds >= enough:
            reason = f"The same {period:,} steps went round {rounds:,} times, with the same results."
            return Stall("oscillation", reason, "architect", failure or -1)
    tail = keys[-WANDERING_STEPS:]
    kinds = set(tail[: WANDERING_STEPS // 2])
    if len(tail) == WANDERING_STEPS and len(kinds) <= WANDERING_KINDS and kinds == set(tail[WANDERING_STEPS // 2 :]):
        reason = f"The last {WANDERING_STEPS} steps only moved among the same {len(kinds)} actions and results."
        return Stall("oscillation", reason, "architect")
    return None


def _same_failure(seen: list[_Seen]) -> Stall | None:
    """One failure that keeps coming back, or a few that take turns, whatever is done in between."""
    last = next((n for n in reversed(range(len(seen))) if seen[n].failed), -1)
    if last < 0 or len(seen) - last - 1 > LONGEST_TAIL or not all(_prepares(s, seen[last]) for s in seen[last + 1 :]):
        return None
    for alike in (True, False):  # the runs of this one check, then failures of any action
        streak = _streak(seen, last, alike)
        overlaps = _overlaps([seen[n].result for n in streak])
        count = 1 + overlaps[1]
        between = seen[streak[-count] : last + 1]
        if count >= (FAILED_WAITS if seen[last].waits else SAME_FAILURES):
            if all(step.action == seen[last].action or _LOOKS.match(step.action) for step in between):
                return Stall(
                    "spinning", f"The same failure came {count:,} times, with nothing changed.", "hacker", last
                )
            return Stall("no_drift", f"{count:,} different attempts ended in the same failure.", "researcher", last)
        for period in range(max(2, count), 0 if seen[last].waits else len(streak)):
            if overlaps[period] >= max(period, 3) and period > overlaps[1]:
                reason = f"The same {period:,} failures keep taking turns: mending one brings back another."
                return Stall("oscillation", reason, "architect", last)
    return None


def _prepares(step: _Seen, failure: _Seen) -> bool:
    """Whether a step after a failure is only work toward the next try, and no sign of recovery."""
    if step.action.partition(" ")[0] == failure.action.partition(" ")[0]:
        return False
    return bool(_LOOKS.match(step.action) or (_EDITS.match(step.action) and not _PASS.search(step.result)))


def _streak(seen: list[_Seen], last: int, alike: bool) -> list[int]:
    """The places of the failures that lead up to `last`, since the check last passed."""
    streak, action = [last], seen[last].action
    for n in reversed(range(last)):
        step = seen[n]
        has_passed = not step.failed and (step.action == action or (not alike and _PASS.search(step.result[-200:])))
        if has_passed or streak[-1] - n > (LONGEST_GAP if alike else LONGEST_TAIL):
            break
        if step.failed and (step.action == action or not alike):
            streak.append(n)
    return streak[::-1]


def _is_moving(scores: list[float]) -> bool:
    return len(set(scores[-SAME_FAILURES:])) > 1


def _plateau(scores: list[float]) -> Stall | None:
    """Judged by the size of moves alone, so it does not matter whether the score is meant to rise or to fall."""
    if len(scores) < FLAT_SCORES:
        return None
    moves = [after - before for before, after in pairwise(scores)]
    tail, level = scores[-FLAT_SCORES:], abs(scores[-1])
    flat = Stall("no_drift", f"The score has stayed at about {scores[-1]:g} for {FLAT_SCORES} attempts.", "contrarian")
    if math.isclose(min(tail), max(tail)):
        return flat
    recent = [abs(move) for move in moves[-4:]]
    best = max(abs(scores[n] - scores[max(n - 3, 0)]) for n in range(1, len(scores)))
    is_steady = min(moves[-4:]) >= 0 or max(moves[-4:]) <= 0
    shrinks = is_steady and all(before > after for before, after in pairwise(recent))
    fades = shrinks and recent[-1] <= min(0.05 * best, 0.02 * level)
    crawls = 0 < sum(recent[1:]) <= 0.1 * best and max(recent[1:]) <= 0.01 * level
    is_aimless = abs(tail[-1] - tail[0]) <= 0.45 * sum(recent)
    if not is_steady and max(tail) - min(tail) <= (0.01 if is_aimless else 0.001) * level:
        return flat
    if sum(recent) <= 0.001 * level and any(score % 1 for score in tail) and not (fades or crawls):
        return Stall("diminishing_returns", "Four attempts moved the score by under 0.1%.", "simplifier")
    if fades or crawls:
        reason = (
            f"The score once moved by {best:.3g} in three attempts, and by {sum(recent[1:]):.3g} in the last three."
        )
        return Stall("diminishing_returns", reason, "simplifier")
    turns = [before * after < 0 for before, after in pairwise(moves[-5:])]
    if (
        len(turns) == 4
        and all(turns)
        and abs(scores[-1] - scores[-5]) + abs(scores[-2] - scores[-6]) <= min(recent) / 2
    ):
        return Stall("oscillation", "The score swings up and down, and gets nowhere.", "architect")
    if (
        len(scores) > AIMLESS_SCORES
        and not is_steady
        and not _escapes(scores[-2 * AIMLESS_SCORES :], AIMLESS_SCORES - 2)
    ):
        return Stall("no_drift", "The score only moves within a range that it has already covered.", "contrarian")
    return None


def _escapes(scores: list[float], count: int) -> bool:
    """Whether one of the last `count` scores lies clearly outside the range of those before."""
    low, high = min(scores[:-count]), max(scores[:-count])
    margin = 0.02 * (high - low)
    return not all(low - margin <= score <= high + margin for score in scores[-count:])
