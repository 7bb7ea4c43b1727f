"""Splits a description into words, and tells whether two descriptions are about the same thing."""

import re
from functools import cache, lru_cache

from zouroboros.memory.search import words
from zouroboros.memory.search.english import BASE_FORMS, STOP_WORDS

STEM_LENGTH = 6
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "no one": "nobody"}
_BARE_NEGATIONS = frozenset(("dont", "doesnt", "didnt", "cant", "wont", "isnt", "arent", "wasnt", "couldnt", "havent"))
_ENDINGS = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""))
_FILLER = """
    stuck still try keep get go make thing something anything everything nothing anyone nobody someone every time
    work problem issue error fail failure bug break fix help need want know think see seem look like really even
    actually already always never ever else another one two three way idea clue understand figure happen use run
    code day hour week today since without yet though whatever whenever say tell give take come find sure maybe new
    wrong right cannot able unable please luck lot bit start stop change back around either anyway persona approach
    hacker researcher simplifier architect contrarian block complex wonder whether let test file build add much many
"""


def spelled_out(text: str) -> str:
    text = text.lower().replace("’", "'")
    for short, full in _SPELLED_OUT.items():
        text = text.replace(short, full)
    return text


def sentences(text: str) -> list[list[str]]:
    """Lower-case words, with contractions spelled out."""
    found: list[list[str]] = [[]]
    for word in re.findall(r"\w+|[.!?;]\s|\n", spelled_out(text)):
        if word[-1].isspace():
            found.append([])
        elif word in _BARE_NEGATIONS:
            found[-1] += ({"cant": "can", "wont": "will"}.get(word, word[:-2]), "not")
        else:
            found[-1].append(word)
    return found


def forms(word: str) -> set[str]:
    """The word and whatever might be its base form."""
    found = {word, BASE_FORMS.get(word, word), {"does": "do", "has": "have", "using": "use"}.get(word, word)}
    for ending, base in _ENDINGS:
        if word.endswith(ending) and len(root := word.removesuffix(ending) + base) > 1:
            found |= {root + "e"} if len(root) < 3 else {root, root + "e", root[:-1] if root[-1] == root[-2] else root}
    return found - {"not", "one", "we", "me"} | {word}


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    for ending, base in (*_ENDINGS, ("ment", ""), ("ion", ""), ("e", "")):
        if word.endswith(ending) and len(word) - len(ending) > 2:
            word = word.removesuffix(ending) + base
    return (word[:-1] if word[-2:] == word[-1] * 2 else word)[:STEM_LENGTH] if word.isalpha() else word


@cache
def _filler() -> frozenset[str]:
    return frozenset(map(stem, _FILLER.split()))


def content(text: str) -> dict[str, str]:
    """Each word that carries meaning, under its stem."""
    return {stem(word): word for word in words.sought(text) if word not in STOP_WORDS and len(word) > 1}


def topic(text: str) -> dict[str, str]:
    """The words that say what a problem is about, and not merely that there is one."""
    filler = _filler()
    return {root: word for root, word in content(text).items() if root not in filler}


def is_same_problem(one: str, other: str) -> bool:
    ours, theirs = set(topic(one)), set(topic(other))
    if ours and theirs and ours.isdisjoint(theirs):
        return False
    if min(len(ours), len(theirs)) < 2:
        ours, theirs = set(content(one)) or {one}, set(content(other)) or {other}
        least = 0.35
    else:
        least = 0.2 if len(ours & theirs) == 2 else 0.12
    shared = len(ours & theirs)
    if ours == theirs or shared < 2 or shared**2 < least * len(ours) * len(theirs):
        return ours == theirs
    return not (_names(one) & ours - theirs and _names(other) & theirs - ours)


def _names(text: str) -> set[str]:
    """Capitalised words inside a sentence: a limit at one vendor is not the same problem as a limit at another."""
    return set(content(" ".join(re.findall(r"(?<=[a-z] )[A-Z][a-z]\w+", text))))
