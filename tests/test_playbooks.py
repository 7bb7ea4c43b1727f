"""Each playbook, through the command line."""

import json
import time
from pathlib import Path

import jsonschema
import pytest
import yaml
from histories import Claude
from memories import evolve, linkable, load, spoiled, state, topics

from zouroboros.core.clock import DAY, iso
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.core.workspace import PACKAGED
from zouroboros.engine import metrics, operators, playbooks
from zouroboros.memory import cases


def session(number, days_ago):
    return Claude(f"s{number}", start=iso(time.time() - days_ago * DAY)).prompt(f"Tidy the importer, part {number}")


def test_every_offered_playbook_is_wired_up(z):
    assert list(playbooks.offered()) == list("ABCJK")
    for playbook in playbooks.offered().values():
        assert playbook.operator in operators.OPERATORS
        assert metrics.named(playbook.metric).name == playbook.metric
    assert "not offered" in z.error("prescribe", "--playbook", "M")


@pytest.mark.parametrize("letter", "ABCJK")
def test_with_nothing_to_fix_nothing_is_claimed(z, db, tmp_path, letter):
    load(z, tmp_path, [{"id": "a", "text": "The deploy runs on Fridays"}], [{"query": "deploy", "expected": ["a"]}])
    before = state(db)
    assert evolve(z, letter)["outcome"] == "nothing_to_do"
    assert z("prescribe")["path"] is None
    assert state(db) == before


def test_a_adds_ten_cases_and_claims_no_gain(z, db, tmp_path):
    facts, found = topics(13)
    load(z, tmp_path, facts)
    reserve = [
        cases.Case(str(n), c["query"], tuple(c["expected"]), 1, "title", active=False) for n, c in enumerate(found)
    ]
    cases.add(db, reserve)
    for total in (10, 13):
        assert [(r["playbook"], r["outcome"]) for r in z("cycle")["results"]] == [("A", "reported")]
        assert z("memory", "eval")["cases"] == total


def test_b_walks_back_from_bad_weights_and_it_holds_on_unseen_cases(z, tmp_path, monkeypatch):
    load(z, tmp_path, *topics(24))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    weights = z("config", "get", "recall.weights")
    for _ in range(40):
        results = z("cycle")["results"]
        before, weights = weights, z("config", "get", "recall.weights")
        assert all(abs(weights[name] / before[name] - 1) <= 0.1 for name in before)
        assert (weights != before) == any(result["outcome"] == "kept" for result in results)
        if not results:
            break
    monkeypatch.setenv("ZOUROBOROS_WORKSPACE", str(tmp_path / "unseen"))
    load(z, tmp_path, *topics(24, seed=1))
    recalls = []
    for candidate in (DEFAULT_WEIGHTS, spoiled(), weights):
        z("config", "set", "recall.weights", json.dumps(candidate))
        recalls.append(z("memory", "eval")["recall"])
    best, start, end = recalls
    assert best - start > 0.3
    assert end - start >= 0.8 * (best - start)


def test_b_fits_weights_that_suit_this_memory_better_than_the_defaults(z, tmp_path):
    facts, found = topics(60)
    answers = {fact["entity"]: fact for fact in facts if "id" not in fact}
    for fact in answers.values():  # here the answer is a fact about the entity, and not the closest wording
        fact["id"] = fact["entity"]
    facts = [f for f in facts if "id" in f] + [
        {"text": f"{c['query']} {n}", "entity": "notes"} for c in found for n in range(12)
    ]
    load(z, tmp_path, facts, [{"query": c["query"], "expected": [c["query"].split()[0]]} for c in found])
    start = z("memory", "eval")["recall"]
    first = z("cycle")["results"][0]
    for _ in range(30):
        if not z("cycle")["results"]:
            break
    assert (first["playbook"], first["outcome"]) == ("B", "kept")
    assert "on 60 held-out" not in first["reason"]
    assert z("memory", "eval")["recall"] > start + 0.3


def test_b_on_a_few_cases_says_there_is_not_enough_evidence(z, db, tmp_path):
    load(z, tmp_path, *topics(3))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    result = evolve(z, "B")
    assert result["outcome"] == "inconclusive"
    assert "Not enough evidence" in result["reason"]
    assert z("config", "get", "recall.weights") == spoiled()
    assert evolve(z, "B")["outcome"] == "nothing_to_do"  # the same cases are not asked twice


def test_the_users_own_edit_outranks_what_was_learned(z, workspace, tmp_path):
    load(z, tmp_path, *topics(24))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    z("cycle")
    assert z("config", "get", "recall.weights") != spoiled()
    workspace.config.write_text("recall: {weights: {text: 7}}")
    assert z("config", "get", "recall.weights") == DEFAULT_WEIGHTS | {"text": 7}


def test_c_links_at_most_500_a_cycle_each_with_evidence(z, tmp_path):
    load(z, tmp_path, linkable(700))
    for links in (500, 700):
        assert [(r["playbook"], r["outcome"]) for r in z("cycle")["results"]] == [("C", "kept")]
        assert z("memory", "stats")["links"] == links
    assert [(link["id"], link["evidence"]) for link in z("memory", "show", "a7")["links"]] == [("b7", "module_7.py")]


def test_c_takes_neither_a_speaker_nor_a_neighbour_nor_another_project_as_evidence(z, tmp_path):
    talk = [
        "Good to see you, Pilot",
        "The weather is nice, Pilot",
        "I saw the Harbour Museum",
        "We liked the Harbour Museum",
    ]
    facts = [{"id": f"t{n}", "text": text, "entity": "Pilot", "source": "chat"} for n, text in enumerate(talk)]
    load(z, tmp_path, facts + [{"text": "See setup.py for that", "project": f"/work/{name}"} for name in "xy"])
    evolve(z, "C")
    assert z("memory", "stats")["links"] == 1
    assert z("memory", "show", "t2")["links"][0]["evidence"] == "harbour museum"


@pytest.mark.parametrize(("later_code", "outcome"), [(0, "kept"), (1, "inconclusive")])
def test_j_records_a_routine_only_if_later_sessions_bear_it_out(z, tmp_path, later_code, outcome):
    for number in range(6):
        work = session(number, 7 - number).edit("/home/dev/shop/a.py").shell("ruff format .")
        work.shell("pytest", code=later_code if number >= 4 else 0).write(tmp_path / "t")
    z("ingest", tmp_path / "t")
    assert evolve(z, "J")["outcome"] == outcome
    steps = [p["steps"] for p in z("memory", "procedures", "list")["procedures"]]
    assert len(steps) == (outcome == "kept")
    assert all("ruff format" in first and "pytest" in second for first, second in steps)


def test_k_reports_causes_and_changes_nothing(z, db):
    for seconds in (30, 45, 60):
        z("track", "record", "--skill", "deploy", "--outcome", "failure", "--error", f"timed out after {seconds}s")
    z("track", "record", "--skill", "deploy", "--outcome", "failure", "--error", "permission denied")
    before = state(db)
    result = evolve(z, "K")
    assert result["outcome"] == "reported"
    assert [cause["failures"] for cause in result["report"]] == [3, 1]
    assert "timed out" in z.text("history", result["id"])
    assert state(db) == before


def test_a_prescription_comes_with_a_valid_seed_and_is_used_once(z, tmp_path):
    load(z, tmp_path, linkable(520))
    order = z("prescribe")
    seed = yaml.safe_load(Path(order["seed"]).read_text())
    jsonschema.validate(seed, json.loads((PACKAGED / "seeds/seed.schema.json").read_text()))
    assert "Graph Connectivity" in seed["goal"]
    assert [z("evolve", "-p", order["path"])["outcome"] for _ in range(2)] == ["kept", "nothing_to_do"]
    assert z("memory", "stats")["links"] == 500


def test_prescribe_reads_the_originals_scorecard_by_our_rules(z, tmp_path):
    lines = [("Routing Accuracy", -1), ("memory recall", 0.8), ("Graph Connectivity", 0.2)]
    card = tmp_path / "scorecard.json"
    card.write_text(json.dumps({"metrics": [{"name": n, "value": v, "status": "HEALTHY"} for n, v in lines]}))
    assert z("prescribe", "--scorecard", card)["playbook"] == "C"
    assert z("prescribe", "--scorecard", card, "--target", "MEMORY-RECALL")["playbook"] == "A"
    assert "Did you mean Memory Recall" in z.error("prescribe", "--target", "memory recal")


def test_dry_runs_write_nothing(z, db, workspace, tmp_path):
    load(z, tmp_path, linkable(3))
    before = db.execute("PRAGMA data_version").fetchone()
    assert [(r["outcome"], r["would"]) for r in z("cycle", "--dry-run")["results"]] == [("reported", "kept")]
    assert z("prescribe", "--dry-run")["playbook"] == "C"
    assert not workspace.seeds.exists()
    assert evolve(z, "C", "--dry-run")["would"] == "kept"
    assert db.execute("PRAGMA data_version").fetchone() == before


def test_a_playbook_with_endless_work_lets_the_others_have_a_turn(z, tmp_path):
    for number in range(6):
        session(number, 7 - number).edit("/home/dev/shop/a.py").shell("ruff format .").shell("pytest").write(
            tmp_path / "t"
        )
    z("ingest", tmp_path / "t")
    load(z, tmp_path, linkable(1600))
    assert [z("cycle")["results"][-1]["playbook"] for _ in range(3)] == ["C", "J", "C"]
