"""How hard a task is, from its words alone, and the tier that follows from that.

A task is read clause by clause. The action sets a clause's level; what it acts on, how far it reaches and what is at
stake raise it. When the action is routine or its object a detail, the rest of the clause only says where: a typo in the
consensus protocol's notes is still a typo. The hardest clause counts in full and the others add a little each.
"""

import re
from typing import NamedTuple

from zouroboros.core.executors import Tier
from zouroboros.engine.routing import cues
from zouroboros.memory.search.english import STOP_WORDS

FRUGAL_BELOW = 0.4
_READ = 4_000

_LITERAL = re.compile(r"```.*?(?:```|$)|`[^`\n]*`|\"[^\"\n]{0,80}\"|(?<!\w)'[^'\n]{1,80}'(?!\w)|\S+\.\w{1,4}\b", re.S)
_BREAK = re.compile(r"[.?!;:](?:\s+|$)|\n|\s[-–—]\s")
_JOINT = re.compile(r",? (?:and then|and also|and|then|but|also|plus) |, ")
_COURTESY = re.compile(r"^(?:\W|\d|(?:please|just|now|first|next|finally|(?:can|could|would) you|i need you to)\b)+")
_WHERE = re.compile(r" (?:in|inside|on|of|for|from|to|at|about|under|with|that|which|where|so|into|across|by|when|if) ")
_ACTIONS = cues.ROUTINE, cues.EDIT, cues.BUILD, cues.REASON


class Assessment(NamedTuple):
    complexity: float
    irreversible: bool
    sets_direction: bool

    @property
    def tier(self) -> Tier:
        if self.irreversible and self.sets_direction:
            return "frontier"
        return "frugal" if self.complexity < FRUGAL_BELOW else "standard"


def assess(task: str) -> Assessment:
    text = _LITERAL.sub("x", task[:_READ].lower().replace("’", "'"))
    text = re.sub(r"n't\b", " not", re.sub(r"\bcan(?:'t|not)\b", "can not", text)).replace("wo not", "will not")
    clauses = _clauses(text)
    weighty = " . ".join(clause for clause in clauses if not _is_routine(clause))
    revocable = bool(cues.REVOCABLE.search(text))
    final = bool(weighty and cues.FINAL.search(cues.REVOCABLE.sub("", weighty)))
    irreversible = final or (bool(cues.LASTING.search(weighty)) and not revocable)
    direction = _sets_direction(weighty, irreversible)

    asks = any(kind.match(clause) for clause in clauses for kind in _ACTIONS)
    hardest, *others = sorted((_level(clause, asks) for clause in clauses), reverse=True) or [0.0]
    ease = 1 - hardest
    for level in others:
        ease *= 1 - level / 3
    if irreversible or direction or _is_foreign(text):
        ease = min(ease, 1 - FRUGAL_BELOW) * (0.5 if irreversible and direction else 1)
    return Assessment(round(1 - ease, 3), irreversible, direction)


def _sets_direction(text: str, irreversible: bool) -> bool:
    deciding, foundation = bool(cues.DECIDING.search(text)), bool(cues.FOUNDATION.search(text))
    if cues.STEERING.search(text) or (irreversible and cues.CHOOSING.search(text)):
        return True
    if cues.DISPOSING.match(text):  # throwing something away is final, and yet decides nothing
        return False
    return (deciding and foundation) or (irreversible and foundation and not cues.EDIT.match(text))


def _clauses(text: str) -> list[str]:
    """Distinct sentences, cut again wherever a new action starts."""
    clauses: list[str] = []
    for sentence in _BREAK.split(text):
        for number, piece in enumerate(_JOINT.split(sentence)):
            piece = _COURTESY.sub("", piece).strip()
            if number == 0 or any(kind.match(piece) for kind in _ACTIONS):
                clauses.append(piece)
            else:
                clauses[-1] += f" and {piece}"
    return list(dict.fromkeys(filter(None, clauses)))


def _is_routine(clause: str) -> bool:
    head = _WHERE.split(clause, maxsplit=1)[0]
    if cues.REASON.match(clause) or cues.BUILD.match(clause) or cues.CHOOSING.search(head):
        return False
    if cues.ROUTINE.match(clause) or cues.SETTING.match(clause):
        return not cues.QUESTIONING.search(clause)
    last = " ".join(head.split()[-2:])  # of "the link checker", a link is not the object
    return any(found.end() == len(last) for found in cues.DETAIL.finditer(last)) and not cues.REASON.search(head)


def _level(clause: str, asks: bool) -> float:
    """`asks` is whether any clause names an action. If none does, a statement is a symptom to be explained."""

    def count(kind: re.Pattern[str]) -> int:
        return len(set(kind.findall(clause)))

    if _is_routine(clause):
        return 0.1 + 0.1 * bool(count(cues.WIDE))
    reasoning, building, fault = count(cues.REASON), count(cues.BUILD), count(cues.FAULT)
    particulars = sum(word not in STOP_WORDS for word in clause.split())
    if reasoning or building or (not asks and particulars > 4):
        action = 0.42
    elif fault or cues.EDIT.match(clause) or not asks:
        action = 0.3 if fault else min(0.05 + 0.06 * particulars, 0.42)  # each particular is something to get right
    else:
        action = 0.1  # background
    ease = (
        (1 - action)
        * 0.85 ** min(max(reasoning + building - 1, 0), 3)
        * 0.84 ** min(count(cues.MACHINERY), 4)
        * 0.8 ** min(count(cues.RISK), 2)
        * 0.75 ** min(count(cues.WIDE), 2)
        * 0.93 ** min(clause.count(" and "), 4 if action > 0.1 else 0)
    )
    return (1 - ease) * (0.7 if count(cues.NARROW) and not reasoning else 1)


def _is_foreign(text: str) -> bool:
    """Mostly in another script, where these cues see nothing. What cannot be judged is not assumed to be easy."""
    letters = [letter for letter in text if letter.isalpha()]
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)
