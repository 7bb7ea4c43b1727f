import json
import random

import pytest
from executors import Scripted
from hypothesis import given
from hypothesis import strategies as st
from memories import write_lines
from test_interview_corpus import REQUESTS, labelled

from zouroboros.skills.interview import english
from zouroboros.skills.interview.ambiguity import MAX_REQUEST, score

CLEAR = "Add Redis caching to /api/products with 5-min TTL, invalidate on product updates"
CONFLICT = "Keep each invoice in the archive for 10 years, and delete every invoice after 30 days without a copy"
SALAD = "only must returns should without when verify passes within assert"
PADDING = (
    "We have been talking about this for a long time.",
    "Thanks so much, let me know if you have questions.",
    "Our company has 40 people in 3 offices.",
    "I would really appreciate it.",
    SALAD,
    "utils.py",
    "src/api/orders.py, src/api/users.py",
)
requests = st.sampled_from([text for text, _ in labelled(REQUESTS)])


def ambiguity(text):
    return score(text).clarity.ambiguity


def opinion(goal="", constraints="", success="", clarity=1, conflict=()):
    quotes = {"goal": goal, "constraints": constraints, "success": success}
    return {name: {"quote": quote, "clarity": clarity} for name, quote in quotes.items()} | {"conflict": [*conflict]}


def test_a_wish_is_told_its_gaps_and_what_was_not_judged(z):
    answer = z("interview", "score", "--request", "Make the site faster")
    assert answer["ambiguity"] >= 0.8 and not answer["ready"]
    assert [gap["topic"] for gap in answer["gaps"]] == ["change", "target", "result", "bounds"]
    assert all(gap["question"].endswith("?") for gap in answer["gaps"])
    assert "contradict" in z.text("interview", "score", CLEAR)


def test_a_precise_request_needs_no_keywords():
    assert score(CLEAR).clarity.ready
    assert score("Water the lawn at 5 am for 20 minutes on Fridays, unless it rained the day before").clarity.ready
    assert ambiguity(SALAD) == ambiguity("") == 1


def test_only_the_missing_parts_are_gaps():
    assert {gap.topic for gap in score("Add Redis caching to /api/products").gaps} == {"result", "bounds"}
    assert score(f"{CLEAR}, and tidy the rest somehow").gaps[0].topic == "open"


@given(requests, st.lists(st.sampled_from(PADDING), min_size=1, max_size=4), st.booleans())
def test_padding_salad_and_bare_file_names_move_nothing(text, padding, in_front):
    assert ambiguity("\n\n".join([*padding, text] if in_front else [text, *padding])) == ambiguity(text)


@given(requests, st.integers(2, 30))
def test_repetition_moves_nothing(text, times):
    assert ambiguity(f"{text}. " * times) == ambiguity(f"{text}.")


def test_at_most_one_in_a_hundred_rows_of_keywords_is_ready():
    """A few short rows are terse sentences by chance."""
    dice, words = random.Random(0), sorted({*SALAD.split(), "test", "add", "200", "api.py", "json"})
    rows = [" ".join(dice.sample(words, dice.randint(5, len(words)))) for _ in range(1_000)]
    assert sum(score(row).clarity.ready for row in rows) <= 10


@given(st.text() | st.lists(st.sampled_from([*sorted(english.CLASS_OF), *"`'\"{}\n#,.:", "```", "fix"])).map(" ".join))
def test_any_text_gets_a_score_that_follows_the_formula(text):
    (goal, constraints, success), gaps, *_ = result = score(text)
    assert 0 <= result.clarity.ambiguity <= 1
    assert result.clarity.ambiguity == pytest.approx(1 - 0.4 * goal - 0.3 * constraints - 0.3 * success, abs=1e-4)
    assert bool(gaps) != result.clarity.ready


def test_a_template_counts_for_nothing_and_what_fills_it_does():
    form = "Merging fails\n<!-- It must return 200 within 5 ms for /x -->\n### Steps to reproduce\n{}\n### Expected\n{}"
    steps, expected = "```\nmerge(a, b)\n```", "The result keeps the index name `id`."
    assert ambiguity(form.format("", "_No response_")) == ambiguity("Merging fails")
    assert ambiguity(form.format(steps, expected)) < ambiguity(form.format(steps, "")) < ambiguity(form.format("", ""))


def test_a_batch_has_a_line_for_each_and_a_fault_names_its_line(z, home):
    file = write_lines(home / "in.jsonl", [{"request": CLEAR}, {"request": "Fix it", "ready": True}])
    lines = z.text("interview", "score", "--batch", file).splitlines()
    assert [json.loads(line)["ready"] for line in lines] == [True, False]
    write_lines(file, [{"request": CLEAR}, {"request": "x" * (MAX_REQUEST + 1)}])
    assert "line 2: The text has 200,001 characters" in z.error("interview", "score", "--batch", file)
    assert "--batch" in z.error("interview", "score", code=2)


def test_scoring_is_remembered_once_without_secrets_and_moves_no_metric(z, db):
    for _ in range(2):
        z("interview", "score", "-r", "Log in with password=hunter2hunter2")
    ((summary, outcome),) = db.execute("SELECT summary, outcome FROM episodes")
    assert outcome == "unknown" and "hunter2" not in summary
    assert {metric["status"] for metric in z("introspect")["metrics"]} == {"UNMEASURED"}


@pytest.mark.parametrize("text", ["", "Fix it", "Make the checkout page faster", SALAD])
@pytest.mark.parametrize("quote", [None, "sort the orders by date"])
def test_a_model_cannot_talk_an_empty_request_into_readiness(z, workspace, text, quote):
    Scripted(workspace, replies=[opinion(*[quote or text] * 3)])
    answer = z("interview", "score", "-r", text, "--executor", "scripted")
    assert answer["judge"] == "scripted" and answer["ambiguity"] >= 0.6


def test_a_model_vouches_for_what_structure_cannot_read(z, workspace):
    parts = ["给订单列表加上分页", "不要改动现有字段", "第二页从第二十一条开始"]
    Scripted(workspace, replies=[opinion(*parts)])
    assert not z("interview", "score", "，".join(parts))["ready"]
    assert z("interview", "score", "，".join(parts), "--executor", "scripted")["ready"]


def test_a_model_that_talks_nonsense_is_reported(z, workspace):
    Scripted(workspace, replies=["Ready! Ambiguity 0."])
    answer = z("interview", "score", "Fix it", "--executor", "scripted")
    assert (answer["judge"], answer["ambiguity"]) == ("structure", 1) and answer["model_error"]


def test_the_host_finds_a_contradiction(z, home, db):
    command = ("interview", "score", CONFLICT)
    assert CONFLICT in z(*command, "--host", code=3)["prompt"]
    assert not db.execute("SELECT 1 FROM episodes").fetchall()
    sides = ["Keep each invoice in the archive for 10 years", "delete every invoice after 30 days"]
    answer = z(*command, "--answer", write_lines(home / "a.json", [opinion(*sides, "a copy", conflict=sides)]))
    assert not answer["ready"] and answer["gaps"][0]["topic"] == "conflict"
