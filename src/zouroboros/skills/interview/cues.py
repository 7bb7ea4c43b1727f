"""The evidence in one clause. A cue word alone is none: it must govern something specific."""

from collections.abc import Iterator

from zouroboros.skills.interview import english
from zouroboros.skills.interview.moods import Part
from zouroboros.skills.interview.sentences import SPECIFIC, Clause, base

Found = Iterator[tuple[str, str]]
"""Kinds of evidence, each with what it is about."""


def is_vague(clause: Clause) -> bool:
    """A quality with no measure. "Faster than 200 ms" has one; "at least 10 times better" has none."""
    words, tags = clause
    for at, tag in enumerate(tags):
        if tag == "v" and " ".join(words[max(at - 1, 0) : at + 1]) not in english.IDIOMS:
            is_multiplied = tags[at - 1 : at] == "9" or words[at - 1 : at] in (["times"], ["percent"])
            if is_multiplied or not is_measured(clause):
                return True
    return clause.has(english.OPEN_ENDS)


def is_measured(clause: Clause) -> bool:
    """Whether a figure is given as a limit or a destination."""
    marks = (at for at, word in enumerate(clause.words) if word in english.LIMITS or word == "to")
    return any("9" in clause.after(at, 2).tags for at in marks)


def phrases(rest: Clause) -> list[str]:
    """What each preposition or relative pronoun governs. The first mostly names the target; the others narrow it."""
    links = (at for at, word in enumerate(rest.words) if word in ("that", "which", "who") or rest.tags[at] == "p")
    governed = (rest.after(at, 3).tagged() for at in links if at and rest.words[at] != "like")
    return list(dict.fromkeys(words[0] for words in governed if words))


def object_of(rest: Clause) -> Clause:
    """The object of a verb, without the phrases that follow it."""
    start = 1 if rest.tags[:1] == "p" else 0  # as in "set up"
    end = next((at for at, tag in enumerate(rest.tags) if at >= start and tag in "pcr"), len(rest.tags))
    return rest.after(start - 1, end - start)


def is_exact(part: Part) -> bool:
    """An edit that is its own specification: this becomes that, or this goes."""
    rest, head = part.rest, object_of(part.rest)
    if part.action in english.REMOVALS:
        return head.tags[-1:] in ("N", "Q") or (
            bool(head.tagged("NQ9")) and bool(rest.after(len(head.tags)).tagged("N"))
        )
    for at, word in enumerate(rest.words[:-1] if part.action in english.SUBSTITUTIONS else ()):
        before, value = rest.after(-1, at), rest.after(at, 2)
        if word not in ("to", "with", "at", "becomes") or not before.tagged() or value.tags[0] not in SPECIFIC:
            continue
        has_origin, has_name = "from" in before.words, bool(rest.tagged("N"))
        is_product = value.words[0].isalpha() and not value.words[0][0].islower()  # MongoDB is no small edit
        is_literal = "Q" in value.tags or (value.tags[0] == "N" and not is_product)
        is_setting = has_name or has_origin or (len(head.tagged()) > 1 and part.action not in english.TRENDS)
        is_pair = has_origin and len(head.tagged()) > 1 and not is_product
        if is_literal or is_pair or (value.tags[0] == "9" and is_setting) or part.action == "rename":
            return True
    return part.action in ("add", "append", "insert") and "Q" in head.tags and bool(rest.tagged("N"))


def targets(clause: Clause) -> Found:
    for at, (word, tag) in enumerate(zip(*clause, strict=True)):
        if tag == "N" and len(clause.words) > 1:
            yield "name", word
        elif at and tag in "wPQ" and base(word) not in english.WISHES:
            before = clause.tags[at - 1]
            is_definite = clause.words[at - 1] in ("the", "our", "my", "each", "every", "all")
            if is_definite or (before in "wPgp" and at > 1):
                yield "thing", word


def values(clause: Clause) -> Found:
    words, tags = clause
    for at, tag in enumerate(tags):
        if (
            tag == "9"
            and len(words) > 1
            and words[at] != "100%"
            and words[at - 1 : at] != ["line"]
            and words[at][0] != "#"
        ):
            before, unit = "".join(words[at - 1 : at]), "".join(words[at + 1 : at + 2])
            is_old_value = before == "from" and "9" in tags[at + 1 : at + 6]
            if not is_old_value and not (before == "in" and unit in ("days", "weeks", "months")):
                yield "quantity", words[at]
        elif at and (
            tag == "Q"
            or (tag == "N" and base(words[at - 1]) in english.OUTCOMES)
            or words[at - 1] + tag in ("asN", "beN")
        ):
            yield "literal", words[at]
        elif (
            words[at] in english.UNITS
            and at > 1
            and (words[at - 1] == "one" or words[at - 2] in english.LIMITS)
            and tags[at - 1] != "9"
        ):
            yield "quantity", words[at]
        elif words[at] in english.ORDERS:
            yield "list", words[at]


def limits(clause: Clause) -> Found:
    words, tags = clause
    for at, word in enumerate(words):
        governed = clause.after(at, 6)
        subject = " ".join(w for w in governed.tagged() if w not in english.WISHES and w not in ("change", "changing"))
        is_keeping = word in english.KEEPING and words[at - 1 : at] != ["to"]  # "to keep" gives a purpose
        if governed.words[1:] == ["anything"]:  # "without breaking anything" is true of every job
            continue
        if tags[at] == "n" or is_keeping or word in english.KEPT:
            is_rest = governed.has(frozenset(("else", "other"))) or (at > 1 and governed.words == ["change"])
            if (
                (subject and word not in english.KEPT)
                or is_rest
                or (word not in ("not", "no") and at and clause.after(-1, at).tagged())
            ):
                yield "fence", " ".join(words)
        elif word == "before" and words[at - 1] == "as" and len(words) > 3:
            yield "fence", " ".join(words)
        elif word == "otherwise" and clause.tagged():
            yield "condition", word
        elif subject and (tags[at] == "c" or word in english.EACH or (word == "on" and governed.tags[0] in "wg")):
            yield "condition", subject
        elif word == "on" and governed.tags[:2] == "gg":
            yield "condition", " ".join(governed.words)
        elif subject and (word in english.CONTRASTS or (word == "from" and "to" in governed.words[1:])):
            yield "contrast", subject


def results(part: Part) -> Found:
    clause = part.clause
    for at, word in enumerate(clause.words):
        if (verb := base(word)) not in english.OUTCOMES and word != "green":
            continue
        before, governed = clause.after(-1, at), clause.after(at, 6)
        if verb in ("pass", "succeed", "green") and (before.has(english.TESTS) or before.tagged("N")):
            yield "check" if set(before.tagged()) - english.ACTIONS else "suite", " ".join(before.words)
        elif verb == "become" and before.tagged() and governed.tagged("NQ9"):
            yield "example", " ".join(clause.tagged())
        elif governed.tagged() and (at == part.verb or verb != word or before.tags[-1:] in ("N", "m", "r")):
            yield "outcome", " ".join(governed.tagged())
