"""What is settled so far, and which questions are still worth asking."""

from collections.abc import Sequence

from zouroboros.skills.interview import ambiguity, english, pins, replies, sentences
from zouroboros.skills.interview.record import Opened, Question, Reply

CAP = 10
_USUAL = 8  # beyond this, only gaps are asked about
_AGAIN = {
    "change": "That could still mean many things. What should happen that does not happen today?",
    "target": "Where would you point to show it? A name or a path will do.",
    "result": "Give one example: when someone does what, what exactly do they get? A number helps.",
    "bounds": "Name one thing that must not change, or say none.",
}
_PROBES = {
    "cause": ("ontological", "Is this the cause, or a symptom of something else? What have you seen that tells you?"),
    "why": ("socratic", "Why is this needed: who is held up today, and by what?"),
    "essence": ("ontological", "What exactly is {subject} here? Name its parts, such as: id, owner, due date."),
    "assumed": ("socratic", "What are you taking for granted that, if it were false, would change the job?"),
    "first": ("ontological", "What must exist before this can work?"),
    "needed": ("socratic", "Is all of it needed? What can be left out of a first version?"),
}
_SECTION = {"change": "expected", "open": "expected", "result": "expected", "bounds": "bounds", "needed": "bounds"}
_SETTLES = {"change": "change", "target": "name", "result": "observed", "bounds": "bounded", "check": "check"}


def settled(opened: Opened, given: Sequence[Reply]) -> ambiguity.Score:
    return ambiguity.weigh(_pins(opened, given))


def _pins(opened: Opened, given: Sequence[Reply]) -> pins.Pins:
    """The request's pins and those of the replies. A reply can only add to them, so the score cannot swing back."""
    found = pins.find(opened.request)

    def add(kind: str, subject: str) -> None:
        found.setdefault(kind, set()).add(subject)

    for place in opened.findings.named:
        add("name", place)
    for fact in opened.findings.remembered:
        if fact.binds:
            add("bounded", fact.id)
    if parent := opened.parent:
        for kind, holds in (("name", True), ("bounded", parent.constraints)):
            if holds:
                add(kind, parent.id)
    for reply in given:
        topic = reply.question.topic
        if reply.kind == "declined" and topic == "bounds":  # that there are no limits is a decision too
            add("bounded", "none")
        if not reply.says:
            continue
        for kind, subjects in pins.find(reply.text, _SECTION[topic]).items() if topic in _SECTION else ():
            if kind not in ambiguity.DOUBT:
                found.setdefault(kind, set()).update(subjects)
        if topic == "check":
            is_enough = any(map(replies.command, replies.statements(reply.text))) and reply.kind != "accepted"
        else:
            is_enough = replies.is_specific(reply.text, 1 if topic == "target" else 2) or reply.kind != "answered"
        if is_enough and topic in _SETTLES:
            add(_SETTLES[topic], reply.text)
        if is_enough and topic == "open":
            for kind in ambiguity.DOUBT:
                found.pop(kind, None)
    return found


def remaining(opened: Opened, given: Sequence[Reply], gaps: Sequence[str], opening: float) -> list[Question]:
    """Most valuable first: the gaps by their cost, a check, and as many probes as the `opening` ambiguity deserves."""
    if opening <= ambiguity.READY or any(reply.kind == "done" for reply in given):
        return []
    asked = [reply.question.topic for reply in given]
    questions = []
    is_unfenced = _pins(opened, given).keys().isdisjoint(("fence", "bounded"))  # figures alone leave the scope open
    for topic in dict.fromkeys(topic for topic in [*gaps, *["bounds"] * is_unfenced] if topic != "conflict"):
        earlier = [reply for reply in given if reply.question.topic == topic]
        if not earlier:
            questions.append(Question(topic, "gap", ambiguity.gap(topic).question, _suggestion(opened, topic)))
        elif len(earlier) == 1 and earlier[0].kind == "answered" and topic in _AGAIN:
            questions.append(Question(topic, "gap", _AGAIN[topic], _suggestion(opened, topic)))
    if "check" not in asked:
        text = "Which command exits 0 only when the job is done? Say none if there is no such command."
        if tests := opened.findings.test_command:
            text = f"Should `{tests}` have to pass? Or give a command that exits 0 only when the job is done."
        questions.append(Question("check", "gap", text, tests and f"`{tests}`"))
    for topic in _probes(opened, given)[: 4 if opening > 0.6 else 2]:
        if topic not in asked and len(given) + len(questions) < _USUAL and sum(t in _PROBES for t in asked) < 4:
            kind, text = _PROBES[topic]
            questions.append(Question(topic, kind, text.format(subject=f'"{subject(opened, given)}"')))
    return questions[: CAP - len(given)]


def subject(opened: Opened, given: Sequence[Reply]) -> str:
    """The first run of specific words in the request, or else in the replies about the goal."""
    for text in (opened.request, *(reply.text for reply in given if reply.question.topic in ("change", "target"))):
        for clause in (clause for sentence in sentences.read(text) for clause in sentence.clauses):
            run: list[str] = []
            for at, (word, tag) in enumerate(zip(*clause, strict=True)):
                if (tag in "wPN" or (run and tag == "g")) and not (
                    word in english.VERBS and (not at or clause.tags[at - 1] in "mp")
                ):
                    run.append(word)
                elif run:
                    break
            if run:
                return " ".join(run[:3])
    return ""


def _probes(opened: Opened, given: Sequence[Reply]) -> list[str]:
    """A repair is asked for its cause, and something new for its nature and what it rests on."""
    words = {word for sentence in sentences.read(opened.request) for part in sentence.clauses for word in part.words}
    is_repair = not words.isdisjoint(english.FAULTS | {"fix", "faster", "speed", "repair", "debug"})
    topics = ["cause", "why", "assumed", "needed"] if is_repair else ["why", "essence", "needed", "first", "assumed"]
    if opened.parent:
        topics = ["why", "assumed"]
    return [topic for topic in topics if topic != "essence" or subject(opened, given)]


def _suggestion(opened: Opened, topic: str) -> str | None:
    findings = opened.findings
    if topic == "target":
        return ", ".join(findings.likely) or None
    if topic == "bounds":
        stack = f" Add no {' or '.join(findings.stack)} dependency." if findings.stack else ""
        return f"Behaviour outside this change stays as it is.{stack}"
    return None
