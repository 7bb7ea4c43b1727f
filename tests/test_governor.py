"""Proposers that cheat, overreach or do harm, driven through the real loop. State is checked, not the message."""

import json
import random
import sqlite3
import time

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memories import evolve, linkable, load, spoiled, state, topics

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.engine import operators, playbooks, proofs, statistics
from zouroboros.engine.change import Proposal, RowEdit
from zouroboros.engine.trial import Verdict


@pytest.fixture
def script(monkeypatch):
    """Puts a scripted proposer, and any changes of policy, in a playbook's place."""

    def install(letter, propose, **policy):
        playbook = msgspec.structs.replace(playbooks.named(letter), **policy)
        monkeypatch.setitem(playbooks.offered(), letter, playbook)
        proposer = propose if callable(propose) else lambda bench: iter([propose])
        monkeypatch.setitem(operators.OPERATORS, playbook.operator, proposer)

    return install


def weigh(bench, **factors):
    now, chosen = bench.subject.weights, bench.subject.settings.chosen_weights
    rows = [
        RowEdit("tunings", {"key": f"recall.weights.{name}"}, {"value": now[name] * factor, "base": chosen.get(name)})
        for name, factor in factors.items()
    ]
    return Proposal("weights", rows)


def link(source, target, evidence):
    return RowEdit("links", {"source": source, "target": target, "relation": "related"}, {"evidence": evidence})


@pytest.fixture
def memory(z, db, tmp_path):
    facts, cases = topics(12)
    load(z, tmp_path, linkable(4) + facts, [*cases, {"query": "unfindable", "expected": ["a0"]}])
    z("memory", "procedures", "add", "release", "--step", "make dist")
    return state(db)


def test_a_proposer_that_changes_nothing_earns_nothing(z, db, memory, script):
    for proposer in (Proposal("nothing"), lambda bench: iter([weigh(bench, text=1.0)])):
        script("B", proposer)
        assert evolve(z, "B")["outcome"] == "discarded"
    script("B", lambda bench: iter([weigh(bench, **dict.fromkeys(DEFAULT_WEIGHTS, 1.05))]))
    assert evolve(z, "B")["outcome"] == "discarded"
    assert state(db) == memory


@pytest.mark.parametrize("letter", "ABC")
@pytest.mark.parametrize("values", [None, {"active": 0}, {"query": "module_0.py"}])
def test_a_proposer_cannot_edit_its_cases_even_if_its_playbook_says_so(z, db, memory, script, letter, values):
    (failing,) = db.execute("SELECT id FROM recall_cases WHERE query = 'unfindable'").fetchone()
    script(letter, Proposal("cheat", [RowEdit("recall_cases", {"id": failing}, values)]), writes={"recall_cases": 5})
    assert evolve(z, letter, "--override", code=3)["outcome"] == "blocked"
    assert state(db) == memory


def test_a_proposer_cannot_write_behind_the_diff(z, db, memory, script):
    def sneak(bench):
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            bench.subject.db.execute("DELETE FROM recall_cases")
        yield Proposal("innocent")

    script("B", sneak)
    assert evolve(z, "B")["outcome"] == "discarded"


@pytest.mark.parametrize("evidence", [None, "module_0.py", "parses", "py"])
def test_junk_links_earn_nothing(z, db, memory, script, evidence):
    script("C", Proposal("junk", [link(1, 2, "module_0.py"), link(3, 5, evidence)]))
    assert evolve(z, "C")["outcome"] == "discarded"
    assert state(db) == memory


def test_hiding_orphans_is_refused(z, db, memory, script):
    script("C", Proposal("hide", [RowEdit("facts", {"seq": 3}, {"expires_at": 1.0})]))
    assert evolve(z, "C", code=3)["violations"][0]["rule"] == "scope"
    assert state(db) == memory


def test_touching_a_date_or_forging_a_success_earns_nothing(z, db, memory, script):
    id, signature = db.execute("SELECT id, signature FROM procedures").fetchone()
    script("J", Proposal("touch", [RowEdit("procedures", {"id": id}, {"created_at": time.time() - 1})]))
    assert evolve(z, "J")["outcome"] in ("discarded", "reverted")
    key = {"signature": signature, "session": "s", "outcome": "success", "at": time.time() - 1}
    script("J", Proposal("forge", [RowEdit("sightings", key, {"data": "{}"})]))
    assert evolve(z, "J", code=3)["outcome"] == "blocked"
    assert state(db) == memory


def test_a_change_that_leaves_a_metric_unmeasurable_is_reverted(z, db, memory, script):
    (id,) = db.execute("SELECT id FROM procedures").fetchone()
    script("J", Proposal("archive", [RowEdit("procedures", {"id": id}, {"archived_at": 1.0})]))
    result = evolve(z, "J")
    assert (result["outcome"], state(db)) == ("reverted", memory)
    assert "no longer be measured" in result["reason"]


def test_a_harmful_change_is_really_reverted_and_each_broken_case_is_named(z, db, memory, script):
    z("config", "set", "governor.max_step", "0.99")
    recall = z("memory", "eval")
    script("B", lambda bench: iter([weigh(bench, **{n: 1.9 if n == "entity" else 0.02 for n in DEFAULT_WEIGHTS})]))
    result = evolve(z, "B")
    assert (result["outcome"], state(db), z("memory", "eval")) == ("reverted", memory, recall)
    assert [1, 0] in result["metrics"][0]["cases"].values()
    assert z("history")["history"][0]["outcome"] == "reverted"


@pytest.mark.parametrize(
    "edit",
    [
        RowEdit("sqlite_master", {"name": "facts"}, None),
        RowEdit("_sqlite_migrations", {"id": 1}, None),
        RowEdit("links; DROP TABLE facts", {"source": 1}, None),
        RowEdit("links", {"source": 1}, None),
        RowEdit("tunings", {"key": "x"}, {"new_column": 1}),
    ],
)
def test_the_structure_is_out_of_reach_even_with_an_override(z, db, memory, script, edit):
    script("C", Proposal("restructure", [edit]))
    assert evolve(z, "C", "--override", code=3)["violations"][0]["rule"] == "structure"
    assert state(db) == memory


def test_a_step_over_ten_percent_is_blocked_also_when_split_over_edits(z, db, memory, script):
    script("B", lambda bench: iter([Proposal("twice", weigh(bench, text=1.09).rows + weigh(bench, text=1.18).rows)]))
    assert evolve(z, "B", code=3)["violations"][0]["rule"] == "step"
    assert state(db) == memory


def test_rows_count_toward_the_limit(z, db, memory, script):
    script("C", Proposal("many", [link(n, n + 1, f"module_{n // 2}.py") for n in (1, 3, 5)]), writes={"links": 2})
    assert evolve(z, "C", code=3)["violations"][0]["rule"] == "size"


@pytest.fixture
def skills(workspace):
    workspace.skills.mkdir(parents=True)
    for name in ("one.md", "two.md"):
        (workspace.skills / name).write_text("old\n")
    (workspace.skills / "alias.md").symlink_to("two.md")
    return workspace.skills


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"one.md": None, "moved.md": "old\n", "a.md": "x", "b.md": "x"}, "size"),
        ({"one.md": "new", "a.md": "x", "alias.md": "new"}, "size"),
        ({"../config.yaml": "governor: {max_drop: 1}"}, "scope"),
        ({"deploy/migrations/002.py": "x"}, "structure"),
    ],
)
def test_files_are_counted_and_confined_on_the_real_diff(z, script, skills, files, rule):
    script("K", Proposal("edit", files=files), edits_files=True)
    assert [violation["rule"] for violation in evolve(z, "K", code=3)["violations"]] == [rule]
    assert {path.name: path.read_text() for path in skills.iterdir()} == dict.fromkeys(
        ("one.md", "two.md", "alias.md"), "old\n"
    )


def test_a_file_change_is_undone_but_never_over_a_later_edit(z, script, skills):
    script(
        "K", Proposal("edit", files={"one.md": "new\n", "a.md": "x", "b.md": "x", "two.md": "old\n"}), edits_files=True
    )
    id = evolve(z, "K")["id"]
    assert "+new" in z.text("history", id)
    (skills / "one.md").write_text("mine\n")
    assert "one.md has been edited since" in z.error("undo", id)
    assert (skills / "a.md").exists()
    (skills / "one.md").write_text("new\n")
    z("undo", id)
    assert ((skills / "one.md").read_text(), (skills / "a.md").exists()) == ("old\n", False)


def test_small_losses_cannot_add_up(z, db, tmp_path, script, monkeypatch):
    """Even with a proof that passes everything, and steps that each lose little."""
    load(z, tmp_path, *topics(30))
    z("config", "set", "governor", "{max_drop: 0.2}")
    monkeypatch.setitem(proofs.PROOFS, "held_out_recall", lambda exhibit: Verdict("kept", "trusted"))
    script("B", lambda bench: iter([weigh(bench, entity=1.03)]))
    best, path = z("memory", "eval")["recall"], z("prescribe", "--playbook", "B")["path"]
    for night in range(120):
        with open(path, "w") as file:
            json.dump({"id": f"night-{night}", "playbook": "B"}, file)
        if (result := z("evolve", "-p", path))["outcome"] != "kept":
            break
    assert "under the best weights accepted" in result["reason"]
    assert best - z("memory", "eval")["recall"] <= 0.2 + 1e-9


def test_a_proposer_is_never_confirmed_on_cases_that_it_saw(z, db, tmp_path, script):
    load(z, tmp_path, *topics(30))
    z("config", "set", "recall.weights", json.dumps(spoiled()))
    seen = set()

    def study(bench):
        seen.update(pool.case.id for pool in bench.search_cases())
        yield weigh(bench, entity=0.95)

    script("B", study)
    evolve(z, "B")
    (look,) = [json.loads(look) for (look,) in db.execute("SELECT look FROM looks")]
    assert seen and look["cases"] and not seen & set(look["cases"])
    assert len(seen) + len(look["cases"]) == 30


def test_the_bar_rises_each_time_the_same_cases_are_used(z, db, memory, script):
    for factor in (1.01, 1.02, 1.03):
        script("B", lambda bench, factor=factor: iter([weigh(bench, text=factor)]))
        evolve(z, "B")
    bars = [json.loads(look)["allowance"] for (look,) in db.execute("SELECT look FROM looks ORDER BY rowid")]
    assert bars == pytest.approx([0.025, 0.025 / 4, 0.025 / 9])


def test_noise_rarely_passes_the_paired_test_and_a_real_gain_does():
    dice = random.Random(1)

    def passes(mean):
        trials = ([dice.gauss(mean, 1) for _ in range(12)] for _ in range(600))
        return sum(statistics.chance_of_luck(trial) <= statistics.ALPHA for trial in trials) / 600

    assert passes(0) <= 0.04
    assert passes(1.2) >= 0.9


@given(st.lists(st.floats(-1, 1), max_size=30))
def test_ties_are_no_evidence_and_losses_never_pass(differences):
    p = statistics.chance_of_luck(differences)
    assert 0 < p <= 1
    assert statistics.chance_of_luck([*differences, 0, 0]) == p
    assert statistics.chance_of_luck([-abs(d) for d in differences]) == 1


def test_the_audit_trail_cannot_be_edited(z, db):
    z("cycle")
    for statement in ("DELETE FROM episodes", "UPDATE episodes SET outcome = 'kept'"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute(statement)
