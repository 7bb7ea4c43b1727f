import os
import pty
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from executors import Scripted
from hypothesis import given
from hypothesis import strategies as st
from memories import COMMAND, write_lines
from test_interview_score import CLEAR, CONFLICT, opinion, requests

from zouroboros.core import seed as seeds
from zouroboros.core.errors import ZouroborosError
from zouroboros.memory.database import connect
from zouroboros.skills.interview import questions, replies
from zouroboros.skills.interview.dialogue import Interview

WISH = "Make the site faster"
ANSWERS = {
    "change": "Cache the rendered catalogue in memory",
    "target": "the catalogue page",
    "result": "The catalogue loads in under 300 ms\n$ ./bench.sh catalogue\nA price change shows within a minute",
    "bounds": "Leave the catalogue URLs unchanged",
    "check": "yes",
    "cause": "The profile shows 40 queries for each view",
    "why": "Shoppers leave before the page appears",
    "assumed": "Prices change a few times a day",
    "needed": "Search results",
    "essence": "A queue of people: name, email and position",
    "first": "Bookings have a capacity",
}


@pytest.fixture
def project(home, monkeypatch):
    folder = home / "shop"
    folder.mkdir()
    subprocess.run(["git", "init", "-q", folder], check=True)
    (folder / "pyproject.toml").write_text("[tool.pytest.ini_options]\n")
    (folder / "catalogue.py").write_text("open('ran', 'w')\ndef render_all(): ...\n")
    monkeypatch.chdir(folder)
    return folder


def through(z, *start, **changed):
    """Every step of an interview that is given the answers above."""
    steps = [z("interview", "start", *start)]
    while question := steps[-1]["question"]:
        steps.append(z("interview", "answer", (ANSWERS | changed)[question["topic"]]))
    return steps


def topics(steps):
    return [step["question"]["topic"] for step in steps[:-1]]


def test_a_wish_becomes_a_seed_of_the_actual_answers(z, project):
    steps = through(z, WISH)
    assert 5 <= len(steps) - 1 <= 8 and steps[-1]["ready"]
    assert topics(steps)[0] == "change" and steps[0]["remaining"][:2] == ["change", "target"]
    assert {step["question"]["kind"] for step in steps[:-1]} == {"gap", "socratic", "ontological"}
    seed = seeds.load(Path(z("interview", "seed")["path"]))
    assert ANSWERS["change"] in seed.goal and ANSWERS["bounds"] in seed.constraints
    assert {c.text: c.check for c in seed.criteria} == {
        ANSWERS["change"]: None,
        "The catalogue loads in under 300 ms": "./bench.sh catalogue",
        "A price change shows within a minute": None,
        "`pytest` exits 0": "pytest",
    }
    assert ANSWERS["assumed"] in seed.assumptions and ANSWERS["why"] in seed.evaluation_principles[-1].description


def test_the_parts_of_a_new_thing_become_its_ontology(z):
    through(z, "Add a waiting list")
    ontology = z("interview", "seed")["seed"]["ontology"]
    assert ontology["name"] == "waiting list"
    assert [field["name"] for field in ontology["fields"]] == ["name", "email", "position"]


def test_a_trivial_job_gets_no_question(z, project):
    job = 'Fix the typo "teh" to "the" in README.md'
    assert z("interview", "start", job)["status"] == "finished"
    assert z("interview", "seed")["seed"]["acceptance_criteria"] == [job]


def test_what_the_repository_shows_is_not_asked(z, project):
    step = z("interview", "start", "Speed up render_all()")
    assert step["found"]["named"] == ["render_all in catalogue.py"] and "target" not in step["remaining"]
    assert not (project / "ran").exists()
    z("interview", "start", "Improve the catalogue")
    assert z("interview", "answer", "skip")["found"]["likely"] == ["catalogue.py"]


def test_decisions_are_remembered_and_not_asked_again_in_that_project(z, project, db, monkeypatch, home):
    through(z, WISH)
    first = z("interview", "seed")
    assert z("interview", "seed") == first
    assert db.execute("SELECT kind, outcome FROM episodes").fetchall() == [("interview", "unknown")]
    assert "bounds" not in topics(through(z, "Improve the catalogue URLs"))
    assert any("from memory" in text for text in z("interview", "seed")["seed"]["assumptions"])
    monkeypatch.chdir(home)
    assert z("interview", "start", "Improve the catalogue URLs")["found"]["remembered"] == []


def test_not_knowing_states_an_assumption_and_accepts_no_command(z, project):
    through(z, WISH, **dict.fromkeys(ANSWERS, "I don't know"))
    seed = z("interview", "seed")["seed"]
    assert seed["acceptance_criteria"] == [WISH]
    assert any(text.startswith("Suggested, and not confirmed") for text in seed["assumptions"])


def test_passing_tests_are_never_the_only_criterion(z, project):
    through(z, WISH, **dict.fromkeys(ANSWERS, "skip") | {"check": "yes"})
    assert z("interview", "seed")["seed"]["acceptance_criteria"][0] == WISH


def test_a_check_in_words_is_an_assumption(z):
    through(z, WISH, check="I will look at it by hand")
    seed = z("interview", "seed")["seed"]
    assert "by hand" in str(seed["assumptions"]) and "by hand" not in str(seed["acceptance_criteria"])


def test_a_vague_answer_is_followed_up_once(z):
    assert topics(through(z, WISH, change="just make it better")).count("change") == 2


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("pytest tests/a.py -k 'not slow'", "pytest tests/a.py -k 'not slow'"),
        ("run `./check.sh`", "./check.sh"),
        ("make test", "make test"),
        ("make sure it works", None),
        ("test manually", None),
        ("`parse()` returns `None`", None),
        ("curl -u a:[REDACTED] localhost", None),
    ],
)
def test_prose_is_not_taken_for_a_command(line, command):
    assert replies.command(line) == command


@given(requests, st.lists(st.sampled_from([*ANSWERS.values(), "skip", "idk", "no", "done", "", "better"]) | st.text()))
def test_every_interview_ends_in_a_seed_and_never_swings_back(text, said):
    with tempfile.TemporaryDirectory() as name, closing(connect(Path(name) / "memory.db")) as db:
        talk = Interview.start(db, Path(name), text, None)
        for reply in [*said, *["hmm"] * questions.CAP][: questions.CAP]:
            if talk.now.question:
                talk = Interview(db, talk.id)
                talk.answer(reply, None)
        levels = [turn.clarity.ambiguity for turn in talk.turns]
        assert talk.now.question is None and levels == sorted(levels, reverse=True)
        seed, path = talk.write_seed(Path(name))
        assert seeds.load(path) == seed and "TODO" not in path.read_text()
        assert all(any(c.check in reply for reply in said) for c in seed.criteria if c.check)


def test_a_revision_names_its_parent_and_leaves_it_alone(z, project):
    through(z, WISH)
    parent = z("interview", "seed")
    z("interview", "start", CLEAR, "--revise", parent["path"])
    assert "never overwritten" in z.error("interview", "seed", "-o", parent["path"])
    child = z("interview", "seed")["seed"]
    assert child["parent"] == parent["seed"]["id"] == seeds.load(Path(parent["path"])).id
    assert child["acceptance_criteria"] == [*parent["seed"]["acceptance_criteria"], CLEAR]


def test_an_answer_lands_on_its_own_question_or_nowhere(z, db):
    assert "interview start" in z.error("interview", "answer", "yes")
    id = z("interview", "start", WISH)["id"]
    stale = Interview(db, id)
    step = z("interview", "answer", "Use token=ghp_" + "a1B2" * 9, "--question", 1)
    assert "not open" in z.error("interview", "answer", "again", "--question", 1)
    with pytest.raises(ZouroborosError, match="answered elsewhere"):
        stale.answer("skip", None)
    assert z("interview", "start", "--resume") == step
    assert "a1B2" not in str(db.execute("SELECT step FROM run_steps").fetchall())
    assert z("interview", "answer", "done")["status"] == "finished"
    assert "is over" in z.error("interview", "answer", "one more thing")


def asks(topic, question, suggestion="", **judged):
    return opinion(**judged) | {"next": {"topic": topic, "question": question, "suggestion": suggestion}}


def test_the_host_words_the_questions_and_nothing_is_recorded_twice(z, home, db):
    def hosted(*command, reply):
        assert z(*command, "--host", code=3) == z(*command, "--host", code=3)
        return z(*command, "--answer", write_lines(home / "a.json", [reply]))

    step = hosted("interview", "start", WISH, reply=asks("target", "Which page is slow?", "the catalogue"))
    assert step["question"]["text"] == "Which page is slow?"
    step = hosted("interview", "answer", "yes", reply=asks("check", "May I run this?", "rm -r build"))
    assert step["question"]["suggestion"] is None
    assert db.execute("SELECT count(*) FROM runs WHERE kind = 'interview'").fetchone() == (1,)
    assert [reply.text for reply in Interview(db, step["id"]).replies] == ["the catalogue"]


def test_a_contradiction_is_asked_about_and_the_ruling_is_a_constraint(z, workspace):
    sides = ["for 10 years", "after 30 days"]
    Scripted(workspace, replies=[opinion(conflict=sides)])
    assert z("interview", "start", CONFLICT, "--executor", "scripted")["question"]["topic"] == "conflict"
    assert z("interview", "answer", "The 10 years win")["ready"]
    assert "Where requirements conflict: The 10 years win" in z("interview", "seed")["seed"]["constraints"]


def test_a_contradiction_that_is_skipped_stays_open(z, workspace):
    Scripted(workspace, replies=[opinion(conflict=["for 10 years", "after 30 days"])])
    z("interview", "start", CONFLICT, "--executor", "scripted")
    assert not z("interview", "answer", "skip")["ready"]
    assert any("conflict" in text for text in z("interview", "seed")["seed"]["assumptions"])


def test_the_interview_goes_on_when_the_model_fails(z, workspace):
    Scripted(workspace, code="sys.exit(1)")
    step = z("interview", "start", WISH, "--executor", "scripted")
    assert step["model_error"] and step["question"]["topic"] == "change"


def typing(arguments, keys):
    """Run in a terminal, typing each item of `keys` at a prompt. Returns the screen."""
    ours, theirs = pty.openpty()
    command, screen = [*COMMAND, "interview", "start", *arguments], b""
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"}):
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal:
            try:
                while fresh := terminal.read(4096):
                    screen += fresh
                    if screen.endswith((b"\n> ", b"\n. ")):
                        terminal.write(keys.pop(0).encode())
            except OSError:  # the other end has closed
                pass
    return screen.decode()


def test_a_terminal_takes_several_lines_pauses_and_has_history_after_resuming(z, db, home):
    screen = typing([WISH], ["Cache the catalogue \\\n", "Compress the photos\n", "\x04"])
    assert "questions left" in screen and "Paused" in screen
    assert "Wrote" in typing(["--resume", "-o", "seed.yaml"], ["\x10\n", "done\n"])
    said = [reply.text for reply in Interview.latest(db, None).replies]
    assert said == ["Cache the catalogue\nCompress the photos", "Compress the photos", ""]
    assert "Compress the photos" in seeds.load(home / "seed.yaml").goal
