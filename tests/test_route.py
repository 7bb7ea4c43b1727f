"""The `route` commands, with scripted executors."""

import json

import pytest
from executors import Scripted, configure

from zouroboros.engine.routing.signals import Signals, rank
from zouroboros.memory import outcomes

TASK, CHECK = "What is 6 times 7?", "grep -qx 42"
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def line(number, executor="cheap", success=True, cost=0.01, task="Fix the parser"):
    return {"task_id": number, "task": task, "executor": executor, "success": success, "cost": cost}


def accuracy(z):
    metric = next(metric for metric in z("introspect")["metrics"] if metric["name"] == "Routing Accuracy")
    return metric["value"], metric["samples"]


def verdicts(answer):
    return [(attempt["executor"], attempt["verdict"]) for attempt in answer["attempts"]]


def ladder(workspace, *replies):
    tiers = ("frugal", "standard", "frontier")
    return [
        Scripted(workspace, tier, replies=[reply], tier=tier, price={"call": 0.01})
        for tier, reply in zip(tiers, replies, strict=False)
    ]


def test_import_is_idempotent_redacted_and_feeds_no_metric(z, home, db):
    file = write(home / "past.jsonl", [line(1, task=f"Log in with {SECRET}"), line(2)])
    assert [z("route", "import", file)["added"] for _ in range(2)] == [2, 0]
    assert z("route", "import", write(file, [line(2, success=False)])) == {"added": 0, "outcomes": 2}
    assert [outcome.success for outcome in outcomes.load(db, 0)] == [True, False]
    assert SECRET not in str(outcomes.load(db, 0))
    assert accuracy(z)[0] is None
    assert z("route", "plan", TASK)["signals"]["cheap"]["recent"] == 0.5


@pytest.mark.parametrize("fault", [{"cost": -1}, {"cost": "nan"}, {"success": "maybe"}, {"executor": " "}])
def test_a_bad_line_is_named_and_nothing_is_imported(z, home, db, fault):
    error = z.error("route", "import", write(home / "past.jsonl", [line(1), line(2) | fault]))
    assert "line 2" in error and next(iter(fault)) in error
    assert outcomes.count(db) == 0


def test_an_executor_known_only_from_outcomes_is_planned_but_not_run(z, home, workspace):
    past = [line(n, success=n < 10) for n in range(20)] + [line(n, "dear", n < 19, 1) for n in range(20)]
    z("route", "import", write(home / "past.jsonl", past))
    single = z("route", "plan", TASK)
    assert single["executors"] == ["cheap", "dear"]
    assert single["expected"]["cost"] == pytest.approx(0.51, abs=0.02)
    assert "without error" in z.text("route", "plan", TASK)
    batch = z.text("route", "plan", "--batch", write(home / "tasks.jsonl", [{"task": ""}, {"task": TASK}]))
    assert [json.loads(row) for row in batch.splitlines()][1:] == [single]
    assert "no executor" in z.error("route", "run", TASK)
    ladder(workspace, "42")
    assert verdicts(z("route", "run", TASK, "--check", CHECK)) == [("frugal", "success")]


def test_usage(z):
    assert "TASK" in z.error("route", "plan", " ", code=2)
    assert "blank" in z.error("route", "run", TASK, "--check", "", code=2)
    assert "route import" in z.error("route", "plan", TASK)


def test_only_a_verified_failure_escalates(z, workspace, db):
    *_, frontier = ladder(workspace, "Done! All checks pass.", "42", "42")
    answer = z("route", "run", TASK, "--check", CHECK)
    assert verdicts(answer) == [("frugal", "failure"), ("standard", "success")]
    assert (answer["answer"], answer["cost"], frontier.prompts) == ("42", pytest.approx(0.02), [])
    assert accuracy(z) == (0, 1)
    assert db.execute("SELECT executor, success, cost FROM outcomes").fetchall() == [
        ("frugal", 0, 0.01),
        ("standard", 1, 0.01),
    ]
    assert z.text("route", "run", TASK, "--check", "grep -q Done") == "Done! All checks pass.\n"
    assert accuracy(z) == (0.5, 2)


def test_a_task_that_all_fail_is_a_no_and_never_goes_down_a_tier(z, workspace, db):
    ladder(workspace, "42", "1", "2")
    answer = z("route", "run", "Work out why the job hangs", "--check", CHECK, code=3)
    assert verdicts(answer) == [("standard", "failure"), ("frontier", "failure")]
    assert db.execute("SELECT origin, kind, outcome FROM episodes").fetchall() == [("work", "route", "failure")]


@pytest.mark.parametrize(
    ("options", "code"), [([], 0), (["--check", "./absent"], 1), (["--check", "sleep 60", "--check-timeout", 1], 1)]
)
def test_an_unverified_task_does_not_escalate_and_counts_nowhere(z, workspace, db, options, code):
    ladder(workspace, "41", "42")
    assert verdicts(z("route", "run", TASK, *options, code=code)) == [("frugal", "unverified")]
    assert db.execute("SELECT outcome FROM episodes").fetchall() == [("unknown",)]
    assert (accuracy(z)[0], outcomes.count(db)) == (None, 0)


def test_an_unreachable_executor_is_skipped_and_loses_only_health(z, workspace, home, db):
    configure(workspace, "gone", backend="command", command=[str(home / "absent")], tier="standard")
    assert z("route", "run", TASK, "--check", CHECK, code=1)["executor"] is None
    assert accuracy(z)[0] is None
    db.execute("DELETE FROM model_calls")
    ladder(workspace, "42")
    answer = z("route", "run", "Work out why the job hangs", "--check", CHECK)
    assert verdicts(answer) == [("gone", "skipped"), ("frugal", "success")]
    assert accuracy(z) == (1, 1)
    signals = z("route", "plan", TASK)["signals"]["gone"]
    assert signals["health"] < 0.5 == signals["history"] == signals["recent"]


def test_the_executor_stays_out_of_the_users_folder_and_its_answer_stays_text(z, workspace, home):
    Scripted(workspace, code="Path('left').touch(); print('$(touch ran) `touch ran`')")
    z("route", "run", TASK, "--check", "cat > seen")
    assert "touch ran" in (home / "seen").read_text()
    assert not (home / "left").exists() and not (home / "ran").exists()


def test_runs_feed_the_signals_and_their_ranking_can_be_replayed(z, workspace, db):
    first = Scripted(workspace, "a", replies=["41"], keywords=["release"])
    Scripted(workspace, "b", replies=["42"])
    z("memory", "procedures", "add", "Cut a release", "--step", "tag it")
    assert verdicts(z("route", "run", "Cut the next release", "--check", CHECK))[0] == ("a", "failure")
    assert "tag it" in first.prompts[0]
    plan = z("route", "plan", "Cut another release")
    for signal in ("history", "procedures", "recent"):
        assert plan["signals"]["a"][signal] < 0.5 < plan["signals"]["b"][signal]
    assert plan["executors"] == ["b", "a"]
    assert z("route", "plan", TASK)["signals"]["a"]["procedures"] == 0.5
    z("config", "set", "routing.weights.capability", 5)
    assert z("route", "plan", "Cut another release")["executors"] == ["a", "b"]
    recorded = json.loads(db.execute("SELECT data FROM episodes").fetchone()[0])
    signals = {name: Signals(**values) for name, values in recorded["signals"].items()}
    assert list(rank(signals, dict.fromkeys(Signals._fields, 1))) == recorded["planned"]
