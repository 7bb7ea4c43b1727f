"""Storing, superseding, expiring, linking and recalling, through the command line."""

import subprocess
import time

import pytest
from histories import Claude
from hypothesis import given
from hypothesis import strategies as st
from memories import load, write_lines

from zouroboros.core.clock import DAY, iso
from zouroboros.memory import database, facts, names


def store(z, entity, value, *flags):
    return z("memory", "store", "--entity", entity, "--value", value, *flags)["id"]


def found(z, query, *flags):
    return [result["text"] for result in z("memory", "search", query, *flags)["results"]]


def repository(path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q", path], check=True)
    subprocess.run([*git, "-C", path, "commit", "-qm", "start", "--allow-empty"], check=True)
    return path


def test_a_new_value_supersedes_the_old_and_history_stays(z):
    store(z, "db", "We use MySQL", "--key", "engine")
    new = store(z, "DB", "We use Postgres", "--key", "Engine")
    assert found(z, "db engine MySQL") == ["We use Postgres"]
    history = z("memory", "show", new)["history"]
    assert [(fact["text"], fact["status"]) for fact in history] == [
        ("We use MySQL", "superseded"),
        ("We use Postgres", "live"),
    ]
    store(z, "db", "We use MySQL", "--key", "engine")
    assert found(z, "db engine Postgres") == ["We use MySQL"]
    assert len(z("memory", "show", new)["history"]) == 3


def test_unrelated_facts_do_not_retire_each_other(z, tmp_path):
    store(z, "db", "port one", "--key", "port")
    store(z, "db", "port two", "--key", "port", "--project", tmp_path)
    store(z, "cache", "port three", "--key", "port")
    store(z, "db", "port four", "--key", "replica")
    store(z, "db", "port five")
    store(z, "db", "port six")
    assert len(found(z, "port")) == 6


@given(st.permutations(range(6)))
def test_the_newest_value_is_current_in_whatever_order_they_arrive(tmp_path_factory, order):
    db = database.connect(tmp_path_factory.getbasetemp() / "orders.db")
    db.execute("BEGIN")
    facts.add(db, [facts.Fact(f"value {n}", 100.0 + n, entity="e", key="k") for n in order])
    for n in range(6):
        assert db.execute(f"SELECT text FROM facts WHERE {database.LIVE}", {"as_of": 100.5 + n}).fetchall() == [
            (f"value {n}",)
        ]
    db.close()


def test_restatements_merge_but_different_statements_do_not(z):
    ids = {store(z, "style", text) for text in ("We indent with tabs.", "we indent  with tabs", "We indent with tabs!")}
    assert len(ids) == 1
    assert len({store(z, "style", text) for text in ("Use C", "Use C++", "x < 1.5", "x > 1.5", "x > 15")}) == 5
    assert len({store(z, "shell", text) for text in ("ls -a", "ls -A", "cd .", "cd ..")}) == 4
    store(z, "git", "Trunk", "--key", "branch")
    store(z, "git", "trunk", "--key", "branch")
    assert found(z, "git branch") == ["trunk"]


@pytest.mark.parametrize(("decay", "days"), [("stable", 90), ("active", 14), ("session", 1), ("checkpoint", 1 / 6)])
def test_expiry_hides_and_never_deletes(z, tmp_path, decay, days):
    ages = {"young": days * 0.99, "old": days * 1.01}
    load(
        z,
        tmp_path,
        [
            {"id": id, "text": f"{id} note", "decay": decay, "created_at": iso(time.time() - age * DAY)}
            for id, age in ages.items()
        ],
    )
    assert found(z, "note") == ["young note"]
    assert z("memory", "show", "old")["status"] == "expired"


def test_a_fact_with_no_decay_class_never_expires_and_a_restatement_renews(z, tmp_path):
    old = {"entity": "e", "created_at": "2001-01-01"}
    load(z, tmp_path, [old | {"text": "lasting note"}, old | {"text": "passing note", "decay": "active"}])
    assert found(z, "note") == ["lasting note"]
    store(z, "e", "passing note", "--decay", "active")
    assert (len(found(z, "note")), z("memory", "stats")["facts"]) == (2, 2)


def test_a_worktree_is_the_same_project_and_another_repository_is_not(z, tmp_path, monkeypatch):
    shop, blog = repository(tmp_path / "shop"), repository(tmp_path / "blog")
    subprocess.run(["git", "-C", shop, "worktree", "add", "-q", tmp_path / "feature"], check=True)
    store(z, "deploy", "deploy the shop", "--project", tmp_path / "feature")
    store(z, "deploy", "deploy the blog", "--project", blog)
    store(z, "deploy", "deploy on weekdays")
    assert len(found(z, "deploy")) == 3
    (shop / "src").mkdir()
    monkeypatch.chdir(shop / "src")
    assert sorted(found(z, "deploy")) == ["deploy on weekdays", "deploy the shop"]


@pytest.mark.parametrize("query", ["it's", "a/b", '"', "--no-stat", "NEAR(", "*", "", "数据库"])
def test_any_text_is_a_query(z, query):
    store(z, "notes", "it's in a/b: 我们的数据库, use --no-stat")
    assert bool(found(z, query)) == (query in ("a/b", "--no-stat", "数据库", "it's"))


def test_batch_prints_a_line_for_each_query_and_explain_adds_up(z, tmp_path):
    store(z, "mailer", "The mailer retries three times")
    queries = write_lines(tmp_path / "q.jsonl", [{"query": "mailer retries"}, {"query": "zebra", "expected": []}])
    assert [line.count('"score"') for line in z.text("memory", "search", "--batch", queries).splitlines()] == [1, 0]
    (result,) = z("memory", "search", "mailer retries", "--explain")["results"]
    assert sum(result["shares"].values()) == pytest.approx(result["score"])
    assert "text +" in z.text("memory", "search", "mailer retries", "--explain")


def test_wikilinks_join_facts_in_either_order_and_paths_follow_them(z):
    store(z, "checkout", "Sends receipts through [[Mailer]]")
    store(z, "mailer", "Queues mail in [[redis|the cache]]")
    store(z, "mailer", "Retries three times")
    store(z, "redis", "Runs on port 6379")
    store(z, "island", "if [[ -f redis ]] is shell, and no link")
    assert z("memory", "stats")["links"] == 2
    assert [step["entity"] for step in z("memory", "path", "redis", "checkout")["path"]] == [
        "redis",
        "mailer",
        "checkout",
    ]
    assert z("memory", "path", "checkout", "redis", "--max-depth", "1")["path"] == []
    assert z("memory", "path", "checkout", "island")["path"] == []
    z("memory", "link", "island", "redis", "--relation", "depends_on")
    assert "depends_on" in z.text("memory", "path", "checkout", "island")
    assert "no fact or entity 'atlantis'" in z.error("memory", "path", "checkout", "atlantis")


@given(st.text(max_size=200))
def test_every_name_stands_in_its_text(text):
    assert all(name.lower() in text.lower() for name in names.symbols(text) | names.proper_nouns(text))


def test_feedback_moves_the_ranking_and_feeds_the_cases_without_scoring_itself(z, tmp_path):
    load(z, tmp_path, [{"id": f"f{n}", "text": f"timeout setting {n:02}"} for n in range(12)])
    order = [result["id"] for result in z("memory", "search", "timeout", "--limit", "12")["results"]]
    z("memory", "feedback", order[-1], "--query", "timeout", "--used")
    z("memory", "feedback", order[0], "--query", "timeout", "--wrong")
    after = [result["id"] for result in z("memory", "search", "timeout", "--limit", "12")["results"]]
    assert (after[0], after[-1]) == (order[-1], order[0])
    assert (z("memory", "eval")["cases"], z("memory", "eval")["recall"]) == (1, 0)
    z("memory", "feedback", order[-1], "--query", "Timeout", "--wrong")
    assert z("memory", "eval")["cases"] == 0


def test_a_case_scores_the_share_of_need(z, tmp_path):
    texts = [{"id": "a", "text": "apple pie"}, {"id": "b", "text": "zebra"}, {"id": 7, "text": "yak"}]
    load(z, tmp_path, texts, [{"query": "apple", "expected": ["a", "b", 7], "need": need} for need in (1, 2, None)])
    assert sorted(z("memory", "eval")["scores"].values()) == pytest.approx([1 / 3, 1 / 2, 1])


def test_context_says_where_this_project_left_off(z, tmp_path):
    shop = str(repository(tmp_path / "shop"))
    work = Claude("s", cwd=shop).prompt("Move the invoices to the new schema").edit(f"{shop}/a.py")
    z("ingest", work.reply("The invoices table is migrated; credit notes still use the old schema.").write(tmp_path))
    store(z, "db", "We use Postgres", "--key", "engine", "--project", shop)
    store(z, "db", "We use MongoDB", "--key", "engine", "--project", tmp_path / "blog")
    done, _ = (z("memory", "loops", "add", title, "--project", shop)["id"] for title in ("Rotate keys", "Fix refunds"))
    z("memory", "loops", "resolve", done)
    brief = z.text("memory", "context", "--project", shop)
    assert all(part in brief for part in ("Move the invoices", "credit notes", "Postgres", "Fix refunds"))
    assert "MongoDB" not in brief and "Rotate" not in brief
    assert len(z("memory", "loops", "list", "--all")["loops"]) == 2


def test_episodes_and_procedures_are_added_listed_and_resolved(z):
    episode = z("memory", "episodes", "add", "The nightly import broke", "--outcome", "failure")["id"]
    z("memory", "episodes", "resolve", episode)
    assert [e["outcome"] for e in z("memory", "episodes", "list")["episodes"]] == ["resolved"]
    added = [z("memory", "procedures", "add", "Release", "--step", step) for step in ("make", "make", "make dist")]
    assert [each["version"] for each in added] == [1, 1, 2]
    assert [p["steps"] for p in z("memory", "procedures", "list")["procedures"]] == [["make dist"]]
    z("memory", "procedures", "resolve", added[0]["id"])
    assert z("memory", "procedures", "list")["procedures"] == []
    assert len(z("memory", "procedures", "show", added[0]["id"])["versions"]) == 2


def test_secrets_are_redacted_on_every_way_in(z, workspace, tmp_path):
    secret, plain = "ghp_" + "a1B2" * 9, "tr0ub4dor" + "Xq7"
    store(z, secret, f"token {secret}", "--key", secret)
    store(z, "db", f"{plain} and more", "--key", "password")
    store(z, "db_token", plain)
    load(z, tmp_path, [{"text": secret, "source": secret}], [{"query": secret, "expected": ["a"]}])
    z("track", "record", "--skill", "deploy", "--outcome", "failure", "--error", secret)
    z("memory", "loops", "add", secret)
    z("memory", "episodes", "add", secret)
    z("memory", "procedures", "add", secret, "--step", secret)
    z("cycle")
    stored = b"".join(path.read_bytes() for path in workspace.state.rglob("*") if path.is_file()).lower()
    assert secret[4:].lower().encode() not in stored and plain.lower().encode() not in stored


def test_text_stays_text(z, home):
    hostile = "`touch pwned` $(touch pwned) [red]x[/red] \x1b[2J'; DROP TABLE facts; --"
    z("track", "record", "--skill", "deploy", "--outcome", "FAILURE", "--error", hostile, "--duration", "20")
    assert z("track", "failures")["failures"][0]["error"] == hostile
    assert "[red]x[/red] [2J" in z.text("track", "failures")
    assert z("track", "stats")["skills"][0]["success_rate"] == 0
    assert not (home / "pwned").exists()
