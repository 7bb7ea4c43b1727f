"""Splits prose into sentences and clauses of tagged words, and drops what is not language.

Beyond the classes in `english`, a word is tagged N (a name in code), Q (quoted), P (proper noun) or w (specific).
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from zouroboros.skills.interview import english

_TOKEN = re.compile(
    r"""`[^`\n]{1,300}`|"[^"\n]{1,200}"|'[^'\n]{1,200}'(?!\w)|\{[^{}\n]{0,200}\}|[-=]>|"""
    r"""[-/.$#@<~]{0,2}\w(?:[\w/%@+=<>*-]|[.:'](?=\w)|,(?=\d{3}))*(?:\([^()\n]{0,80}\))?|[.!?;:,(\n]| - """
)
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "—": ",", "→": "->", "。": ". ", "，": ", ", "；": ";"})
_SHORT = {"can't": "can not", "won't": "will not", "cannot": "can not", "let's": "", "e.g": ",", "i.e": ","}
_SHORT |= {"->": "becomes", "=>": "becomes", "-": ",", "(": ",", ":": ","}
_NEVER_BEFORE = {"m": "mcpj9N.", "p": "mbjcp.", "c": "mcjp.", "d": "dmcpjbr.", "n": "m", "j": "jo.", "o": "j."}
"""For a class of words, those that do not follow it. A full stop is the end of a clause."""
_LONGEST_CLAUSE = 40  # longer ones are cut, which keeps the time linear in the text
_CUES = english.OUTCOMES | english.TESTS | english.LIMITS | {"assert", "ensure", "expect", "validate", "verify"}
_WEAK_CUES = english.VERBS - _CUES
SPECIFIC = "wNQP9"


class Clause(NamedTuple):
    words: list[str]  # in lower case, but for names and quotations
    tags: str  # a letter for each word

    def after(self, position: int, most: int = 99) -> "Clause":
        return Clause(self.words[position + 1 : position + 1 + most], self.tags[position + 1 : position + 1 + most])

    def tagged(self, tags: str = SPECIFIC) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag in tags]

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)


class Sentence(NamedTuple):
    clauses: list[Clause]
    is_question: bool


def read(prose: str) -> Iterator[Sentence]:
    """Each sentence once, however often it is repeated."""
    words: list[str] = []
    tags: list[str] = []
    seen = set()
    for token in [*_TOKEN.findall(prose.translate(_PLAIN).replace("e.g.", ",").replace("all but", "all except")), "\n"]:
        if token in ".!?\n":
            if words and (key := tuple(words)) not in seen and not _is_salad(words, "".join(tags)):
                seen.add(key)
                yield Sentence(list(_clauses(words, tags)), token == "?")
            words, tags = [], []
            continue
        for word in _spelled_out(token.strip()):
            tag = _tag(word, opens=not tags or tags[-1] == ",")
            words.append(word if tag in "NQ" else word.lower())
            tags.append(tag)


def specifics(prose: str, tags: str = SPECIFIC) -> list[str]:
    """The distinct words of `prose` that are about something."""
    found = (word for sentence in read(prose) for clause in sentence.clauses for word in clause.tagged(tags))
    return list(dict.fromkeys(word for word in found if word not in english.WISHES))


def base(word: str) -> str:
    """The verb that `word` is the third person of, or else `word`."""
    if word.endswith("s"):
        for stem in (word[:-1], word[:-2], word[:-3] + "y"):
            if stem in english.VERBS:
                return stem
    return word


def _spelled_out(token: str) -> list[str]:
    lower = token.lower()
    if lower in _SHORT:
        return _SHORT[lower].split()
    if token[0] in "`\"'{":
        return [token]
    if token[0] >= "\u2e80":  # scripts without spaces, where a word is about two signs
        return [token[at : at + 2] for at in range(0, len(token), 2)]
    if lower.endswith("n't"):
        return ["not"] if lower == "don't" else [token[:-3], "not"]
    stem, _, ending = token.partition("'")
    return [stem, "would"] if ending == "d" else [stem, "is"] if ending and stem.lower() in ("it", "i") else [stem]


def _tag(word: str, opens: bool) -> str:
    if word in ",;":
        return ","
    if word[0] in "\"'{":
        return "Q"
    if word in ("None", "null", "NULL", "true", "false", "True", "False", "NaN") and not opens:
        return "Q"
    if word.lstrip("$#<~-v")[:1].isdigit():
        return "9"
    if known := english.CLASS_OF.get(word.lower()):
        return known
    if not word.replace("-", "").isalpha() or word[0] == "-" or not (word[1:].islower() or word.isupper()):
        return "N" if word.isascii() or word[0] == "`" else "w"
    is_verb = base(word.lower()) in english.VERBS
    return "P" if word[0].isupper() and (word.isupper() or not opens) and not (is_verb and opens) else "w"


def _is_salad(words: list[str], tags: str) -> bool:
    """Whether words stand side by side without grammar."""
    if _is_keywords(words, tags):
        return True
    clashes = run = 0
    marks = [*zip(words, tags.replace(",", "."), strict=True), ("", ".")]
    for (word, tag), (following, next_tag) in pairwise(marks):
        run = run + 1 if tag in "wgvNP" else run if tag == "9" else 0
        is_inflected = base(following) != following
        clashes += run > 6
        clashes += next_tag in _NEVER_BEFORE.get(tag, "") and word not in english.UNATTACHED
        clashes += is_inflected and (tag == "m" or (base(word) != word and base(word) in english.OUTCOMES))
        clashes += word == following and tag != "."
        clashes += word == "without" and next_tag in "cn."
    return clashes > (len(words) > 12) + len(words) // 40


def _is_keywords(words: list[str], tags: str) -> bool:
    """Whether verbs and the words of specifications crowd together, without the articles and links of a sentence."""
    cues = sum(tag in "mcn" or base(word) in _CUES for word, tag in zip(words, tags, strict=True))
    weak = sum(tag == "g" or base(word) in _WEAK_CUES for word, tag in zip(words, tags, strict=True))
    glue = sum(
        tag in "dbjro," or word in ("to", "of", "for", "in", "with") for word, tag in zip(words, tags, strict=True)
    )
    return cues >= 2 and cues + weak >= 4 and cues + 0.7 * weak - 1.5 * glue > 0.4 * len(words)


def _clauses(words: list[str], tags: list[str]) -> Iterator[Clause]:
    part: list[tuple[str, str]] = []
    marks = [*zip(words, tags, strict=True), ("", ","), ("", ",")]
    for (word, tag), (following, next_tag) in pairwise(marks):
        if word == "and" and part and next_tag in "wgP" and base(following) not in english.VERBS:
            tag = "o"  # it joins two nouns
        if part and (tag in ",j" or len(part) == _LONGEST_CLAUSE):
            yield Clause([word for word, _ in part], "".join(tag for _, tag in part))
            part = []
        if tag not in ",jf" or word in english.DOUBTS or word in english.FAULTS:
            part.append((word, tag))
