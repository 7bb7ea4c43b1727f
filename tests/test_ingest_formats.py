"""The shapes that each host has written, and records that are not as they should be."""

import copy

import pytest
import zstandard
from histories import Claude, Codex

from zouroboros.memory.ingest import ingest


def calls(db, columns="target, outcome"):
    return db.execute(f"SELECT {columns} FROM tool_calls ORDER BY seq").fetchall()


def texts(db):
    return [text for (text,) in db.execute("SELECT text FROM facts ORDER BY seq")]


@pytest.mark.parametrize("form", ["item", "event", "process", "text", "json"])
def test_each_form_of_exit_code_counts_its_command_once(db, tmp_path, form):
    session = Codex("s1").shell("make", "no rule", 2, form).shell("cat log", "Process exited with code 1", 0, form)
    ingest(db, [session.write(tmp_path)])
    assert calls(db, "target, outcome, output") == [("make", "failure", "no rule"), ("cat log", "success", "")]


def test_a_long_command_reports_in_a_later_poll(db, tmp_path):
    running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"
    session = Codex("s1").tool("exec_command", {"cmd": "make"}, running).tool("write_stdin", {"session_id": 7}, running)
    session.tool("write_stdin", {"session_id": 7}, "Chunk ID: 2\nProcess exited with code 2\nOutput:\nno rule")
    ingest(db, [session.write(tmp_path)])
    assert calls(db, "target, outcome, output") == [("make", "failure", "no rule")]


def test_commands_that_only_events_report(db, tmp_path):
    ran = {"type": "CommandExecution", "command": ["/bin/zsh", "-lc", "make"], "exit_code": 2, "cwd": "file:///a%20b"}
    session = Codex("s1", shape="paginated").item("custom_tool_call", name="exec", call_id="c1", input="await run()")
    session.event("item_completed", item=ran | {"id": "e1"})
    session.item("custom_tool_call_output", call_id="c1", output=[{"type": "input_text", "text": "Script completed"}])
    session.tool("exec_command", {"cmd": "make"}, "no header").event("item_completed", item=ran | {"id": "e2"})
    session.event("exec_command_end", call_id="e2", command=ran["command"], exit_code=2)
    session.event("patch_apply_end", call_id="p1", success=False, changes={"a.py": {}})
    session.event("mcp_tool_call_end", call_id="m1", invocation={"server": "db", "tool": "ask"}, result={"Err": "down"})
    ingest(db, [session.write(tmp_path)])
    assert calls(db, "tool, target, outcome, cwd") == [
        ("exec_command", "make", "failure", "/a b"),
        ("exec_command", "make", "failure", "/home/dev/shop"),
        ("apply_patch", "a.py", "failure", "/home/dev/shop"),
        ("mcp__db__ask", "", "failure", "/home/dev/shop"),
    ]


def test_codex_prompts_come_from_events_where_there_are_any(db, tmp_path):
    with_events = Codex("s1").item("message", role="user", content="Injected house rules").prompt("Prices are in cents")
    without = Codex("s2").item("message", role="user", content="Rates are in percent").shell("ls")
    ingest(db, [with_events.shell("ls").write(tmp_path), without.write(tmp_path)])
    assert sorted(texts(db)) == ["Prices are in cents", "Rates are in percent"]


def test_a_codex_subagent_does_not_repeat_its_parent(db, tmp_path):
    parent = Codex("parent").prompt("Prices are in cents").shell("make", code=2)
    spawn = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    child = Codex("child", meta={"source": spawn, "subagent_history_start_ordinal": 2 + len(parent.records)})
    child.raw(*(record | {"ordinal": 2 + n} for n, record in enumerate(parent.records)))
    child.prompt("Search the tax tables").shell("ls")
    assert ingest(db, [parent.write(tmp_path), child.write(tmp_path)]).sessions == 1
    assert calls(db, "session, thread, target") == [("parent", "", "make"), ("parent", "child", "ls")]
    assert texts(db) == ["Prices are in cents"]


def test_codex_uses_a_skill_by_reading_it(db, tmp_path):
    session = Codex("s1").prompt("Ship it").shell("sed -n 1,99p ~/.codex/skills/ship/SKILL.md").shell("make", code=2)
    ingest(db, [session.write(tmp_path)])
    assert db.execute("SELECT skill, outcome FROM skill_executions").fetchall() == [("ship", "failure")]


def test_compressed_rollouts(db, tmp_path):
    logs = tmp_path / "logs"
    Codex("s1").shell("plain").write(logs)
    (logs / "rollout-s1.jsonl.zst").write_bytes(zstandard.compress(Codex("s1").shell("pwd").shell("twin").bytes()))
    (logs / "rollout-s2.jsonl.zst").write_bytes(zstandard.compress(Codex("s2").shell("packed").bytes()))
    (logs / "rollout-s3.jsonl.zst").write_bytes(b"not compressed at all")
    [problem] = ingest(db, [logs]).problems
    assert "rollout-s3" in problem
    assert sorted(calls(db, "target")) == [("packed",), ("plain",)]


@pytest.mark.parametrize("layout", ["folder", "own id", "beside", "inline"])
def test_a_claude_subagent_works_for_its_parent(db, tmp_path, layout):
    parent = Claude("s1").prompt("Prices are in cents").tool("Task", {"subagent_type": "tester"}, "Done")
    child = Claude("s1", agent="a7", start="2026-02-01T09:00:21Z").prompt("Run the pricing tests")
    child.shell("pytest", code=1).reply("Two pricing tests are broken.")
    if layout == "inline":
        parent.records[2:2] = child.records
    else:
        child.records = [r | {"sessionId": "agent-a7"} for r in child.records] if layout == "own id" else child.records
        child.write(tmp_path / "logs", "agent-a7.jsonl" if layout == "beside" else None)
    assert ingest(db, [parent.write(tmp_path / "logs").parent]).sessions == 1
    assert calls(db, "session, thread, kind") == [("s1", "", "agent"), ("s1", "a7", "shell")]
    assert texts(db) == ["Prices are in cents"]
    assert db.execute("SELECT outcome FROM episodes").fetchall() == [("failure",)]


@pytest.mark.parametrize("copied_as", ["s1", "s0"])
def test_records_copied_into_a_resumed_session_count_once(db, tmp_path, copied_as):
    first = Claude("s1").prompt("Prices are in cents").shell("make", code=2)
    resumed = Claude("s0", start="2026-02-02T09:00:00Z").raw(*(r | {"sessionId": copied_as} for r in first.records))
    ingest(db, [resumed.prompt("Try again").shell("make").write(tmp_path), first.write(tmp_path)])
    assert calls(db, "session, outcome") == [("s1", "failure"), ("s0", "success")]
    assert db.execute("SELECT session, outcome FROM episodes ORDER BY at").fetchall() == calls(db, "session, outcome")


def test_results_pair_by_id_and_else_in_order(db, tmp_path):
    def use(command, **id):
        return {"type": "tool_use", "name": "Bash", "input": {"command": command}, **id}

    def error(text, **id):
        return {"type": "tool_result", "is_error": True, "content": [{"type": "text", "text": text}], **id}

    session = Claude("s1").record("assistant", [use("a", id="t1"), use("b", id="t2"), use("c"), use("d")])
    sibling = error("<tool_use_error>Sibling tool call errored</tool_use_error>", tool_use_id="t2")
    session.record("user", [sibling, error("Exit code 2\nfirst", tool_use_id="t1"), error("third")])
    ingest(db, [session.write(tmp_path)])
    assert calls(db, "outcome, output") == [
        ("failure", "first"),
        ("declined", ""),
        ("failure", "third"),
        ("unknown", ""),
    ]


def test_a_record_with_no_readable_time_follows_the_one_before(db, tmp_path):
    session = Claude("s1").prompt("Prices are in cents").prompt("Rates are in percent", timestamp="soon")
    ingest(db, [session.write(tmp_path)])
    first, second = (at for (at,) in db.execute("SELECT created_at FROM facts ORDER BY seq"))
    assert first < second < first + 1


def spoiled(value):
    """Every copy of a JSON value that has one part of the wrong type."""
    yield from (None, 7, 2**70, True, "text", [["x"], {}], {"type": []})
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for part in spoiled(value[key]):
            changed = copy.copy(value)
            changed[key] = part
            yield changed


@pytest.mark.parametrize(
    "host", [Claude, Codex, lambda id: Codex(id, shape="paginated"), lambda id: Codex(id, shape="bare")]
)
def test_a_wrong_type_anywhere_stops_nothing(db, tmp_path, host):
    good = host("s1").prompt("Prices are in cents").shell("make", code=2).edit("a.py").commit("Use cents").reply("Done")
    histories = [host(f"s{n}") for n in range(len(good.records))]
    for n, history in enumerate(histories):
        history.records = [r for bad in spoiled(good.records[n]) for r in (*good.records[max(0, n - 2) : n], bad)]
        history.records[:0] = good.records[:1] if n else []
        history.raw(*host(f"s{n}").shell(f"last {n}").records)
    report = ingest(db, [history.write(tmp_path) for history in histories])
    assert not report.problems
    assert {(f"last {n}", "success") for n in range(len(histories))} <= set(calls(db))
