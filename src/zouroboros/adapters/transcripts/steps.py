"""A transcript as a trace: each call of the main agent with what it changed and what it returned."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from zouroboros.adapters.transcripts import claude, codex, outcomes, tools
from zouroboros.adapters.transcripts.conversation import Conversation, Place
from zouroboros.adapters.transcripts.harvest import Harvest
from zouroboros.adapters.transcripts.reader import Reader
from zouroboros.adapters.transcripts.values import UNREADABLE, mapping, text_of
from zouroboros.core.digest import digest
from zouroboros.core.work import Step

_BOOKKEEPING = frozenset(("todowrite", "taskcreate", "taskupdate", "tasklist", "update_plan", "skill", "slashcommand"))
_ASKING_US = re.compile(r"zouroboros\W{1,4}unstuck\b|\bunstuck[\w-]*\.py --")
_WITHHELD = re.compile(r"\[(?:removed|redacted|omitted|trimmed)[^\]]*\]", re.IGNORECASE)


def steps_of(path: Path) -> tuple[list[Step], list[int]] | None:
    """The steps, and the numbers of unreadable lines, not counting blank ones. None if the file is no transcript."""
    reader = _Transcript(path)
    with path.open("rb") as file:
        for _ in reader.read(file):
            reader.harvest.take()
    return (reader.calls.steps(), reader.unreadable) if reader.calls else None


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)


class _Calls(Conversation):
    """Keeps what ingest leaves out: what each edit changed, and what each successful call returned."""

    def __init__(self, place: Place, harvest: Harvest) -> None:
        super().__init__(place, harvest)
        self.line = b"{}"
        self._actions: dict[str, str] = {}
        self._threads: dict[tuple[str, str], dict[str, Step]] = {}

    def steps(self) -> list[Step]:
        """Those of the last main agent in the file, or in a subagent's own file of that subagent."""
        main = [steps for (_, thread), steps in self._threads.items() if not thread]
        return list((main or list(self._threads.values()) or [{}])[-1].values())

    def start(self, id: object, key: str, tool: str, input: Mapping[str, Any], cwd: str = "") -> None:
        super().start(id, key, tool, input, cwd)
        call = self.place.open[key]
        name, target = tools.target_of(call.kind, input)
        rest = {key: value for key, value in input.items() if key not in (name, "timeout")}
        if tool.lower() in _BOOKKEEPING or _ASKING_US.search(target):
            return
        if call.kind == "shell":
            action = target
        elif call.kind == "edit":
            change = rest or self._patch()
            is_known = change and not any(_WITHHELD.fullmatch(str(value)) for value in change.values())
            action = f"{tool} {target} #{digest(change if is_known else call.id)}"
        else:
            action = f"{tool} {target} {as_text(rest)}"
        self._actions[call.id] = action

    def finish(self, key: str, result: outcomes.Result, final: bool = True) -> None:
        call = self.place.open.get(key)
        super().finish(key, result, final)
        if call is None or call.id not in self._actions or call.outcome == "declined":
            return
        steps = self._threads.setdefault((call.session, call.thread), {})
        earlier = steps[call.id].result if call.id in steps else ""
        text = outcomes.plain(result.text or earlier or self._returned())
        steps[call.id] = Step(self._actions[call.id], text, failed=call.outcome == "failure")

    def _record(self) -> Mapping[str, Any]:
        try:
            return mapping(msgspec.json.decode(self.line))
        except UNREADABLE:
            return {}

    def _patch(self) -> dict[str, Any]:
        record = self._record()
        payload = mapping(record.get("payload")) or record
        item = mapping(payload.get("item")) or payload
        return {name: item[name] for name in ("input", "arguments", "changes") if name in item}

    def _returned(self) -> str:
        blocks = mapping(self._record().get("message")).get("content")
        results = [mapping(block).get("content") for block in blocks] if isinstance(blocks, list) else []
        return "\n".join(text_of(content) or (digest(content) if content else "") for content in results)


class _Transcript(Reader):
    def __init__(self, path: Path) -> None:
        self.calls: _Calls | None = None
        self.unreadable: list[int] = []
        self._line = b"{}"
        super().__init__(path, Harvest())

    def _reader_of_format(self) -> claude.Claude | codex.Codex | None:
        if reader := super()._reader_of_format():
            reader.talk = self.calls = _Calls(reader.talk.place, self.harvest)
            self.calls.line = self._line
        return reader

    def _take(self, line: bytes, may_mend: bool = True) -> None:
        self._line = line
        if self.calls:
            self.calls.line = line
        try:
            super()._take(line, may_mend)
        except UNREADABLE:
            if may_mend and line.endswith(b"\n"):
                self.unreadable.append(self._state.lines + 1)
            raise
