"""The five agent command lines, against stand-ins on a PATH that holds nothing else."""

import json
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from executors import configure, opened

from zouroboros.core import settings
from zouroboros.engine.models import ModelError, OverBudget, Unreachable

STAND_IN = """#!{python} -IS
import json, os, sys, time
from pathlib import Path

seen = dict(arguments=sys.argv[1:], prompt=sys.stdin.read(), env=dict(os.environ), files=os.listdir())
if "--policy" in sys.argv:
    seen["policy"] = Path(sys.argv[sys.argv.index("--policy") + 1]).read_text()
Path(sys.argv[0] + ".seen").write_text(json.dumps(seen))
if os.path.exists("a.py"):
    Path("a.py").write_text("x = 2")
print({output!r})
print({errors!r}, file=sys.stderr)
time.sleep({pause})
sys.exit({code})
"""


def lines(*events):
    return "An update is available.\n" + "\n".join(map(json.dumps, events))


def said(text, phase):
    return {"type": "item.completed", "item": {"id": "i", "type": "agent_message", "phase": phase, "text": text}}


def step(text, cost):
    tokens = {"input": 20, "output": 3, "reasoning": 2, "cache": {"read": 25, "write": 0}}
    finish = {"type": "step_finish", "part": {"cost": cost, "tokens": tokens}}
    return {"type": "step_start", "part": {}}, {"type": "text", "part": {"text": text}}, finish


RESULT = {"type": "result", "subtype": "success", "is_error": False, "result": "Teal.", "total_cost_usd": 0.25}
USAGE = {"big": {"inputTokens": 10, "cacheReadInputTokens": 70, "outputTokens": 10}, "small": {"inputTokens": 10}}
STATS = {"models": {"m": {"tokens": {"prompt": 90, "candidates": 6, "thoughts": 4, "total": 100}}}}
ANSWERS = {
    "claude-code": lines(RESULT | {"usage": {"input_tokens": 10}, "modelUsage": USAGE}),
    "codex": lines(
        {"type": "error", "message": "Reconnecting"},
        said("Teal.", "final_answer"),
        said("Tidying up.", "commentary"),
        {"type": "item.completed", "item": {"type": "not_yet_invented"}},
        {"type": "turn.completed", "usage": {"input_tokens": 90, "cached_input_tokens": 40, "output_tokens": 10}},
    ),
    "gemini": "Loaded settings.\n" + json.dumps({"response": "Teal.", "stats": STATS}, indent=2),
    "opencode": lines(*step("Let me look.", 0.125), *step("Teal.", 0.125)),
    "copilot": lines(
        {"type": "assistant.message", "data": {"content": "Let me look."}},
        {"type": "assistant.message", "data": {"content": "Teal."}},
        {"type": "result", "exitCode": 0, "usage": {"premiumRequests": 1}},
    ),
}
FAILURES = {
    "claude-code": lines(RESULT | {"is_error": True, "result": "Jammed"}),
    "codex": lines({"type": "turn.failed", "error": {"message": "Jammed"}}, {"type": "error", "message": "Bye"}),
    "gemini": json.dumps({"error": {"type": "Error", "message": "Jammed", "code": 1}}, indent=2),
    "opencode": lines(*step("Teal.", 0.25), {"type": "error", "error": {"name": "E", "data": {"message": "Jammed"}}}),
    "copilot": lines({"type": "session.error", "data": {"message": "Jammed"}}, {"type": "result", "exitCode": 1}),
}
BILLS = {"claude-code": 0.25, "opencode": 0.25}
NARROW = {
    "claude-code": ("--permission-mode dontAsk --tools ''", "acceptEdits --tools Read,Edit,Write,Glob,Grep"),
    "codex": ("--sandbox read-only -c features.shell_tool=false", "--sandbox workspace-write"),
    "gemini": ("--approval-mode default --policy", "--approval-mode auto_edit --policy"),
    "opencode": ("--agent zouroboros-internal", "--agent zouroboros-internal"),
    "copilot": ("--deny-tool=shell,write,read", "--allow-tool=write --deny-tool=shell"),
}
NO_TRACE = {"claude-code": "--no-session-persistence", "codex": "--ephemeral"}
each_agent = pytest.mark.parametrize("backend", ANSWERS)


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def agent(workspace, programs):
    def install(backend, output="", errors="", code=0, pause=0, **options):
        path = programs / backend.removesuffix("-code")
        path.write_text(STAND_IN.format(python=sys.executable, output=output, errors=errors, code=code, pause=pause))
        path.chmod(0o755)
        configure(workspace, "agent", backend=backend, **options)
        return opened(workspace, "agent")

    return install


def seen(programs):
    found = json.loads(next(programs.glob("*.seen")).read_text())
    return found | {"line": " ".join(word or "''" for word in found["arguments"])}


@each_agent
def test_a_question_and_an_edit_each_run_in_their_narrowest_mode(agent, programs, home, backend):
    model = agent(backend, ANSWERS[backend], model="some-model")
    (home / "a.py").write_text("x = 1")
    reply = model.ask("Be brief.", "Which colour?")
    asked = seen(programs)
    assert (reply.text, reply.cost, asked["files"]) == ("Teal.", BILLS.get(backend, 0), [])
    assert reply.tokens == (10 if backend == "copilot" else 100)  # Copilot gives no count, so ours is an estimate
    assert asked["prompt"] == "[zouroboros-internal]\n\nBe brief.\n\nWhich colour?"
    assert "a.py" in model.edit(home, "Make x two.").changed
    for call, flags in zip((asked, seen(programs)), NARROW[backend], strict=True):
        assert all(part in call["line"] for part in (flags, "--model some-model", NO_TRACE.get(backend, "")))
        assert not any(word in call["line"] for word in ("danger", "bypass", "yolo", "allow-all", "-auto", "colour"))
        assert call["env"]["ZOUROBOROS_INTERNAL"] == "1"


def test_rules_that_are_no_flags_deny_all_but_the_file_tools(agent, programs, home):
    model = agent("opencode", ANSWERS["opencode"])
    model.edit(home, "Go.")
    config = json.loads(seen(programs)["env"]["OPENCODE_CONFIG_CONTENT"])
    first, *rest = config["agent"]["zouroboros-internal"]["permission"].items()
    assert first == ("*", "deny") and ("edit", "allow") in rest and "bash" not in dict(rest)
    (programs / "opencode.seen").unlink()
    model = agent("gemini", ANSWERS["gemini"])
    model.ask("", "?")
    (deny,) = tomllib.loads(seen(programs)["policy"])["rule"]
    model.edit(home, "Go.")
    again, allow = tomllib.loads(seen(programs)["policy"])["rule"]
    assert again == deny and (deny["toolName"], deny["decision"]) == ("*", "deny")
    assert allow["priority"] > deny["priority"] and "run_shell_command" not in allow["toolName"]


@each_agent
def test_a_failure_is_one_even_with_exit_code_0_and_is_paid_for(agent, backend):
    with pytest.raises(ModelError, match="Jammed") as caught:
        agent(backend, FAILURES[backend]).ask("", "?")
    assert type(caught.value) is ModelError and caught.value.cost == BILLS.get(backend, 0)


@each_agent
def test_output_that_makes_no_sense_is_no_answer(agent, backend):
    odd = [{"type": kind, "item": 1, "part": [], "usage": "x"} for kind in ("item.completed", "step_start", [])]
    with pytest.raises(ModelError, match="gave no answer"):
        agent(backend, lines(*odd, [1], None) + '\n{"type": "res').ask("", "?")


@each_agent
def test_what_retrying_cannot_mend_is_unreachable(agent, workspace, backend):
    configure(workspace, "agent", backend=backend)
    with pytest.raises(Unreachable, match="not installed"):
        opened(workspace, "agent").ask("", "?")
    with pytest.raises(Unreachable, match="log in"):
        agent(backend, FAILURES[backend].replace("Jammed", "Not logged in"), code=1).ask("", "?")
    with pytest.raises(Unreachable, match="Update it"):
        agent(backend, errors="error: unknown option '--new'", code=2).ask("", "?")


def test_an_agent_is_never_used_or_run_merely_because_it_is_installed(z, agent, workspace, programs):
    agent("claude-code", ANSWERS["claude-code"])
    assert "agent is installed, and is the default" in z.text("doctor")
    workspace.config.unlink()
    assert "No model" in z.error("executors", "ask", "?")
    assert not list(programs.glob("*.seen"))


def test_a_price_puts_dollars_on_tokens(agent):
    assert agent("codex", ANSWERS["codex"], price={"input": 1, "output": 10}).ask("", "?").cost == pytest.approx(19e-5)


def test_claude_is_told_what_is_left_and_calls_wait_for_each_others_bills(agent, workspace, programs):
    settings.assign(workspace.config, "spending.daily_dollars", "1")
    model = agent("claude-code", ANSWERS["claude-code"])
    model.ask("", "?", max_cost=0.4)
    assert "--max-budget-usd 0.4000" in seen(programs)["line"]
    with ThreadPoolExecutor(3) as pool:
        assert [reply.cost for reply in pool.map(model.ask, "abc", "???")] == [0.25] * 3
    assert "--max-budget-usd 0.2500" in seen(programs)["line"]
    with pytest.raises(OverBudget):
        model.ask("", "?")


def test_a_call_that_never_gave_its_bill_is_charged_its_allowance(agent):
    with pytest.raises(ModelError, match="no answer within") as caught:
        agent("claude-code", pause=600, timeout=1, max_cost=0.5).ask("", "?")
    assert caught.value.cost == 0.5
