"""Codex's rollouts, which may tell each thing twice: as an item that the model saw, and as an event."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote
from zlib import crc32

import msgspec
from msgspec import Struct

from zouroboros.adapters.transcripts import tools
from zouroboros.adapters.transcripts.codex_output import exited, read_output
from zouroboros.adapters.transcripts.conversation import MOST_OPEN_CALLS, Conversation
from zouroboros.adapters.transcripts.outcomes import Result
from zouroboros.adapters.transcripts.typed import between, typed
from zouroboros.adapters.transcripts.values import embedded, integer, mapping, string, text_of
from zouroboros.core.redact import redacted_start

CALLS = ("function_call", "custom_tool_call", "local_shell_call")
ITEMS = ("message", "reasoning", *CALLS, *(f"{call}_output" for call in CALLS))
LAYERS = ("session_meta", "turn_context", "response_item", "event_msg")
HELD_LENGTH = 20_000

_UNIQUE_ID = re.compile(r"[\w-]{20,}")
_UNUSED = ("reasoning", "agent_reasoning", "token_count")  # the commonest records
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)
_OLD_CWD = re.compile(r"^Current working directory: (.+)", re.MULTILINE)
_REPORTS = {
    **dict.fromkeys(("exec_command_end", "CommandExecution"), "exec_command"),
    **dict.fromkeys(("patch_apply_end", "FileChange"), "apply_patch"),
    **dict.fromkeys(("mcp_tool_call_end", "McpToolCall"), "mcp"),
}
Fields = Mapping[str, Any]


class Record(Struct, gc=False):
    type: Any = None
    timestamp: Any = None
    ordinal: Any = None
    payload: Any = None


class CodexState(Struct, tag="codex"):
    has_header: bool = False
    first_ordinal: int = 0  # records below it replay a parent's history
    has_prompt_events: bool = False
    held: str = ""  # a user item, which is the prompt if the agent acts on it in a file without prompt events
    last_reply: str = ""
    unreported: dict[str, str] = {}  # calls that no event has reported on, with a checksum of what each acts on
    reported: dict[str, str] = {}
    processes: dict[str, str] = {}  # a running process, or a call that polls it, to the call that started it
    scripts: dict[str, str] = {}  # calls of `exec` in which no other call has been reported yet


def _remember(table: dict[str, str], key: str, value: str = "") -> None:
    table[key] = value
    if len(table) > MOST_OPEN_CALLS:
        del table[next(iter(table))]


class Codex:
    decode = msgspec.json.Decoder(Record).decode

    def __init__(self, state: CodexState, talk: Conversation) -> None:
        self.state, self.talk = state, talk
        self.line = 0

    def read(self, line: bytes, number: int) -> None:
        record, self.line = self.decode(line), number
        layer, ordinal = record.type, integer(record.ordinal)
        if ordinal is not None and ordinal < self.state.first_ordinal:
            return
        if layer in LAYERS:
            fields = mapping(record.payload)
            if fields.get("type") in _UNUSED:
                return
        elif layer in ITEMS or (layer is None and not self.state.has_header):
            fields = msgspec.json.decode(line)
        else:
            return
        if layer in ("session_meta", None):
            self._header(fields, record.timestamp)
            return
        self.talk.locate(record.timestamp, string(fields.get("cwd")) if layer == "turn_context" else "")
        if layer == "event_msg":
            self._event(fields)
        elif layer != "turn_context":
            self._item(fields, is_bare=layer in ITEMS)

    def _header(self, meta: Fields, timestamp: object) -> None:
        id = string(meta.get("id"))
        if self.state.has_header or not id:
            return
        self.state.has_header = True
        self.state.first_ordinal = integer(meta.get("subagent_history_start_ordinal")) or 0
        subagent = mapping(meta.get("source")).get("subagent")
        spawn = mapping(mapping(subagent).get("thread_spawn"))
        parent = string(meta.get("parent_thread_id") or spawn.get("parent_thread_id"))
        root = string(meta.get("session_id"))
        session = root if parent and root and root != id else parent or id
        self.talk.locate(timestamp, string(meta.get("cwd")), session, id if parent or subagent else "")

    def _event(self, event: Fields) -> None:
        if event.get("type") == "item_completed":
            event = mapping(event.get("item"))
        kind = string(event.get("type"))
        if kind in ("user_message", "UserMessage"):
            self.state.has_prompt_events, self.state.held = True, ""
            self._prompt(typed(text_of(event.get("message") or event.get("content"))))
        elif kind in ("agent_message", "AgentMessage"):
            self._reply(text_of(event.get("message") or event.get("content")), event)
        elif kind == "task_complete":
            self._reply(string(event.get("last_agent_message")), event)
            self.talk.end_turn()
        elif kind == "turn_aborted":
            self.talk.interrupt()
        elif kind == "thread_name_updated":
            self.talk.title(string(event.get("thread_name")))
        elif kind in _REPORTS:
            self._report(_REPORTS[kind], event)

    def _item(self, item: Fields, is_bare: bool) -> None:
        kind = item.get("type")
        if kind == "message" and item.get("role") == "assistant":
            self._reply(text_of(item.get("content")), item)
        elif kind == "message" and item.get("role") == "user":
            self._user_item(text_of(item.get("content")), is_bare)
        elif kind in CALLS:
            self._call(_key(item), item)
        elif kind in ITEMS and kind.endswith("_output"):
            self._output(_key(item), item.get("output"))

    def _user_item(self, text: str, is_bare: bool) -> None:
        if text.startswith("<environment_context>") and not self.talk.place.cwd:
            old = _OLD_CWD.search(text)
            self.talk.locate(None, between(text, "cwd") or (old[1] if old else ""))
        elif text.startswith("<skill>") and (name := between(text, "name")):
            self.talk.use_skill(name)
        elif is_bare:
            self._prompt(typed(text))
        elif not self.state.has_prompt_events and (text := typed(text)):
            self.state.held = redacted_start(text, HELD_LENGTH)

    def _prompt(self, text: str) -> None:
        if text:
            self.state.last_reply = self.state.held = ""
            self.talk.prompt((self.talk.place.session, self.talk.turn, text), text)

    def _reply(self, text: str, fields: Fields) -> None:
        if text and fields.get("phase") != "commentary":
            self._prompt(self.state.held)
            if (mark := str(crc32(text.strip().encode()))) != self.state.last_reply:
                self.state.last_reply = mark
                self.talk.reply((self.talk.place.session, self.talk.turn, mark), text)

    def _call(self, key: str, item: Fields) -> None:
        tool = "local_shell" if item["type"] == "local_shell_call" else string(item.get("name"))
        given = item.get("arguments") or item.get("input") or item.get("action")
        input = embedded(given)
        if tool == "write_stdin":
            _remember(self.state.processes, key, self.state.processes.get(f"#{input.get('session_id')}", ""))
        elif tool == "exec" and not input:
            _remember(self.state.scripts, key)
        elif tool and key not in self.state.reported:
            if tool == "apply_patch":
                patched = _PATCHED_FILE.search(string(input.get("input") or given))
                input = {"path": patched[1].strip() if patched else ""}
            self._start(key, tool, input, string(input.get("workdir")))
            _remember(self.state.unreported, key, _mark(tool, input))

    def _start(self, key: str, tool: str, input: Fields, folder: str = "") -> None:
        self._prompt(self.state.held)
        place = self.talk.place
        # A fork repeats its parent's calls under their own ids, which tell them apart only if they are random.
        id = key if _UNIQUE_ID.fullmatch(key) else (place.session, place.thread, key, self.line)
        if folder.startswith("file://"):
            folder = unquote(folder.removeprefix("file://"))
        if folder and ":" not in folder:
            folder = posixpath.normpath(posixpath.join(place.cwd or "", folder))
        self.talk.start(id, key, tool, input, folder)

    def _output(self, key: str, output: object) -> None:
        if self.state.scripts.pop(key, None) is not None:
            self._start(key, "exec", {})
        key = self.state.processes.pop(key, key)
        if step := self.talk.place.open.get(key):
            result, process = read_output(output, step.kind == "shell")
            if process:
                _remember(self.state.processes, f"#{process}", key)
            is_reported = key in self.state.reported  # the event has said how it ended, and this adds only the output
            self.talk.finish(key, Result("unknown", result.text) if is_reported else result, final=False)

    def _report(self, tool: str, event: Fields) -> None:
        """An event that says how a call ended. It may be the only record of the call."""
        state, key = self.state, tools.label(string(event.get("call_id") or event.get("id")))
        if key in state.reported or event.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        input: Fields = {"command": event.get("command")}
        if tool == "apply_patch":
            input = {"path": next(iter(mapping(event.get("changes"))), "")}
        elif tool == "mcp":
            call = mapping(event.get("invocation")) or event
            tool, input = f"mcp__{call.get('server')}__{call.get('tool')}", mapping(call.get("arguments"))
        if key:
            _remember(state.reported, key)
        if key not in state.unreported:
            mark = _mark(tool, input)
            same = (other for other in reversed(state.unreported) if state.unreported[other] == mark)
            key = next((other for other in same if other in self.talk.place.open), key)
        if state.unreported.pop(key, None) is None:
            self._start(key, tool, input, string(event.get("cwd")))
            state.scripts.clear()
        result = _reported_result(event)
        self.talk.finish(key, result, final=bool(result.text))  # the output may yet come as an item


def _key(item: Fields) -> str:
    return tools.label(string(item.get("call_id"))) or "?"


def _mark(tool: str, input: Fields) -> str:
    """What a call and its report share when their ids differ."""
    kind = tools.kind_of(tool)
    target = tools.target_of(kind, input)[1]
    name = target if kind == "shell" else posixpath.basename(target) or tool.rpartition("__")[2]
    return f"{kind} {crc32(name.encode())}"


def _reported_result(event: Fields) -> Result:
    status, code, result = event.get("status"), integer(event.get("exit_code")), mapping(event.get("result"))
    answer = mapping(result.get("Ok")) or result
    text = (
        string(event.get("aggregated_output"))
        or "\n".join(filter(None, (string(event.get("stdout")), string(event.get("stderr")))))
        or string(result.get("Err") or mapping(event.get("error")).get("message"))
        or text_of(answer.get("content"))
    )
    if status == "declined":
        return Result("declined")
    if code is not None:
        return exited(code, text)
    if status == "failed" or event.get("success") is False or "Err" in result or answer.get("isError") is True:
        return Result("failure", text)
    return Result("success" if status == "completed" or event.get("success") is True or result else "unknown", text)
