"""Builds invented Claude Code and Codex transcripts.

>>> session = Claude("s1", cwd="/home/dev/shop", start="2026-02-01T09:00:00Z")
>>> session.prompt("Fix the tax rounding").shell("pytest", "1 failed", code=1).reply("It is fixed.").write(folder)
"""

import json
from datetime import datetime, timedelta
from pathlib import Path

DECLINED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class History:
    """Records in order, ten seconds apart. Every step returns the history, so that steps chain."""

    def __init__(self, id, cwd="/home/dev/shop", start="2026-02-01T09:00:00Z"):
        self.id, self.cwd, self.now = id, cwd, datetime.fromisoformat(start)
        self.name = f"{id}.jsonl"
        self.records = []

    def raw(self, *records):
        self.records += records
        return self

    def cd(self, cwd):
        self.cwd = cwd
        return self

    def commit(self, subject):
        output = f"[main 1a2b3c4] {subject}\n 1 file changed, 1 insertion(+)"
        return self.shell(f"git commit -m {json.dumps(subject, ensure_ascii=False)}", output)

    def bytes(self):
        return b"".join(json.dumps(r, ensure_ascii=False, separators=(",", ":")).encode() + b"\n" for r in self.records)

    def write(self, folder, name=None):
        """Write the transcript into `folder`, and return its path."""
        path = Path(folder) / (name or self.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path

    def _tick(self):
        self.now += timedelta(seconds=10)
        return self.now.strftime("%Y-%m-%dT%H:%M:%S.000Z")


class Claude(History):
    def __init__(self, id, *args, agent=None, **options):
        """With `agent`, this is the transcript of a subagent of session `id`."""
        super().__init__(id, *args, **options)
        self.agent = agent
        if agent:
            self.name = f"{id}/subagents/agent-{agent}.jsonl"

    def record(self, type, content, **fields):
        return self.raw(
            {
                "isSidechain": bool(self.agent),
                **({"agentId": self.agent} if self.agent else {}),
                "cwd": self.cwd,
                "sessionId": self.id,
                "type": type,
                "message": {"role": type, "content": content},
                "uuid": self._next_id(),
                "timestamp": self._tick(),
                **fields,
            }
        )

    def prompt(self, text, **fields):
        return self.record("user", text, **fields)

    def reply(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def tool(self, name, input, output="", error=False):
        """A call and its result. With an `output` of None, the result never arrives."""
        id = f"toolu_{self._next_id()}"
        self.record("assistant", [{"type": "tool_use", "id": id, "name": name, "input": input}])
        if output is None:
            return self
        return self.record("user", [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}])

    def shell(self, command, output="", code=0):
        return self.tool("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))

    def read(self, path, error=None):
        return self._file_tool("Read", {"file_path": path}, error)

    def edit(self, path, error=None):
        return self._file_tool("Edit", {"file_path": path, "old_string": "old", "new_string": "new"}, error)

    def declined(self, command):
        return self.tool("Bash", {"command": command}, DECLINED, True)

    def skill(self, name):
        """A skill that the agent launches."""
        return self.tool("Skill", {"skill": name}, f"Launching skill: {name}")._skill_text(name)

    def slash(self, name, args="", builtin=False):
        """A command that the person types."""
        self.prompt(
            f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
            f"<command-args>{args}</command-args>"
        )
        return self.prompt("<local-command-stdout>Done</local-command-stdout>") if builtin else self._skill_text(name)

    def _skill_text(self, name):
        return self.prompt(f"Base directory for this skill: /skills/{name}\n\nFollow these steps.", isMeta=True)

    def _file_tool(self, name, input, error):
        return self.tool(name, input, f"<tool_use_error>{error}</tool_use_error>" if error else "ok", bool(error))

    def _next_id(self):
        return f"{self.id}-{self.agent or 'main'}-{len(self.records)}"


class Codex(History):
    def __init__(self, id, *args, shape="legacy", meta=None, **options):
        """`shape` is "legacy", "paginated" or "bare", the oldest. `meta` adds fields to the session's header."""
        super().__init__(id, *args, **options)
        self.shape, self.name = shape, f"rollout-{id}.jsonl"
        if shape == "bare":
            self.raw({"id": id, "timestamp": self._tick()}, {"record_type": "state"})
        else:
            self.record("session_meta", id=id, cwd=self.cwd, history_mode=shape, **(meta or {}))
        self._message("user", f"<environment_context>\n  <cwd>{self.cwd}</cwd>\n</environment_context>")

    def record(self, layer, **payload):
        return self.raw({"timestamp": self._tick(), "ordinal": len(self.records), "type": layer, "payload": payload})

    def item(self, type, **fields):
        if self.shape == "bare":
            return self.raw({"type": type, **fields})
        return self.record("response_item", type=type, **fields)

    def event(self, type, **fields):
        return self if self.shape == "bare" else self.record("event_msg", type=type, **fields)

    def prompt(self, text):
        return self._message("user", text)._said("user_message", "UserMessage", text)

    def reply(self, text):
        self._said("agent_message", "AgentMessage", text)._message("assistant", text)
        return self.event("task_complete", last_agent_message=text)

    def tool(self, name, input, output=""):
        id = self._call(name, input)
        return self.item("function_call_output", call_id=id, output=output)

    def shell(self, command, output="", code=0, form=None):
        """`form` says where the exit code is: "item", "event", "process", "text" or "json"."""
        form = form or {"paginated": "item", "legacy": "process", "bare": "json"}[self.shape]
        argv = ["bash", "-lc", command]
        if form in ("item", "process"):
            id = self._call("exec_command", {"cmd": command, "workdir": self.cwd})
        else:
            id = self._call("shell", {"command": argv, "workdir": self.cwd})
        ran = {"command": argv, "exit_code": code, "aggregated_output": output}
        if form == "item":
            ran |= {"id": id, "cwd": f"file://{self.cwd}", "status": "failed" if code else "completed"}
            self.event("item_completed", item={"type": "CommandExecution", **ran})
        if form == "event":
            self.event("exec_command_end", call_id=id, cwd=self.cwd, **ran)
        text = {
            "event": output,
            "text": f"Exit code: {code}\nWall time: 1 seconds\nOutput:\n{output}",
            "json": json.dumps({"output": output, "metadata": {"exit_code": code}}),
        }.get(form, f"Chunk ID: 1f\nWall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}")
        return self.item("function_call_output", call_id=id, output=text)

    def edit(self, path, error=None):
        id = f"call_{self.id}-{len(self.records)}"
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-old\n+new\n*** End Patch"
        done = json.dumps({"output": f"Success. Updated the following files:\nM {path}", "metadata": {"exit_code": 0}})
        self.item("custom_tool_call", name="apply_patch", call_id=id, input=patch)
        output = f"apply_patch verification failed: {error}" if error else done
        return self.item("custom_tool_call_output", call_id=id, output=output)

    def declined(self, command):
        return self.tool("shell", {"command": ["bash", "-lc", command]}, "exec command rejected by user")

    def _call(self, name, input):
        id = f"call_{self.id}-{len(self.records)}"
        self.item("function_call", name=name, call_id=id, arguments=json.dumps(input))
        return id

    def _message(self, role, text):
        block = {"type": "input_text" if role == "user" else "output_text", "text": text}
        return self.item("message", role=role, content=[block])

    def _said(self, event, item, text):
        if self.shape == "paginated":
            return self.event("item_completed", item={"type": item, "content": [{"type": "text", "text": text}]})
        return self.event(event, message=text)
