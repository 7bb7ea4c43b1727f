import json
import subprocess
import sys
import time

import pytest
from executors import Scripted
from histories import Claude
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.core import personas
from zouroboros.core.clock import DAY
from zouroboros.core.errors import ZouroborosError
from zouroboros.skills.unstuck import picker
from zouroboros.skills.unstuck.advise import Question, advise
from zouroboros.skills.unstuck.wording import is_same_problem

BLOCKED = "The freight vendor won't let us call their tariff endpoint more than ten times a minute"
PLAN = {"diagnosis": "The limit is per key.", "steps": ["Cache each tariff for a day."]}
SECRET = "ghp_" + "a1B2" * 9


def count(db, table):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize(
    ("persona", "problem"),
    [
        ("hacker", BLOCKED),
        ("hacker", "we cant install anything on the kiosk"),
        ("researcher", "It isn't complex, I just have no idea why the invoice is blank"),
        ("simplifier", "A date picker, and it has grown to thirty options and five layers"),
        ("architect", "Each time I mend the basket, something else falls over"),
        ("contrarian", "Pages load twice as fast and customers are still leaving. Was it worth it?"),
    ],
)
def test_the_persona_suits_the_problem_and_comes_with_its_method(z, persona, problem):
    answer = z("unstuck", "--problem", problem)
    assert (answer["persona"], answer["pattern"], answer["memory"], answer["steps"]) == (persona, None, [], [])
    assert answer["method"] == personas.load(persona).body
    assert "“" in answer["reason"]


def test_a_guess_is_called_a_guess(z):
    answer = z("unstuck", "--problem", "数据库")
    assert answer["persona"] == "researcher" and "best guess" in answer["reason"]


@given(st.text(max_size=200) | st.lists(st.sampled_from(["not", "fix", "i", "tried", "hacker", "."])).map(" ".join))
def test_any_text_ranks_all_five_and_is_the_same_problem_as_itself(text):
    assert sorted(fit.persona for fit in picker.rank(text)) == sorted(picker.SITUATIONS)
    assert is_same_problem(text, text)


def test_all_five_take_a_turn_before_one_returns(z):
    answers = [z("unstuck", "--problem", BLOCKED) for _ in range(7)]
    names = [answer["persona"] for answer in answers]
    assert len(set(names[:5])) == 5 and names[5:] == names[:2]
    assert "ask a person" in answers[5]["reason"]


def test_a_reworded_problem_rotates_and_an_unrelated_one_does_not(z):
    z("unstuck", "--problem", BLOCKED)
    assert z("unstuck", "--problem", "Still rate limited on tariff calls by the freight people")["tried"] == ["hacker"]
    assert z("unstuck", "--problem", "IT won't let us install a compiler on the laptops")["persona"] == "hacker"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I don't understand why the login test fails", "I don't understand why the export test fails"),
        ("Blocked by the Stripe API rate limit", "Blocked by the GitHub API rate limit"),
    ],
)
def test_the_same_form_of_words_is_not_the_same_problem(one, other):
    assert not is_same_problem(one, other)


def test_rotation_is_per_project_and_wears_off(db):
    def ask(project, days):
        return advise(db, Question(BLOCKED), project, time.time() + days * DAY, None).persona

    assert [ask("/a", 0), ask("/b", 0), ask("/a", 8)] == ["hacker"] * 3


@pytest.mark.parametrize(
    ("text", "tried"),
    [
        ("I already tried the hacker approach.", ["hacker"]),
        ("Tried hacker, researcher and simplifier", ["hacker", "researcher", "simplifier"]),
        ("The Hacker persona didn't help", ["hacker"]),
        ("I tried the hacker and it did not work yet", ["hacker"]),
        ("No luck with the contrarian", ["contrarian"]),
        ("I haven't tried the hacker", []),
        ("Our architect did not help", []),
        ("A hacker tried our login", []),
    ],
)
def test_the_text_can_say_what_was_tried(text, tried):
    assert picker.said_to_be_tried(text) == tried


def test_what_was_tried_is_passed_over_and_remembered(z):
    first = z("unstuck", "--problem", f"{BLOCKED}. The hacker got me nowhere.", "--tried", "Researcher")
    assert first["persona"] not in ("hacker", "researcher")
    assert z("unstuck", "--problem", BLOCKED)["tried"] == ["hacker", "researcher", first["persona"]]
    assert z("unstuck", "--problem", BLOCKED, "--persona", "hacker")["persona"] == "hacker"


def test_asking_moves_no_metric_and_a_verdict_counts_once(z, db):
    id = z("unstuck", "--problem", BLOCKED)["id"]
    assert z("track", "stats")["skills"] == []
    z("unstuck", "--did-not-help")
    z("unstuck", "--helped", "--id", id)
    (row,) = z("track", "stats")["skills"]
    assert (row["skill"], row["runs"], row["successes"]) == ("unstuck-lateral", 1, 1)
    assert db.execute("SELECT outcome FROM episodes").fetchall() == [("unknown",)]
    again = z("unstuck", "--problem", BLOCKED)
    assert again["persona"] == "hacker" and "hacker helped" in again["memory"][0]["text"]
    assert z("unstuck", "--problem", BLOCKED)["persona"] != "hacker"


def test_memory_adds_what_is_relevant_to_this_project_only(z, home):
    fact = "ECONNREFUSED means that the postgres container is down"
    z("memory", "store", "--entity", "db", "--value", fact, "--project", home / "shop")
    z("memory", "store", "--entity", "team", "--value", "The seed script is reviewed on Fridays")

    def recalled(problem, project="shop"):
        return [item["text"] for item in z("unstuck", "-p", problem, "--project", home / project)["memory"]]

    problem = "Loading the fixtures on my laptop ends in ECONNREFUSED and I can't see why"
    assert [fact in text for text in recalled(problem)] == [True]
    assert len(recalled("why is the postgres container down?")) == 1
    assert recalled(problem, "other") == recalled("The upload script mangles accents") == []


def test_a_lesson_comes_with_its_error(z, home):
    start = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - DAY))
    for name in "ab":
        session = Claude(name, start=start).prompt("Run it")
        session.shell("python run.py", "bash: python: command not found", 127).shell("python3 run.py").write(home / "t")
    z("ingest", home / "t")
    (lesson,) = z("unstuck", "-p", "I keep getting python: command not found")["memory"]
    assert lesson["kind"] == "lesson" and "python3" in lesson["text"]
    assert z("unstuck", "-p", "My python service has too many layers")["memory"] == []
    assert z("unstuck", "-p", "I can't find the leak in my python service")["memory"] == []


def test_an_executor_adds_steps_and_no_secret_is_sent_or_stored(z, workspace, db):
    model = Scripted(workspace, replies=[PLAN])
    text = z.text("unstuck", "--problem", f"{BLOCKED} with {SECRET}", "--executor", model.name)
    assert "1. Cache each tariff" in text
    assert "You are the Hacker" in model.prompts[0] and BLOCKED in model.prompts[0]
    assert SECRET not in model.prompts[0] + str(db.execute("SELECT * FROM episodes").fetchall())


@pytest.mark.parametrize("script", [{"code": "sys.exit(1)"}, {"replies": ["Try harder."]}])
def test_a_failing_model_is_reported_and_uses_up_no_persona(z, workspace, script):
    model = Scripted(workspace, **script)
    assert "Without --executor" in z.error("unstuck", "--problem", BLOCKED, "--executor", model.name)
    assert z("unstuck", "--problem", BLOCKED)["persona"] == "hacker"


def test_the_host_is_asked_the_same_and_recorded_once(z, db, home):
    command, reply = ("unstuck", "--problem", BLOCKED), home / "answer.json"
    assert z(*command, "--host", code=3) == z(*command, "--host", code=3)
    reply.write_text('{"steps": []}')
    assert "not recorded" in z.error(*command, "--answer", reply)
    assert count(db, "episodes") == 0
    reply.write_text(json.dumps(PLAN))
    answer = z(*command, "--answer", reply)
    assert (answer["persona"], answer["adviser"], answer["steps"]) == ("hacker", "host", PLAN["steps"])
    z.error(*command, "--answer", reply)
    assert count(db, "episodes") == 1


def test_misuse_names_the_mend(z):
    assert "--problem" in z.error("unstuck", "--problem", " ", code=2)
    assert "alone" in z.error("unstuck", "--problem", "x", "--helped", code=2)
    assert "--problem first" in z.error("unstuck", "--helped")
    assert "nope" in z.error("unstuck", "--helped", "--id", "nope")


def test_a_persona_of_the_user_comes_first(z, home, monkeypatch):
    monkeypatch.setenv("ZOUROBOROS_IDENTITY_DIR", str(home))
    (home / "hacker.md").write_text("---\ndescription: >\n  Ours:\n  short\n---\nAsk the platform team.\n")
    assert personas.load("Hacker") == ("hacker", "Ours: short", "Ask the platform team.")
    assert all(listed["description"] for listed in z("unstuck", "--list")["personas"])
    (home / "hacker.md").write_text("---\ndescription: open\n")
    assert "hacker.md: the front matter is never closed" in z.error("unstuck", "--problem", BLOCKED)
    with pytest.raises(ZouroborosError, match="Did you mean architect"):
        personas.load("../architect")


def test_a_problem_loads_nothing_heavy(z):
    z("memory", "store", "--entity", "freight", "--value", "Tariffs change daily")
    command = [sys.executable, "-X", "importtime", "-m", "zouroboros", "unstuck", "--problem", BLOCKED, "--json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    assert "zouroboros.memory.search.ranker" in loaded
    assert not loaded & {"msgspec", "yaml", "rich", "numpy", "zouroboros.engine.stagnation"}
