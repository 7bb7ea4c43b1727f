"""Ranks the personas for a description, by the cues that it holds and the examples that it resembles."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from zouroboros.skills.unstuck import examples
from zouroboros.skills.unstuck.cues import CLASSES, CUES
from zouroboros.skills.unstuck.wording import forms, sentences

SITUATIONS = {
    "researcher": "the behaviour is not understood",
    "hacker": "a constraint is in the way",
    "simplifier": "there is too much at once",
    "architect": "things keep breaking",
    "contrarian": "this may be the wrong problem",
}
"""In the order to try them when nothing tells them apart."""
GAP = 6
_WORTH = {1: 0.6, 2: 2.0, 3: 3.5}
_DENIALS = frozenset(("not", "no", "nor"))
_TRYING = frozenset(("after", "did", "used", "applied", "followed", "went", "fail", "NOT"))
_AS_PERSONA = frozenset(("persona", "approach", "method", "mode", "lens", "angle", "hat", "route", "advice", "one"))


class Fit(NamedTuple):
    persona: str
    score: float
    phrases: list[str]  # the description's own words, most telling first


def rank(text: str) -> list[Fit]:
    """Every persona, best first."""
    found: dict[str, dict[str, tuple[float, str]]] = {persona: {} for persona in SITUATIONS}
    for sentence in sentences(text):
        senses = [_senses(word) for word in sentence]
        taken: set[tuple[str, int, int]] = set()
        for persona, weight, cue, start, end in sorted(_matches(senses), key=lambda m: (-m[1], m[3], -m[4])):
            is_denied = end - start < 3 and _is_denied(sentence, start, end)
            if not is_denied and (persona, start, end) not in taken and cue not in found[persona]:
                taken |= {(persona, start, end), (persona, start, start + 1), (persona, end - 1, end)}
                stress = 1.2 if "but" in sentence[:start] else 1.0
                found[persona][cue] = (_WORTH[weight] * stress, " ".join(sentence[start:end]))
    fits, likeness = [], examples.likeness(text)
    for persona, cues in found.items():
        best = sorted(cues.values(), key=lambda cue: -cue[0])
        score = sum(worth * 0.85**place for place, (worth, _) in enumerate(best))
        fits.append(
            Fit(persona, score + likeness[persona], _distinct([phrase for worth, phrase in best if worth >= _WORTH[2]]))
        )
    return sorted(fits, key=lambda fit: -fit.score)


def said_to_be_tried(text: str) -> list[str]:
    """The personas that the text says were tried. "Our architect did not like it" names none."""
    tried: list[str] = []
    for sentence in sentences(text):
        senses = [_senses(word) for word in sentence]
        for n, word in enumerate(sentence):
            if word not in SITUATIONS:
                continue
            before, after = set[str]().union(*senses[max(n - 4, 0) : n]), set[str]().union(*senses[n + 1 : n + 6])
            is_wish = not before.isdisjoint(("should", "want", "please", "let", "could", "NOT"))
            is_person = sentence[n - 1 : n] in (["our"], ["my"], ["their"])
            was_tried = not before.isdisjoint(("tried", "already", "attempted", "exhausted", *tried))
            is_method = not _AS_PERSONA.isdisjoint(sentence[n + 1 : n + 2]) and bool(_TRYING & (before | after))
            was_useless = ("NOT" in after and bool(after & {"help", "work", "luck"})) or "nowhere" in after
            if not is_person and ("luck" in before or (not is_wish and (was_tried or is_method or was_useless))):
                tried.append(word)
    return tried


def _senses(word: str) -> set[str]:
    """All that a cue may call the word."""
    senses = forms(word) | ({"#"} if word.isdecimal() and (len(word) > 1 or word > "5") else set())
    return senses | {name for name, members in _classes().items() if not members.isdisjoint(senses)}


@cache
def _classes() -> dict[str, frozenset[str]]:
    return {name: frozenset(members.split()) for name, members in CLASSES.items()}


@cache
def _index() -> dict[str, list[tuple[str, int, str]]]:
    """The cues under their first words. The rest of a cue is parsed only when that word turns up."""
    index: dict[str, list[tuple[str, int, str]]] = {}
    for persona, groups in CUES.items():
        for weight, group in groups.items():
            for cue in map(str.strip, group.split(",")):
                entry = (persona, weight, cue)
                for first in cue.partition(" ")[0].split("/"):
                    index.setdefault(first, []).append(entry)
    return index


def _matches(senses: list[set[str]]) -> Iterator[tuple[str, int, str, int, int]]:
    index = _index()
    for start, sense in enumerate(senses):
        for persona, weight, cue in sorted({entry for name in sense for entry in index.get(name, ())}):
            if end := _end(cue.split()[1:], senses, start + 1):
                yield persona, weight, cue, start, end


def _end(slots: list[str], senses: list[set[str]], at: int) -> int:
    """Where the rest of a cue ends if it matches from `at`, or else 0."""
    if not slots:
        return at
    skips = slots[0] == ".."
    wanted, rest = slots[skips].split("/"), slots[skips + 1 :]
    for n in range(at, min(at + 1 + GAP * skips, len(senses))):
        if not senses[n].isdisjoint(wanted) and (end := _end(rest, senses, n + 1)):
            return end
    return 0


def _is_denied(sentence: list[str], start: int, end: int) -> bool:
    """As in "it is not a permission problem" or "it is not complex"."""
    before = [word for word in sentence[max(start - 3, 0) : start] if word not in ("a", "an", "that", "about", "very")]
    is_copula = before[-2:-1] in (["is"], ["s"], ["am"], ["m"], ["are"], ["was"], [])
    return bool(before) and before[-1] in _DENIALS and is_copula and sentence[start] not in ("worth", "the", "sure")


def _distinct(phrases: list[str]) -> list[str]:
    kept: list[str] = []
    for phrase in phrases:
        if not any(set(phrase.split()) & set(other.split()) for other in kept):
            kept.append(phrase)
    return kept[:3]
