import json

import pytest
from executors import Scripted
from histories import Claude, Codex

RED = "FAILED test_tax.py::test_rounding - assert 10 == 11"
HOSTS = [Claude, Codex, lambda id: Codex(id, shape="paginated"), lambda id: Codex(id, shape="bare")]


@pytest.fixture
def pattern(z, home):
    return lambda history: z("unstuck", "--trace", history.write(home))["pattern"]


def written(home, *lines):
    path = home / "trace.jsonl"
    path.write_text("".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines))
    return path


def edit(history, new):
    if isinstance(history, Claude):
        return history.tool("Edit", {"file_path": "tax.py", "old_string": "old", "new_string": new}, "ok")
    patch, id = f"*** Begin Patch\n*** Update File: tax.py\n@@\n+{new}\n*** End Patch", f"c{len(history.records)}"
    history.item("custom_tool_call", name="apply_patch", call_id=id, input=patch)
    return history.item("custom_tool_call_output", call_id=id, output="Success.")


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(("output", "expected"), [("queued", "spinning"), ("{n} of 1500 done", None)])
def test_the_results_of_successful_polls_are_compared(pattern, host, output, expected):
    history = host("s").prompt("Wait for the job")
    for n in range(1_500):
        history.shell("jobs show 7", output.format(n=n))
    assert pattern(history) == expected


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(("output", "expected"), [("queued", "spinning"), ("{n} done", None)])
def test_so_are_those_of_other_tools(pattern, host, output, expected):
    history = host("s").prompt("Wait for the job")
    for n in range(20):
        history.tool("mcp__ci__job", {"id": 7}, output.format(n=n))
    assert pattern(history) == expected


@pytest.mark.parametrize("host", HOSTS)
def test_edits_are_told_apart_by_what_they_change(pattern, host):
    varied, undone = host("a").prompt("Fix it"), host("b").prompt("Fix it")
    for n in range(8):
        edit(varied, f"rate = {n}")
        edit(undone, f"rate = {n % 2}")
    assert (pattern(varied), pattern(undone)) == (None, "oscillation")


@pytest.mark.parametrize("host", HOSTS)
def test_one_failure_after_different_edits_is_a_stall_until_it_passes(pattern, host):
    history = host("s").prompt("Fix it")
    for n in range(4):
        edit(history, f"rate = {n}").shell("pytest", f"{RED}\n1 failed in 0.{n}s", 1)
    assert pattern(history) == "no_drift"
    assert pattern(history.shell("pytest", "1 passed")) is None


def test_edits_with_their_text_taken_out_are_not_taken_for_the_same(pattern):
    history = Claude("s").prompt("Fix it")
    for _ in range(8):
        edit(history, "[removed]")
    assert pattern(history) is None


def test_asking_for_help_does_not_hide_the_stall(pattern):
    history = Claude("s").prompt("Build it")
    for _ in range(3):
        history.shell("make", "Error 2", 2)
    history.declined("make").prompt("You are going in circles").skill("unstuck-lateral")
    history.shell("zouroboros unstuck --list", "hacker").tool("Bash", {"command": "date"}, None)
    assert pattern(history) == "spinning"


def test_a_stall_rotates_and_reaches_the_model(z, home, workspace):
    trace = written(home, *[{"type": "user", "action": {"run": "make"}, "result": "linker error in 3s"}] * 3)
    assert z("unstuck", "--trace", trace)["persona"] == "hacker"
    model = Scripted(workspace, replies=[{"diagnosis": "A library is missing.", "steps": ["Run ldd."]}])
    answer = z("unstuck", "--trace", trace, "--executor", model.name)
    assert (answer["pattern"], answer["tried"], answer["steps"]) == ("spinning", ["hacker"], ["Run ldd."])
    assert "linker error" in model.prompts[0]


def test_a_healthy_trace_gets_no_persona_unless_a_problem_is_described(z, home):
    trace = written(home, {"action": "make", "result": "ok", "score": 1})
    assert z("unstuck", "--trace", trace)["persona"] is None
    assert z("unstuck", "--trace", trace, "-p", "It has too many layers")["persona"] == "simplifier"
    assert "no finished steps" in z.text("unstuck", "--trace", written(home))


@pytest.mark.parametrize("bad", ["{oops", "[1]", {"action": "make"}, {"action": "a", "result": "b", "score": "high"}])
def test_a_bad_line_is_named(z, home, bad):
    good = {"action": "make", "result": "ok"}
    assert "trace.jsonl, line 2" in z.error("unstuck", "--trace", written(home, good, bad))
    assert "trace.jsonl, line 1" in z.error("unstuck", "--trace", written(home, bad, good))


def test_a_bad_line_of_a_transcript_is_named_and_skipped(z, home):
    lines = Claude("s").prompt("Build it").shell("make").records
    assert "line 2" in z.error("unstuck", "--trace", written(home, lines[0], "{oops", *lines[1:]), code=0)
    assert "nowhere.jsonl" in z.error("unstuck", "--trace", "nowhere.jsonl")
