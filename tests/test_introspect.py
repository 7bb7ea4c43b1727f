import time

import pytest
from histories import Claude
from memories import linkable, load, topics, write_lines

from zouroboros.core.clock import DAY, iso
from zouroboros.memory import episodes, tracker


def metric(card, name):
    return next(line for line in card["metrics"] if line["name"] == name)


def record(db, kind, outcome, days_ago, count=1, origin="work", **data):
    at = time.time() - days_ago * DAY
    ids = (f"{origin}-{kind}-{outcome}-{days_ago}-{data}-{n}" for n in range(count))
    episodes.record(db, [episodes.Episode(id, origin, kind, "work", outcome, at, data=data) for id in ids])


def runs(db, successes, failures):
    outcomes = ["success"] * successes + ["failure"] * failures
    tracker.record(db, [tracker.Execution(str(n), "deploy", o, time.time() - 1) for n, o in enumerate(outcomes)])


def test_an_empty_memory_has_no_score_even_after_cycles(z):
    assert z("cycle")["results"] == []
    card = z("introspect", "--store")
    assert (card["composite"], card["weakest"], card["opportunities"]) == (None, None, [])
    assert [(line["status"], line["value"], line["score"]) for line in card["metrics"]] == [
        ("UNMEASURED", None, None)
    ] * 7
    assert sum(line["weight"] for line in card["metrics"]) == pytest.approx(1)
    assert "No score" in z.text("introspect")


def test_cases_without_facts_are_no_score(z, tmp_path):
    load(z, tmp_path, [], [{"query": "anything", "expected": ["a"]}])
    assert z("memory", "eval")["recall"] is None


@pytest.mark.parametrize(
    ("successes", "status", "score"),
    [(20, "HEALTHY", 1), (17, "HEALTHY", 1), (16, "WARNING", 2 / 3), (14, "WARNING", 0), (13, "CRITICAL", 0)],
)
def test_score_is_linear_and_status_follows_the_value(z, db, successes, status, score):
    runs(db, successes, 20 - successes)
    card = z("introspect")
    line = metric(card, "Skill Effectiveness")
    assert (line["value"], line["samples"], line["status"]) == (successes / 20, 20, status)
    assert line["score"] == pytest.approx(score)
    assert card["composite"] == pytest.approx(100 * score, abs=0.05)


def test_the_composite_weighs_only_what_is_measured(z, db, tmp_path):
    runs(db, 9, 0)
    load(z, tmp_path, linkable(2))
    card = z("introspect")
    assert card["composite"] == round(100 * 0.10 / 0.24, 1)
    assert card["weakest"] == "Graph Connectivity"
    assert [(o["metric"], o["impact"]) for o in card["opportunities"]] == [("Graph Connectivity", 58.3)]


def test_velocity_compares_two_weeks_of_judged_work(z, db):
    record(db, "turn", "success", 1, 7)
    record(db, "turn", "failure", 2, 3)
    assert metric(z("introspect"), "Episode Velocity")["status"] == "UNMEASURED"
    record(db, "turn", "success", 9, 4)
    record(db, "turn", "failure", 10)
    for ignored in ({"outcome": "unknown", "days_ago": 1}, {"outcome": "failure", "days_ago": 15}):
        record(db, "turn", **ignored, count=9)
    record(db, "trial", "failure", 1, 30, origin="loop")
    line = metric(z("introspect"), "Episode Velocity")
    assert (line["value"], line["samples"], line["score"]) == (pytest.approx(-0.1), 15, pytest.approx(0.5))


def test_routing_and_calibration_count_only_their_own_episodes(z, db):
    record(db, "turn", "success", 1, 5)
    record(db, "route", "success", 1, 3, first_succeeded=True)
    record(db, "route", "success", 1, 1, first_succeeded=False)
    record(db, "verdict", "success", 1, 4, overturned=False)
    record(db, "verdict", "success", 1, 1, overturned=True)
    record(db, "verdict", "success", 1, 20)  # nobody looked at these
    card = z("introspect")
    assert (metric(card, "Routing Accuracy")["value"], metric(card, "Eval Calibration")["value"]) == (0.75, 0.2)
    assert metric(card, "Eval Calibration")["score"] == pytest.approx(2 / 3)


def test_only_a_real_success_makes_a_procedure_fresh(z, db):
    id = z("memory", "procedures", "add", "release", "--step", "make dist")["id"]
    z("memory", "procedures", "add", "release", "--step", "make dist", "--step", "make upload")
    z("memory", "procedures", "record", id, "--outcome", "failure")
    assert metric(z("introspect"), "Procedure Freshness")["value"] == 1
    z("memory", "procedures", "record", id, "--outcome", "success")
    assert metric(z("introspect"), "Procedure Freshness")["value"] == 0
    assert metric(z("introspect", "--as-of", iso(time.time() + 15 * DAY)), "Procedure Freshness")["value"] == 1


def test_links_without_evidence_do_not_count(z, db, tmp_path):
    load(z, tmp_path, linkable(2))
    db.executemany("INSERT INTO links VALUES (?, ?, 'related', ?)", [(1, 3, None), (2, 4, "module_0.py"), (3, 3, "py")])
    assert metric(z("introspect"), "Graph Connectivity")["value"] == 0
    z("memory", "link", "a0", "b0")
    assert metric(z("introspect"), "Graph Connectivity")["value"] == 0.5


def test_as_of_leaves_out_what_came_later(z, tmp_path):
    session = Claude("s", start="2026-02-10T09:00:00Z").prompt("The invoice totals round the tax wrongly")
    z("ingest", session.commit("Round tax once for each invoice").write(tmp_path))
    assert z("introspect", "--as-of", "2026-02-09")["composite"] is None
    assert metric(z("introspect", "--as-of", "2026-02-10"), "Memory Recall")["value"] == 1


def test_easy_new_cases_are_no_trend(z, tmp_path):
    facts, cases = topics(6)
    load(z, tmp_path, facts, [{"query": "unfindable", "expected": ["0-0"]}, cases[1]])
    first = z("introspect", "--store")
    z("memory", "cases", "add", write_lines(tmp_path / "more.jsonl", cases))
    second = z("introspect")
    assert first["trend"] is None
    assert second["composite"] > first["composite"]
    assert (second["trend"], metric(second, "Memory Recall")["trend"]) == (0, 0)


def test_a_kept_change_shows_as_trend(z, tmp_path):
    load(z, tmp_path, linkable(3))
    z("cycle")
    card = z("introspect")
    assert (card["trend"], metric(card, "Graph Connectivity")["trend"]) == (100, 1)
    assert "↑ 100" in z.text("introspect", "--verbose")


def test_an_easy_score_says_what_chance_would_get(z, tmp_path):
    load(z, tmp_path, linkable(10), [{"query": "module_1.py", "expected": ["a1"]}])
    assert "facts picked at random would score 50%" in z.text("introspect")
