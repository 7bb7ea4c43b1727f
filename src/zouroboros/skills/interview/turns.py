"""Where an interview stands after a reply, and what it asks next. Nothing is stored here."""

import msgspec

from zouroboros.engine.advice import Adviser
from zouroboros.skills.interview import counsel, questions
from zouroboros.skills.interview.ambiguity import Clarity
from zouroboros.skills.interview.record import Opened, Question, Reply, Turn


def following(opened: Opened, turns: list[Turn], reply: Reply | None, adviser: Adviser | None) -> Turn:
    """Only a contradiction can raise the ambiguity, and only a ruling or a model's word can clear one."""
    if reply and reply.kind == "done":
        return Turn(reply, turns[-1].clarity, turns[-1].gaps, None)
    given = list(filter(None, [*(turn.reply for turn in turns), reply]))
    asked = [reply.question.text for reply in given]

    def plan(clarity: Clarity, gaps: list[str]) -> list[Question]:
        return questions.remaining(opened, given, gaps, (turns[0].clarity if turns else clarity).ambiguity)

    structure = questions.settled(opened, given)
    said = [opened.request, *(reply.text for reply in given if reply.says)]
    offered = plan(structure.clarity, [gap.topic for gap in structure.gaps])
    known = {"found": msgspec.to_builtins(opened.findings), "asked": asked}
    score, worded = counsel.consult(adviser, structure, said, offered, known)
    conflict = next((gap.question for gap in score.gaps if gap.topic == "conflict"), None)
    if any(reply.says and reply.question.text == conflict for reply in given):
        score, conflict = structure, None

    clarity, gaps = score.clarity, [gap.topic for gap in score.gaps]
    if reply and not conflict:
        last, is_ruling = turns[-1], reply.says and reply.question.topic == "conflict"
        clarity = Clarity(*map(max, clarity, last.clarity))
        if "conflict" in last.gaps and score.judge == "structure" and not is_ruling:
            clarity, gaps = clarity._replace(goal=last.clarity.goal), ["conflict", *gaps]
    gaps = [] if clarity.ready else gaps
    planned = plan(clarity, gaps)
    if conflict and conflict not in asked and len(given) < questions.CAP:
        planned.insert(0, Question("conflict", "socratic", conflict))
    elif worded and any(question.topic == worded.topic for question in planned):
        planned.insert(0, worded)
    return Turn(reply, clarity, gaps, next(iter(planned), None), score.model_error)
