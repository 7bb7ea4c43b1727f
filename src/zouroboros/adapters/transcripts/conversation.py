"""Follows one transcript: counts turns, pairs calls with results, and tells conclusions from asides.

A format's reader says what happened through these methods. All that must outlast a pause is in `Place`.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from msgspec import Struct

from zouroboros.adapters.transcripts import outcomes, subjects, tools
from zouroboros.adapters.transcripts.harvest import Harvest, Message, Speaker, Step, Subject, Turn
from zouroboros.adapters.transcripts.outcomes import Result
from zouroboros.adapters.transcripts.typed import without_recall
from zouroboros.core.clock import parse_time
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redacted_start
from zouroboros.core.work import INTERNAL_MARK

MOST_OPEN_CALLS, MOST_REPLIES, REQUEST_LENGTH = 200, 8, 200
TICK = 0.001
"""A record with no readable time comes this long after the one before."""


class Place(Struct):
    """Where a transcript has got to. It is saved, so its text is redacted."""

    session: str
    at: float
    thread: str = ""
    cwd: str | None = None
    turns: dict[str, Turn] = {}  # the current one of each session in the file
    open: dict[str, Step] = {}  # by the host's id
    replies: list[str] = []  # since the last call


def _row_id(kind: str, id: object) -> str:
    """Several times cheaper than `digest`, which counts at one id a record."""
    return blake2b(f"{kind} {id!a}".encode(), digest_size=8).hexdigest()


class Conversation:
    def __init__(self, place: Place, harvest: Harvest) -> None:
        self.place, self.harvest = place, harvest

    def locate(self, timestamp: object, cwd: str = "", session: str = "", thread: str | None = None) -> None:
        """Say when and where the next event is. What a record leaves out stays as it was."""
        place = self.place
        try:
            place.at = parse_time(timestamp) if isinstance(timestamp, str) else place.at + TICK
        except ZouroborosError:
            place.at += TICK
        if cwd and cwd != place.cwd:
            place.cwd = tools.label(cwd)
        if session and session != place.session:
            place.session = tools.label(session)
        if thread is not None:
            place.thread = thread and tools.label(thread)
        if not self.harvest.sessions.get(place.session):
            self.harvest.sessions[place.session] = place.cwd

    def prompt(self, id: object, text: str, request: str = "", skill: str | None = None) -> None:
        """Begin a turn. `text` is what the person typed, and `request` describes the turn if that does not."""
        place = self.place
        if place.thread:
            return
        if not self.turn and text.startswith(INTERNAL_MARK):
            self.harvest.internal.append(place.session)
        self.end_turn()
        turn = Turn(_row_id("turn", id), place.session, self.turn + 1, place.at, skill and tools.label(skill))
        place.turns[place.session] = turn
        self.harvest.turns.setdefault(turn.id, turn)
        self.harvest.requests[turn.id] = " ".join(redacted_start(request or text, REQUEST_LENGTH).split())
        self._say(turn.id, "user", text)

    def remark(self, text: str) -> None:
        """Something that the person typed in the middle of a turn."""
        if self.place.cwd:
            self._say(_row_id(self.place.session, (self.place.at, text)), "user", text)

    def reply(self, id: object, text: str) -> None:
        """The agent's words, which count as its conclusion until more work follows."""
        if not self.place.thread:
            self.place.replies.append(_row_id("reply", id))
            self._say(self.place.replies[-1], "agent", without_recall(text))
            del self.place.replies[:-MOST_REPLIES]

    def use_skill(self, name: str) -> None:
        if turn := self._current_turn():
            turn.skill = tools.label(name)

    def interrupt(self) -> None:
        self._set_replies_aside()
        if turn := self._current_turn():
            turn.interrupted = True

    def end_turn(self) -> None:
        if not self.place.thread:
            self.place.replies.clear()
            self.place.open = {key: step for key, step in self.place.open.items() if step.outcome == "unknown"}

    def title(self, text: str) -> None:
        session, text = self.place.session, redacted_start(text, subjects.SUBJECT_LENGTH)
        if self.turn and not self.place.thread:
            self.harvest.sessions.setdefault(session, self.place.cwd)
            self.harvest.subjects.append(
                Subject(_row_id("title", session), session, "title", text, self.place.at + TICK)
            )

    @property
    def turn(self) -> int:
        turn = self.place.turns.get(self.place.session)
        return turn.number if turn else 0

    def start(self, id: object, key: str, tool: str, input: Mapping[str, Any], cwd: str = "") -> None:
        """A call. `id` is the same in every copy of it, and its result will come under `key`."""
        place = self.place
        if place.replies:
            self._set_replies_aside()
        kind = tools.kind_of(tool)
        name, target = tools.target_of(kind, input)
        step = Step(
            _row_id("call", id),
            place.session,
            place.thread,
            0 if place.thread else self.turn,
            place.at,
            tools.label(cwd) if cwd else place.cwd,
            kind,
            tools.label(tool),
            tools.stored_target(kind, target),
            tools.stored_arguments(input, but=name),
            subjects.intended(target) if kind == "shell" else None,
        )
        place.open[key] = self.harvest.calls.setdefault(step.id, step)
        if len(place.open) > MOST_OPEN_CALLS:
            del place.open[next(iter(place.open))]

    def finish(self, key: str, result: Result, final: bool = True) -> None:
        """A call's result. After one that is not final, a later report can still show that, or why, it failed."""
        step = self.place.open.pop(key, None) if final else self.place.open.get(key)
        if step is None or step.outcome == "declined" or (step.outcome == "failure" and step.output):
            return
        outcome = step.outcome if step.outcome == "failure" else outcomes.judge(step.kind, step.target, result)
        if outcome == "unknown":
            return
        step.outcome = outcome
        if outcome == "failure":
            step.output = outcomes.reason(without_recall(result.text))
        if step.subject:
            self._publish(step, result.text)
        self.harvest.calls[step.id] = step
        self.harvest.sessions.setdefault(step.session, step.cwd)

    def _publish(self, step: Step, output: str) -> None:
        origin, subject = step.subject or ("commit", "")
        reports = subjects.committed(output) if origin == "commit" else []
        if step.outcome == "success":
            step.output = "\n".join(reports)[: outcomes.OUTPUT_LENGTH]
        texts = [subjects.subject_of(report) for report in reports]
        if not texts and subject and step.outcome == "success" and not subjects.refused(output):
            texts = [subject]
        self.harvest.subjects += [
            Subject(_row_id(step.id, text), step.session, origin, text, step.at) for text in texts
        ]

    def _say(self, id: str, speaker: Speaker, text: str) -> None:
        if text:
            place = self.place
            self.harvest.messages.setdefault(id, Message(id, place.session, place.at, place.cwd, speaker, text))

    def _current_turn(self) -> Turn | None:
        """The turn in progress, which is about to change."""
        turn = None if self.place.thread else self.place.turns.get(self.place.session)
        if turn:
            self.harvest.turns[turn.id] = turn
        return turn

    def _set_replies_aside(self) -> None:
        if not self.place.thread:
            for id in self.place.replies:
                self.harvest.messages.pop(id, None)
            self.harvest.asides += self.place.replies
            self.place.replies.clear()
