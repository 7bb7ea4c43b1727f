"""Finds what a text pins down, counting only the clauses that ask for something or describe a fault."""

from typing import NamedTuple

from zouroboros.skills.interview import cues, english, markup, moods, sentences
from zouroboros.skills.interview.cues import Found
from zouroboros.skills.interview.moods import Part
from zouroboros.skills.interview.sentences import base

Pins = dict[str, set[str]]
"""For each kind of evidence, what it was about. Saying the same thing again adds nothing."""


class _Context(NamedTuple):
    section: str
    follows_ask: bool
    stands_alone: bool  # nothing in the whole text is worded as an order or a rule


def find(text: str, section: str = "") -> Pins:
    """With a `section`, the text is read as if it stood under that heading."""
    report = markup.parse(text)
    read = [
        (heading or section, sentence.is_question, list(moods.parts(sentence)))
        for heading, paragraph in dict.fromkeys(report.prose)
        for sentence in sentences.read(paragraph)
    ]
    found, seen, follows_ask = list(_pasted(report)), set(), False
    stands_alone = not any(_asks(parts) for _, _, parts in read)
    for heading, is_question, parts in read:
        if (key := repr(parts)) not in seen:
            seen.add(key)
            found += _sentence(parts, _Context(heading, follows_ask, stands_alone))
            if any(part.clause.has(english.DOUBTS) and part.clause.tagged("NQ9") for part in parts) or (
                is_question and not _asks(parts) and any(part.clause.tagged("NQ") for part in parts)
            ):
                found.append(("doubt", key))
            follows_ask |= _asks(parts)
    pins: Pins = {}
    for kind, subject in found:
        pins.setdefault(kind, set()).add(subject)
    return pins


def _asks(parts: list[Part]) -> bool:
    return any(part.mood in ("order", "rule") for part in parts)


def _pasted(report: markup.Report) -> Found:
    lines = dict.fromkeys(report.pasted)
    code = [line for _, line in lines if "(" in line or "=" in line or line.startswith("$ ")]
    if code:
        yield from (("reproduction", line) for line in code[:3])
    for section, line in lines:
        if section == "expected" or line.startswith(("assert ", "+++ ")):
            yield from (("change", "shown"), ("example", line))
        elif section == "actual" or "Error" in line or "Exception" in line or line.startswith(("Traceback", "panic:")):
            yield "symptom", "pasted"
            yield "name", "pasted"
    if report.points_elsewhere:
        yield "elsewhere", ""


def _sentence(parts: list[Part], context: _Context) -> Found:
    """A statement describes the wanted state only if it follows an ask, or is all that there is."""
    is_complaint = any(part.clause.has(english.FAULTS) for part in parts)
    is_wanted = context.section in ("expected", "bounds") or (
        context.section == "" and (context.follows_ask or context.stands_alone) and not is_complaint
    )
    is_stated = any(part.mood == "statement" for part in parts)
    is_fence = any(part.clause.tags[0] == "n" or part.clause.has(english.KEPT) for part in parts)
    is_live = _asks(parts) or (is_wanted and (is_stated or is_fence or context.section != ""))
    is_live &= not any(part.clause.has(english.DOUBTS) for part in parts)
    has_asked, items = context.follows_ask, 0
    for part in parts:
        clause = part.clause
        is_observation = part.mood == "statement" and len(clause.tagged("NQ")) > 1 and not context.follows_ask
        if is_observation or (clause.has(english.FAULTS) and part.mood != "order" and len(clause.tagged()) > 1):
            yield from (("symptom", name) for name in clause.tagged("NQ9")[:1])
            yield from cues.targets(clause)
            yield from ((kind, subject) for kind, subject in cues.limits(clause) if kind == "condition")
        if context.section == "steps" and part.mood == "order" and clause.tagged("NQ9P"):
            yield "reproduction", " ".join(clause.words)
        elif is_live and part.mood != "talk" and not clause.has(english.DEADLINES):
            if cues.is_vague(clause):
                is_further_job = has_asked and part.mood == "order" and part.rest.tagged() and part.action != "keep"
                if clause.has(english.OPEN_ENDS) or is_further_job:
                    yield "open", " ".join(clause.words)
                yield from cues.targets(clause)
            elif part.mood != "fragment" or clause.tags.strip("wgNPQ9o"):
                yield from _clause(part, context._replace(follows_ask=has_asked), is_wanted or has_asked)
            elif has_asked and "9" in clause.tags and len(clause.words) > 1:
                yield from cues.values(clause)
            is_item = part.mood == "fragment" and clause.tagged() and len(clause.words) <= 5
            items = items + 1 + ("and" in clause.words) if is_item else 0
            if items in (2, 3) and _asks(parts):
                yield "list", " ".join(parts[0].clause.words)
        has_asked |= part.mood in ("order", "rule")


def _clause(part: Part, context: _Context, is_wanted: bool) -> Found:
    clause, action, objects = part.clause, part.action, part.rest.tagged()
    if part.mood == "statement" and not is_wanted and clause.tags[0] != "c":
        yield from cues.targets(clause)
        return
    details = [*cues.values(clause), *cues.limits(clause), *cues.results(part)]
    yield from details
    yield from cues.targets(clause)
    kinds = {kind for kind, _ in details}
    subject = " ".join(clause.tagged())
    is_exact = part.mood == "order" and cues.is_exact(part)
    if is_exact:
        yield "exact", subject
    is_manner = clause.tags[0] in "po" or clause.words[0].endswith(("ing", "ed"))
    if is_manner and context.follows_ask and not details and len(clause.tagged()) > 1:
        yield "detail", subject
    is_the_job = not context.follows_ask and ("c" in clause.tags or cues.is_measured(clause))
    if not objects or (action in english.KEEPING and not is_the_job):
        return
    if part.mood == "order" and action in english.WISHES:
        is_causative = action == "make" and any(base(word) in english.VERBS - english.WISHES for word in objects[1:])
        is_concrete = is_exact or is_causative or cues.is_measured(clause) or bool(kinds & {"contrast", "literal"})
    elif part.mood == "order":
        head = cues.object_of(part.rest)
        is_concrete = bool(head.tagged() or kinds & {"contrast", "literal"}) or ("g" not in head.tags and bool(details))
        is_concrete |= (cues.is_measured(clause) or action not in english.LIGHT) and len(objects) > 1
    elif part.mood == "rule":
        is_concrete = action not in english.WISHES and (
            len(clause.tagged()) > 2 or bool(kinds & {"outcome", "literal"})
        )
    else:
        has_value = bool(kinds & {"quantity", "literal", "outcome", "condition"})
        is_concrete = context.section == "expected" or (part.mood == "statement" and part.verb >= 0 and has_value)
        is_measure = context.follows_ask and "quantity" in kinds and clause.has(english.LIMITS)
        is_concrete &= context.stands_alone or context.section == "expected" or "condition" in kinds or is_measure
    if is_concrete:
        is_broad = action in english.UNDERTAKINGS or (len(objects) == 1 and not details)
        yield "topic" if is_broad and len(objects) < 4 else "change", subject
        yield from (("detail", phrase) for phrase in cues.phrases(part.rest)[1:])
