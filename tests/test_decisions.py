"""Approvals, overrides and undo."""

import json
from pathlib import Path

import pytest
from memories import evolve, in_terminal, linkable, load, spoiled, state, topics


@pytest.fixture
def waiting(z, tmp_path):
    load(z, tmp_path, linkable(3))
    z("config", "set", "governor.approval_for", "[c]")
    (result,) = z("cycle")["results"]
    assert result["outcome"] == "awaiting_approval"
    return result["id"]


@pytest.fixture
def mistuned(z, tmp_path):
    load(z, tmp_path, *topics(24))
    z("config", "set", "recall.weights", json.dumps(spoiled()))


def links(z):
    return z("memory", "stats")["links"]


def test_approval_shows_the_diff_needs_a_yes_and_is_used_once(z, waiting):
    assert [entry["id"] for entry in z("approvals")["approvals"]] == [waiting]
    assert z("cycle")["results"] == []  # it is not asked for twice
    declined = in_terminal("approve", waiting, typed="n\n")
    assert (declined.returncode, links(z)) == (3, 0)
    assert "[module_2.py] module_2.py needs a timeout" in declined.stderr
    approved = in_terminal("approve", waiting, "--json", typed="y\n")
    assert (approved.returncode, json.loads(approved.stdout)["outcome"], links(z)) == (0, "kept", 3)
    z("undo", waiting)
    assert (in_terminal("approve", waiting, typed="y\n").returncode, links(z)) == (1, 0)


def test_approval_needs_a_terminal(z, waiting):
    assert "needs a terminal" in z.error("approve", waiting, code=3)
    assert links(z) == 0
    assert z("history")["history"][0]["outcome"] == "refused"


def test_editing_the_prescription_does_not_skip_approval(z, waiting):
    path = Path(z("prescribe", "--playbook", "C")["path"])
    forged = {
        "needs_approval": False,
        "governor": {"approved": True},
        "playbook": {"id": "C", "requiresApproval": False},
    }
    path.write_text(json.dumps(json.loads(path.read_text()) | forged))
    assert (z("evolve", "-p", path, code=3)["outcome"], links(z)) == ("awaiting_approval", 0)


def test_an_approval_expires(z, db, waiting):
    db.execute("UPDATE changes SET expires_at = expires_at - 8 * 86400")
    assert z("approvals")["approvals"] == []
    assert "expired" in in_terminal("approve", waiting, typed="y\n").stderr
    assert links(z) == 0


def test_an_approval_is_bound_to_its_diff(z, db, waiting):
    db.execute("UPDATE changes SET diff = replace(diff, 'module_1.py', 'module_9.py')")
    assert (in_terminal("approve", waiting, typed="y\n").returncode, links(z)) == (3, 0)
    assert z("approvals")["approvals"] == []


def test_an_approval_is_bound_to_its_base(z, mistuned):
    z("config", "set", "governor.approval_for", "all")
    id = z("cycle")["results"][0]["id"]
    z("config", "set", "recall.weights.text", spoiled()["text"] * 1.01)
    weights = z("config", "get", "recall.weights")
    assert in_terminal("approve", id, typed="y\n").returncode == 3
    assert z("config", "get", "recall.weights") == weights


def test_a_rejected_change_is_not_made_or_asked_for_again(z, waiting):
    assert z("reject", waiting)["outcome"] == "rejected"
    assert (z("cycle")["results"], z("approvals")["approvals"], links(z)) == ([], [], 0)
    assert "not waiting" in z.error("reject", waiting)


def test_a_person_may_override_the_step_for_one_change(z, mistuned):
    start = z("memory", "eval")["recall"]
    result = evolve(z, "B", "--override", code=3)
    assert (result["outcome"], z("config", "get", "recall.weights")) == ("awaiting_approval", spoiled())
    assert "Past the limits" in in_terminal("approve", result["id"], typed="y\n").stderr
    assert z("memory", "eval")["recall"] > start + 0.3
    latest = z("history")["history"][0]
    assert (latest["outcome"], latest["violations"][0]["rule"]) == ("kept", "step")


def test_undo_keeps_what_was_written_since_and_the_audit_trail(z, db, tmp_path):
    load(z, tmp_path, linkable(3))
    id = z("cycle")["results"][0]["id"]
    later = z("memory", "store", "--entity", "feed", "--value", "module_0.py has moved")["id"]
    z("memory", "link", later, "a0")
    z("memory", "forget", "b2")
    z("undo", id)
    assert [link["id"] for link in z("memory", "show", later)["links"]] == ["a0"]
    assert links(z) == 1
    assert [entry["outcome"] for entry in z("history", id)["history"]] == ["undone", "kept"]
    assert "nothing to undo" in z.error("undo", id)
    assert z("cycle")["results"] == []


def test_steps_are_undone_newest_first_and_end_the_walk(z, db, mistuned):
    before = state(db)
    first, second = (z("cycle")["results"][0]["id"] for _ in range(2))
    assert second in z.error("undo", first)
    z("undo", second)
    z("undo", first)
    assert (state(db), z("config", "get", "recall.weights")) == (before, spoiled())
    assert z("cycle")["results"] == []


@pytest.mark.parametrize("command", ["undo", "approve", "reject", "history"])
def test_an_unknown_id_is_named(z, command):
    assert "rx-nope" in z.error(command, "rx-nope")
