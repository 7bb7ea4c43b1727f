"""Claude Code's transcripts. Fields that are not declared here are skipped without being built."""

import re
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Raw, Struct

from zouroboros.adapters.transcripts.conversation import Conversation
from zouroboros.adapters.transcripts.outcomes import Result
from zouroboros.adapters.transcripts.tools import label
from zouroboros.adapters.transcripts.typed import between, typed, without_recall
from zouroboros.adapters.transcripts.values import NotObject, Scalar, mapping, string, text_of

RECORD_TYPES = frozenset({
    "user", "assistant", "system", "progress", "attachment", "summary", "file-history-snapshot", "queue-operation",
    "permission-mode", "last-prompt", "ai-title", "custom-title", "pr-link",
})  # fmt: skip
RECENT_RECORDS, MOST_TITLES = 300, 20

_BUILT_IN = re.compile(
    r"add-dir|agents|bashes|btw|bug|clear|compact|config|context|copy|cost|doctor|effort|exit|export|fast|feedback|help"
    r"|hooks|ide|init|install-github-app|login|logout|mcp|memory|model|output-style|permissions|plan|plugins?|quit"
    r"|release-notes|reload-plugins|rename|resume|rewind|sandbox|skills|stats|status|statusline|tasks|terminal-setup"
    r"|theme|todos|upgrade|usage|vim"
)
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (\d{1,9})\b\n?")
_COUNTER = re.compile(r"[a-z]{0,4}[-_]?\d{0,6}")
_PLAN = re.compile(r"Implement the following plan:?[\s#]*(.*)")
_FEEDBACK = re.compile(r"(?:the user said|reason for the rejection):\s*(.+)", re.DOTALL)


class Block(Struct, gc=False):
    type: Any = None
    text: Any = None
    id: Any = None
    name: Any = None
    input: Any = None
    tool_use_id: Any = None
    is_error: Any = None
    content: Raw = Raw(b"null")


class Body(Struct, gc=False):
    model: Any = None
    stop_reason: Any = None
    content: list[Block | NotObject] | Block | Scalar = None


class Details(Struct, rename="camel", gc=False):
    interrupted: Any = None
    background_task_id: Any = None
    is_async: Any = None
    answers: Any = None


class Attachment(Struct, gc=False):
    type: Any = None
    prompt: Any = None


class Record(Struct, rename="camel", gc=False):
    type: Any = None
    subtype: Any = None
    uuid: Any = None
    session_id: Any = None
    agent_id: Any = None
    timestamp: Any = None
    cwd: Any = None
    is_sidechain: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    message: Body | NotObject = None
    tool_use_result: Details | NotObject = None
    attachment: Attachment | NotObject = None
    operation: Any = None
    content: Any = None
    summary: Any = None
    leaf_uuid: Any = None
    ai_title: Any = None
    custom_title: Any = None


class ClaudeState(Struct, tag="claude"):
    recent: list[int] = []  # checksums of the latest uuids: a summary belongs to the session that holds its leaf
    titles: dict[int, str] = {}  # summaries whose leaf has not come yet


def _key(id: object) -> str:
    """What pairs a call with its result. A checksum can be saved without being redacted."""
    return str(crc32(id.encode())) if id and isinstance(id, str) else ""


class Claude:
    decode = msgspec.json.Decoder(Record).decode

    def __init__(self, path: Path, state: ClaudeState, talk: Conversation) -> None:
        self.state, self.talk = state, talk
        name = path.name.partition(".")[0]
        self.agent = name.removeprefix("agent-") if name.startswith("agent-") else ""
        self.parent = next((folder.parent.name for folder in path.parents[:3] if folder.name == "subagents"), "")

    def read(self, line: bytes, number: int) -> None:
        record = self.decode(line)
        kind = record.type
        if kind == "assistant" or kind == "user":
            self._message(record, number)
        elif kind == "system" and record.subtype in ("turn_duration", "stop_hook_summary"):
            self.talk.end_turn()
        elif kind == "queue-operation" and record.operation == "enqueue":
            self._queued(record, record.content)
        elif isinstance(record.attachment, Attachment) and record.attachment.type == "queued_command":
            self._queued(record, record.attachment.prompt)
        elif kind == "summary":
            self._summary(crc32(string(record.leaf_uuid).encode()), string(record.summary))
        elif kind in ("ai-title", "custom-title") and record.session_id in (None, self.talk.place.session):
            self.talk.title(string(record.ai_title or record.custom_title))
        if kind != "progress" and isinstance(record.uuid, str):
            self._seen(crc32(record.uuid.encode()))

    def _locate(self, record: Record) -> None:
        session, thread = string(record.session_id), ""
        if record.is_sidechain is True or (self.agent and record.is_sidechain is not False):
            thread = string(record.agent_id) or self.agent or "sidechain"
            if self.parent and (not session or session.startswith("agent-")):
                session = self.parent
        self.talk.locate(record.timestamp, string(record.cwd), session, thread)

    def _message(self, record: Record, number: int) -> None:
        body, talk = record.message, self.talk
        self._locate(record)
        if not isinstance(body, Body):
            return
        # A record that is copied into a resumed session keeps its uuid and its time. A counter is no uuid.
        uuid = string(record.uuid)
        scope = f"{talk.place.session} {talk.place.thread} " if _COUNTER.fullmatch(uuid) else ""
        id = f"{scope}{uuid or number} {record.timestamp}"
        texts = []
        for n, block in enumerate(body.content if isinstance(body.content, list) else [body.content]):
            if not isinstance(block, Block):
                texts.append(string(block))
            elif block.type == "text":
                texts.append(string(block.text))
            elif block.type == "tool_use" and isinstance(block.name, str):
                key = _key(block.id) or f"?{number}.{n}"
                talk.start(f"{id} {block.id or n}", key, block.name, mapping(block.input))
                texts.clear()
            elif block.type == "tool_result":
                self._result(block, record.tool_use_result)
        if not any(texts):
            return
        if record.type == "user":
            if not (record.is_meta is True or record.is_compact_summary is True):
                self._prompt(id, texts)
        elif body.model != "<synthetic>" and record.is_api_error_message is not True:
            talk.reply(id, "\n\n".join(texts))
            if body.stop_reason == "end_turn":
                talk.end_turn()

    def _prompt(self, id: str, texts: list[str]) -> None:
        whole = without_recall("\n".join(texts)).lstrip()
        if whole.startswith("[Request interrupted by user"):
            self.talk.interrupt()
        elif whole.startswith("<task-notification>"):
            self.talk.end_turn()
        if whole.startswith("<command-"):
            name, arguments = between(whole, "command-name").lstrip("/"), between(whole, "command-args")
            if name and not _BUILT_IN.fullmatch(name):
                self.talk.prompt(id, arguments, f"/{name} {arguments}", skill=name)
            elif name == "init":
                self.talk.prompt(id, "", "/init")
        elif plan := _PLAN.match(whole):
            self.talk.prompt(id, "", plan[1] or plan[0])
        else:
            text = "\n\n".join(filter(None, map(typed, texts)))
            if text and not (text[0] == "/" and _BUILT_IN.fullmatch(text.split(maxsplit=1)[0][1:])):
                self.talk.prompt(id, text)

    def _result(self, block: Block, details: object) -> None:
        talk, key = self.talk, _key(block.tool_use_id)
        if key not in talk.place.open:
            key = self._unpaired(has_id=bool(key))
        step = talk.place.open.get(key)
        failed = block.is_error is True
        text = text_of(msgspec.json.decode(block.content)) if failed or (step and step.kind == "shell") else ""
        details = details if isinstance(details, Details) else Details()
        if failed:
            exit = _EXIT_CODE.match(text)
            result = Result("failure", text[exit.end() :] or text, int(exit[1])) if exit else Result("failure", text)
            if text.startswith("The user doesn't want") and (feedback := _FEEDBACK.search(text)):
                talk.remark(typed(feedback[1].partition("\n\nNote: ")[0]))
        elif details.background_task_id or details.is_async is True or text.startswith("Command running in backgr"):
            result = Result("unknown")
        else:
            result = Result("success", text)
        talk.finish(key, Result("declined") if details.interrupted is True and "timed out" not in text else result)
        for question, answer in mapping(details.answers).items():
            talk.remark(f"{question} {string(answer)}")

    def _unpaired(self, has_id: bool) -> str:
        """The call that a result belongs to when one of the two lacks an id: the first that waits in this turn."""
        place = self.talk.place
        turn = 0 if place.thread else self.talk.turn
        waiting = (key for key, step in place.open.items() if (step.thread, step.turn) == (place.thread, turn))
        return next((key for key in waiting if not has_id or key.startswith("?")), "")

    def _queued(self, record: Record, content: object) -> None:
        text = typed(text_of(content))
        if text and text[0] not in "/{" and self.talk.place.cwd and record.is_sidechain is not True:
            self._locate(record)
            self.talk.remark(text)

    def _summary(self, leaf: int, title: str) -> None:
        if leaf in self.state.recent:
            self.talk.title(title)
        elif len(self.state.titles) < MOST_TITLES:
            self.state.titles[leaf] = label(title)

    def _seen(self, uuid: int) -> None:
        state = self.state
        state.recent.append(uuid)
        if len(state.recent) > RECENT_RECORDS:
            del state.recent[0]
        if uuid in state.titles:
            self.talk.title(state.titles.pop(uuid))
