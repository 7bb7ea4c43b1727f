"""What each clause of a sentence does: ask for something, state how things behave, or merely talk."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from zouroboros.skills.interview import english
from zouroboros.skills.interview.sentences import Clause, Sentence, base

Mood = Literal["order", "rule", "statement", "fragment", "talk"]


class Part(NamedTuple):
    mood: Mood  # an order is an imperative; a rule says what must, should or is wanted to hold
    clause: Clause
    verb: int = -1  # its position, if one was found

    @property
    def action(self) -> str:
        return base(self.clause.words[self.verb]) if self.verb >= 0 else ""

    @property
    def rest(self) -> Clause:
        return self.clause.after(self.verb)


def parts(sentence: Sentence) -> Iterator[Part]:
    for clause in sentence.clauses:
        if (clause := _without_preamble(clause)).words:
            yield _part(clause)


def _without_preamble(clause: Clause) -> Clause:
    """Takes off the likes of "could you", "we need to" and "it would be great if you could"."""
    words, tags = clause
    start = 0
    for at, word in enumerate(words[:9]):
        before = words[at - 1] if at else ""
        is_wish = word == "to" and tags[0] == "r" and (before in english.DESIRES or tags[at - 1] in "vb")
        is_polite = {word, before} & {"you", "we"} and "m" in tags[max(at - 1, 0) : at + 1] and at > 0
        if is_wish or is_polite or (before, word) in (("make", "sure"), ("", "that"), ("", "ensure"), ("", "have")):
            start = at + 1
    return clause.after(start - 1) if words[:2] != ["do", "not"] else clause.after(0)


def _part(clause: Clause) -> Part:
    words, tags = clause
    is_for_me = "me" in words and (words[0] == "let" or words[0] not in english.VERBS)
    if (is_for_me or clause.has(english.CHATTER)) and not clause.tagged("NQ"):
        return Part("talk", clause)
    if "m" in tags and tags[0] != "c" and words[at := tags.index("m")] not in ("could", "may"):
        verb = next((i for i in range(at + 1, len(words)) if tags[i] in "wg"), -1)
        is_complaint = words[at] == "can" and tags[at + 1 : at + 2] == "n" and tags[0] == "r"
        if is_complaint or (
            words[at] in ("will", "would") and words[0] in ("i", "we") and words[verb] not in english.DESIRES
        ):
            return Part("talk", clause)
        if _is_imperative(clause):
            return Part("order", clause, 0)
        return Part("rule", clause, verb)
    if _is_imperative(clause):
        return Part("order", clause, 0)
    if words[0] in ("i", "we", "my", "our"):
        return Part("rule", clause, 1) if english.DESIRES.intersection(words[1:2]) else Part("talk", clause)
    for at, word in enumerate(words):
        if word in ("was", "were", "had", "did", "been") and "c" not in tags[:at]:
            return Part("talk", clause)
        is_inflected = tags[at] == "w" and word.endswith("s") and tags[at + 1 : at + 2] in ("d", "9", "Q", "N")
        is_verb = base(word) != word or word in english.OUTCOMES or word in english.KEEPING or is_inflected
        is_verb |= at > 1 and word in english.ACTIONS and words[at - 1].endswith("s") and at + 1 < len(words)
        if is_verb and tags[at - 1 : at] not in ("d", "p", "9"):
            return Part("statement", clause, at)
    return Part("statement" if "b" in tags else "fragment", clause)


def _is_imperative(clause: Clause) -> bool:
    words, tags = clause
    if len(words) < 2 or tags[1] in "bm" or tags[0] not in "wg":
        return False
    if words[0] in english.VERBS:  # unless it is a noun, as in "export returns 404"
        return base(words[1]) == words[1] or base(words[1]) not in english.OUTCOMES or tags[2:3] in ("", "p")
    return (
        tags[0] == "w"
        and (tags[1] in "dNQ9" or words[1] in ("it", "them"))
        and not words[0].endswith(("ed", "ing", "s", "ly"))
    )
