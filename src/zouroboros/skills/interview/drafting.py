"""Makes a seed out of what was actually said. What was not said is listed as an assumption, never filled in."""

import re
from collections.abc import Iterator, Sequence

from zouroboros.core.seed import Criterion, ExitCondition, Field, Ontology, Principle, Seed
from zouroboros.skills.interview import ambiguity, markup, pins, questions, replies, sentences
from zouroboros.skills.interview.record import Opened, Reply, Turn

_AS_CONSTRAINT = {"bounds": "{}", "needed": "Out of scope: {}", "conflict": "Where requirements conflict: {}"}
_AS_ASSUMPTION = {"assumed": "{}", "first": "This exists first: {}", "cause": "On the cause: {}"}
_RESULTS = frozenset(("exact", "example", "check", "suite", "quantity", "outcome", "literal", "change"))


def draft(opened: Opened, given: Sequence[Reply], last: Turn) -> Seed:
    parent, findings = opened.parent or Seed(goal="", acceptance_criteria=[]), opened.findings
    asked = [text for _, paragraph in markup.parse(opened.request).prose for text in replies.statements(paragraph)]
    kinds = {text: pins.find(text).keys() for text in asked}
    constraints = [
        *parent.constraints,
        *(text for text in asked if "fence" in kinds[text] and not kinds[text] & {"change", "exact"}),
        *(fact.text for fact in findings.remembered if fact.binds),
        *_worded(given, _AS_CONSTRAINT),
    ]
    changes = _said(given, "change", "open")
    stated = [text for text in asked if kinds[text] & _RESULTS and text not in constraints]
    wanted = [text for text in changes if not pins.find(text).keys() <= {"name", "thing"}] or changes  # not mere places
    criteria = _criteria([*stated, *wanted], given) or ([] if opened.parent else [Criterion(opened.request)])
    if not any(criterion.check != findings.test_command or not criterion.check for criterion in criteria):
        criteria.insert(0, Criterion(opened.request))  # passing tests alone do not show that the job was done
    criteria = list({criterion.text: criterion for criterion in [*parent.criteria, *criteria]}.values())
    goal = [parent.goal, f"Revised: {opened.request}" if opened.parent else opened.request, *changes]
    goal += [f"Where: {place}" for place in _said(given, "target") or filter(None, [", ".join(findings.named)])]
    return Seed(
        parent=parent.id or None,
        goal=" ".join(text if text[-1] in ".!?" else f"{text}." for text in goal if text),
        constraints=list(dict.fromkeys(constraints)),
        acceptance_criteria=criteria,
        assumptions=list(dict.fromkeys([*parent.assumptions, *_assumptions(opened, given, last)])),
        ontology=_ontology(opened, given),
        evaluation_principles=_principles(given, constraints),
        exit_conditions=_exits(criteria, constraints),
    )


def decisions(given: Sequence[Reply]) -> list[str]:
    """The limits that the person chose."""
    return _worded([reply for reply in given if reply.kind == "answered"], _AS_CONSTRAINT)


def _said(given: Sequence[Reply], *topics: str) -> list[str]:
    """The statements on `topics`. A vague reply gives way to the one that followed it up."""
    about = [reply for reply in given if reply.says and reply.question.topic in topics]
    kept = [reply for reply in about if replies.is_specific(reply.text, 1) or reply is about[-1]]
    return [text for reply in kept for text in replies.statements(reply.text)]


def _worded(given: Sequence[Reply], forms: dict[str, str]) -> list[str]:
    return [form.format(text) for topic, form in forms.items() for text in _said(given, topic)]


def _criteria(stated: list[str], given: Sequence[Reply]) -> list[Criterion]:
    """A command checks the line that was typed above it. On its own it is a criterion, and vouches for no other."""
    criteria = [Criterion(text) for text in stated]
    for topic in ("result", "check") if _has_command(given) else ("result",):
        typed, above = _said([reply for reply in given if reply.kind == "answered"], topic), None
        for text in _said(given, topic):
            command = replies.command(text) if topic == "check" or text in typed else None
            if command and above:
                criteria[-1] = Criterion(above, command)
            else:
                criteria.append(Criterion(f"`{command}` exits 0", command) if command else Criterion(text))
            above = None if command else text
    return criteria


def _has_command(given: Sequence[Reply]) -> bool:
    return any(map(replies.command, _said(given, "check")))


def _assumptions(opened: Opened, given: Sequence[Reply], last: Turn) -> Iterator[str]:
    yield from _worded(given, _AS_ASSUMPTION)
    if not _has_command(given):
        yield from _worded(given, {"check": "It is checked without a command: {}"})
    yield from (f"Still holds, from memory ({f.id}): {f.text}" for f in opened.findings.remembered if f.binds)
    if opened.findings.stack:
        yield f"The stack stays {' and '.join(opened.findings.stack)}, as in the repository."
    for reply in given:
        if reply.kind == "assumed":
            yield f"Suggested, and not confirmed: {reply.text}"
        elif reply.kind == "declined" and reply.question.topic == "bounds":
            yield "No limits were set."
    for topic in last.gaps:
        missing = "Two requirements conflict." if topic == "conflict" else ambiguity.gap(topic).missing
        yield f"Left to the implementer: {missing}"
    if not last.clarity.ready:
        yield f"The interview ended at ambiguity {last.clarity.ambiguity:.2f}, above {ambiguity.READY}."


def _ontology(opened: Opened, given: Sequence[Reply]) -> Ontology | None:
    """The parts that the person listed, or else the things that were named."""
    essence = " ".join(_said(given, "essence"))
    if opened.parent and opened.parent.ontology:
        return opened.parent.ontology
    if not (name := questions.subject(opened, given)):
        return None
    listed = [part.strip(" .") for part in re.split(r",|\band\b", essence.rpartition(":")[2])]
    fields = [Field(re.sub(r"^(an?|the|its) ", "", part)) for part in listed if 0 < len(part.split()) <= 3]
    texts = [opened.request, *_said(given, "change", "target", "result")]
    names = sentences.specifics("\n".join(texts), "N")[:12]
    return Ontology(
        name, essence or texts[0].splitlines()[0], fields or [Field(name.strip("`") or name) for name in names]
    )


def _principles(given: Sequence[Reply], constraints: list[str]) -> list[Principle]:
    shares = [("correctness", "Every acceptance criterion holds.", 5)]
    if constraints:
        shares.append(("restraint", "Every constraint is respected.", 3))
    if why := _said(given, "why"):
        shares.append(("purpose", f"It serves the reason given: {' '.join(why)}", 2))
    total = sum(share for _, _, share in shares)
    return [Principle(name, description, round(share / total, 4)) for name, description, share in shares]


def _exits(criteria: list[Criterion], constraints: list[str]) -> list[ExitCondition]:
    exits = [
        ExitCondition("all_criteria_met", "The work is finished.", f"{len(criteria)} of {len(criteria)} criteria met")
    ]
    if checks := [criterion.check for criterion in criteria if criterion.check]:
        exits.append(ExitCondition("checks_pass", "Each check exits 0.", "; ".join(checks)))
    if constraints:
        exits.append(ExitCondition("blocked", "Stop and ask.", "A criterion cannot be met within the constraints"))
    return exits
