"""What readers have found since it was last stored. Ids are the same on every read."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from zouroboros.core.work import CallKind, CallOutcome

Speaker = Literal["user", "agent"]
Origin = Literal["commit", "pull_request", "title"]


class Step(Struct, array_like=True, gc=False):
    """A tool call, which its result completes later."""

    id: str
    session: str
    thread: str
    turn: int
    at: float
    cwd: str | None
    kind: CallKind
    tool: str
    target: str
    arguments: str
    subject: tuple[Origin, str] | None  # what the command would publish; the text is empty if it is not on the line
    outcome: CallOutcome = "unknown"
    output: str = ""


class Turn(Struct, array_like=True, gc=False):
    id: str
    session: str
    number: int
    at: float
    skill: str | None
    interrupted: bool = False


class Message(Struct, gc=False):
    """Text that may hold facts. Unlike all else here it is not yet redacted, as most of it is never stored."""

    id: str
    session: str
    at: float
    cwd: str | None
    speaker: Speaker
    text: str


class Subject(Struct, gc=False):
    id: str
    session: str
    origin: Origin
    text: str
    at: float


class Harvest(Struct):
    sessions: dict[str, str | None] = {}  # the folder in which each began
    calls: dict[str, Step] = {}
    turns: dict[str, Turn] = {}
    requests: dict[str, str] = {}  # how each new turn began, redacted
    messages: dict[str, Message] = {}
    asides: list[str] = []  # messages that turned out not to end their turn
    subjects: list[Subject] = []
    internal: list[str] = []  # sessions that are our own calls of a model
    broken: list[str] = []  # an id for each line that is no JSON object

    def __len__(self) -> int:
        return len(self.calls) + 4 * len(self.messages) + len(self.turns) + len(self.broken)

    def drop(self, sessions: Collection[str]) -> None:
        self.sessions = {id: folder for id, folder in self.sessions.items() if id not in sessions}
        self.calls = {id: call for id, call in self.calls.items() if call.session not in sessions}
        self.turns = {id: turn for id, turn in self.turns.items() if turn.session not in sessions}
        self.messages = {id: message for id, message in self.messages.items() if message.session not in sessions}
        self.subjects = [subject for subject in self.subjects if subject.session not in sessions]

    def take(self) -> "Harvest":
        """Move everything into a new harvest."""
        taken = Harvest()
        for name in self.__struct_fields__:
            found, empty = getattr(self, name), getattr(taken, name)
            setattr(taken, name, found)
            setattr(self, name, empty)
        return taken
