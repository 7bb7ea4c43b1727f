"""Questions, spending and the choice of executor, through scripted programs."""

import io
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from executors import Scripted, configure, opened

from zouroboros.core import settings
from zouroboros.core.clock import DAY
from zouroboros.core.errors import ZouroborosError
from zouroboros.engine.models import ModelError, NoModel, OverBudget, Unreachable, health, runnable

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
SECRET = "ghp_" + "aB3dE6gH9" * 4


def record(db):
    return db.execute("SELECT ok, error, cost FROM model_calls ORDER BY id").fetchall()


def test_a_question_is_marked_redacted_and_put_away_from_the_users_files(workspace, home, db):
    (home / "private.txt").write_text("mine")
    script = Scripted(workspace, code="print(os.listdir(), os.environ['ZOUROBOROS_INTERNAL'])")
    reply = opened(workspace).ask(f"Be brief. {SECRET}", f"Why does {SECRET} fail? \udcff")
    assert (reply.text, reply.data, reply.cost) == ("[] 1", None, 0) and reply.tokens > 0
    assert script.prompts == ["[zouroboros-internal]\n\nBe brief. [REDACTED]\n\nWhy does [REDACTED] fail? ?"]
    assert record(db) == [(1, None, 0)]


def test_a_misfit_is_sent_back_with_its_error_and_every_attempt_is_paid(workspace, db):
    script = Scripted(workspace, replies=["no idea", {"n": "four"}, {"n": 4}], price={"call": 0.25})
    reply = opened(workspace).ask("", "2+2?", SCHEMA)
    assert (reply.data, reply.cost) == ({"n": 4}, 0.75)
    assert "no complete JSON" in script.prompts[1] and "$.n, 'four' is not of type 'integer'" in script.prompts[2]
    assert [ok for ok, *_ in record(db)] == [0, 0, 1]


def test_no_text_goes_on_record_and_no_secret_into_an_error(workspace, db):
    Scripted(workspace, "wrong", replies=[{"n": "marmalade"}], price={"call": 0.25})
    with pytest.raises(ModelError, match="wrong: None of 3") as caught:
        opened(workspace, "wrong").ask("", "marmalade", SCHEMA)
    assert caught.value.cost == 0.75
    Scripted(workspace, "crash", code=f"sys.exit(prompt + ' {SECRET}')")
    with pytest.raises(ModelError, match=r"code 1: .*marmalade \[REDACTED\]"):
        opened(workspace, "crash").ask("", "marmalade")
    assert len(record(db)) == 4 and "marmalade" not in str(db.execute("SELECT * FROM model_calls").fetchall())


@pytest.mark.parametrize(
    ("schema", "cause"), [({"type": "obejct"}, "not valid"), ({"$ref": "other.json"}, "which it lacks")]
)
def test_a_bad_schema_is_not_retried(workspace, schema, cause):
    script = Scripted(workspace, replies=[{}])
    with pytest.raises(ZouroborosError, match=cause):
        opened(workspace).ask("", "?", schema)
    assert len(script.prompts) <= 1


def test_a_hang_an_empty_answer_and_a_missing_program_are_told_apart(workspace, db):
    configure(workspace, "slow", backend="command", command="sleep 600")
    configure(workspace, "mute", backend="command", command="true")
    configure(workspace, "gone", backend="command", command=["./absent"], price={"call": 1})
    configure(workspace, "typo", backend="command", command="./absent --flag")
    with pytest.raises(ModelError, match="no answer within"):
        opened(workspace, "slow").ask("", "?", timeout=0.3)
    with pytest.raises(ModelError, match="empty answer"):
        opened(workspace, "mute").ask("", "?")
    for name in ("gone", "typo"):
        with pytest.raises(Unreachable, match="absent"):
            opened(workspace, name).ask("", "?")
    assert record(db) == [(0, "timed out", 0), (0, "failed", 0), (0, "unreachable", 0), (0, "unreachable", 0)]


@pytest.mark.parametrize("filler", ["word ", "漢字"])
def test_a_long_prompt_is_cut_with_a_mark_and_a_long_persona_is_refused(workspace, filler):
    script = Scripted(workspace, replies=["x" * 5_000, {"n": 1}], context=2_048)
    model = opened(workspace)
    model.ask("Persona.", f"START {filler * 5_000} END", SCHEMA)
    for sent in script.prompts:
        assert all(part in sent for part in ("Persona.", "START", "characters left out", "END", '"required"'))
        assert len(sent.encode()) <= 3 * 1_024
    model.ask("", "y" * model.room)
    assert script.prompts[-1].endswith("\n" + "y" * model.room)
    with pytest.raises(ModelError, match="`context`"):
        model.ask(filler * 5_000, "?")
    assert len(script.prompts) == 3


@pytest.mark.parametrize(("key", "cap"), [("daily_dollars", "0.3"), ("daily_calls", "3")])
def test_threads_cannot_pass_the_daily_cap_together(workspace, db, key, cap):
    script, _ = Scripted(workspace, "paid", price={"call": 0.1}), Scripted(workspace, "free")
    settings.assign(workspace.config, f"spending.{key}", cap)
    model = pickle.loads(pickle.dumps(opened(workspace, "paid")))
    with ThreadPoolExecutor(8) as pool:
        errors = [future.exception() for future in [pool.submit(model.ask, "", "?") for _ in range(8)]]
    assert len(script.prompts) == errors.count(None) == 3
    assert all(isinstance(error, OverBudget) and f"spending.{key}" in str(error) for error in filter(None, errors))
    assert opened(workspace, "free").ask("", "?").text == "ok"
    db.execute("UPDATE model_calls SET at = at - ?", (DAY,))
    assert model.ask("", "?").cost == 0.1


def test_max_cost_covers_the_retries(workspace):
    script = Scripted(workspace, replies=["no"], price={"call": 0.1})
    with pytest.raises(OverBudget) as caught:
        opened(workspace).ask("", "?", SCHEMA, max_cost=0.25)
    assert (caught.value.cost, len(script.prompts)) == (0.2, 2)


def test_a_call_that_was_killed_stays_charged(workspace, db):
    Scripted(workspace, price={"call": 1})
    now = time.time()
    db.execute("INSERT INTO model_calls (executor, at, due_at, paid, cost) VALUES ('x', ?, ?, 1, 4.5)", (now, now))
    with pytest.raises(OverBudget, match=r"\$4.50 of today's \$5.00"):
        opened(workspace).ask("", "?")
    assert health(db) == {}


def test_health_follows_the_latest_calls_and_forgives(db):
    now, histories = 100 * DAY, {"sound": "111", "mended": "00011", "broken": "11000"}
    rows = [(name, now, int(ok)) for name, oks in histories.items() for ok in oks]
    db.executemany("INSERT INTO model_calls (executor, at, ok) VALUES (?, ?, ?)", rows)
    today = health(db, now)
    assert today["sound"] == 1 > today["mended"] > 0.5 > today["broken"] > 0
    assert health(db, now + 7 * DAY)["broken"] > 0.9 and health(db, now + 15 * DAY) == {}


def test_the_default_is_free_if_any_free_one_is_configured(workspace):
    with pytest.raises(NoModel, match=r"ollama serve.*config set executors"):
        opened(workspace)
    assert runnable(settings.load(workspace.config)) == {}
    Scripted(workspace, "dear", tier="frontier", paid=True)
    Scripted(workspace, "cheap", tier="frugal", paid=True)
    assert opened(workspace).name == "cheap"
    configure(workspace, "down", backend="ollama")
    with pytest.raises(NoModel, match=r"down: Ollama does not answer.*--executor"):
        opened(workspace)
    Scripted(workspace, "free")
    assert opened(workspace).name == "free"
    with pytest.raises(NoModel, match=r"Did you mean cheap"):
        opened(workspace, "chaep")


def test_ask_list_and_doctor(z, workspace, home, monkeypatch):
    assert "No model is available" in z.error("executors", "ask", "Hello?")
    script = Scripted(workspace, "mine", replies=['Sure: {"n": 4}\x1b[2J'], price={"call": 0.5})
    (home / "schema.yaml").write_text("type: object\nrequired: [n]\n")
    assert z("executors", "ask", "2+2?", "--executor", "mine", "--schema", "schema.yaml")["data"] == {"n": 4}
    monkeypatch.setattr("sys.stdin", io.StringIO("From a pipe"))
    assert z.text("executors", "ask", "-") == 'Sure: {"n": 4}[2J\n' and script.prompts[1].endswith("From a pipe")
    listed = z("executors", "list")
    mine, local = listed["executors"]
    assert (mine["default"], mine["health"], mine["today"]["cost"], listed["spending"]["paid_calls"]) == (True, 1, 1, 2)
    assert "does not answer" in local["problem"] and "$1.00 of $5.00" in z.text("executors", "list")
    z("config", "set", "spending.daily_calls", "2")
    checks = [(check["name"], check["status"]) for check in z("doctor")["checks"]]
    assert {("executors", "ok"), ("executors", "off"), ("spending", "off")} <= set(checks)
    assert len(script.prompts) == 2
