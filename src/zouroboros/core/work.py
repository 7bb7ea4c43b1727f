"""What an agent did, in the same terms for every transcript format."""

from typing import Literal, NamedTuple

INTERNAL_MARK = "[zouroboros-internal]"  # opens our own headless prompts, which are nobody's work
RECALL_TAG = "zouroboros-recall"  # wraps what we inject into an agent, which is never stored again

CallKind = Literal["shell", "read", "edit", "search", "skill", "agent", "other"]
CallOutcome = Literal["success", "failure", "declined", "unknown"]


class Call(NamedTuple):
    """One tool call and its result: a row of `tool_calls`, with its text redacted."""

    id: str
    session: str  # a subagent's calls belong to its parent's session
    thread: str  # "" for the main agent, else the subagent's id
    turn: int  # how many prompts the person had typed in this thread
    at: float
    project: str | None
    cwd: str | None  # where the call started
    kind: CallKind
    tool: str  # the host's own name for it
    target: str  # the command line, path or skill name
    arguments: str  # a JSON object of the other arguments; long values are cut
    outcome: CallOutcome  # "declined": refused, interrupted or cancelled, which is no failure
    output: str  # of a failure, the lines that say why; of a success, empty unless it made a commit


class Step(NamedTuple):
    """One entry of a trace."""

    action: str
    result: str
    score: float | None = None
    failed: bool | None = None  # None: judge by the result's wording
