"""When a lesson begins, what confirms it, and that the order of arrival changes nothing."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_lessons import BLOG, NO_LESSONS, NOW, SHELL_LESSONS, SHOP, TOOL_LESSONS, WRONG_FILE, WRONG_PYTHON, play

from zouroboros.core.clock import day, parse_time
from zouroboros.core.work import Call
from zouroboros.memory import procedures
from zouroboros.memory.ingest import ingest
from zouroboros.memory.lessons import learn
from zouroboros.memory.lessons.causes import group_failures
from zouroboros.memory.lessons.routines import recurring

WRONG_FLAG = [("git show --no-stat #", "fatal: unrecognized argument: --no-stat"), "git show #"]


@pytest.fixture
def add(db, tmp_path):
    return lambda *histories: ingest(db, [history.write(tmp_path / "transcripts") for history in histories])


def test_a_lesson_begins_when_the_evidence_suffices(db, add):
    add(play(WRONG_FILE[:1], 1), play(WRONG_FILE[:1], 3), play(WRONG_FILE, 5), play(WRONG_FILE, 7))
    counts = [[p.sessions for p in procedures.live(db, parse_time(f"2026-02-0{n}"))] for n in (4, 6, 8)]
    assert counts == [[], [3], [4]]


@pytest.mark.parametrize("use_arrives_first", [True, False])
@pytest.mark.parametrize(
    ("script", "use", "near_miss"),
    [
        (WRONG_FILE, "cat config.yaml", ("read", "old/config.yaml")),
        (WRONG_PYTHON, "python3 -c pass", "echo python3"),
        (WRONG_PYTHON, "python3 -c pass", ("python3 x.py", "boom")),
        (WRONG_FLAG, "git show HEAD", "git status"),
    ],
)
def test_only_a_successful_use_of_the_right_form_confirms(db, add, script, use, near_miss, use_arrives_first):
    batches = [[play(script, 1), play(script, 2)], [play([use], 6), play([near_miss], 9)]]
    for batch in reversed(batches) if use_arrives_first else batches:
        add(*batch)
    [lesson] = procedures.live(db, NOW)
    assert (lesson.sessions, day(lesson.confirmed_at)) == (2, "2026-02-06")


def test_another_projects_file_confirms_nothing(db, add):
    add(play(WRONG_FILE, 1), play(WRONG_FILE, 2), play(WRONG_FILE[1:], 6, cwd=BLOG))
    assert day(procedures.live(db, NOW)[0].confirmed_at) == "2026-02-02"


def test_a_fix_may_arrive_when_the_transcript_has_grown(db, add):
    add(play(WRONG_FILE[:1], 1), play(WRONG_FILE[:1], 2))
    assert procedures.live(db, NOW) == []
    add(play(WRONG_FILE, 2))
    assert len(procedures.live(db, NOW)) == 1


def test_a_lesson_goes_with_its_evidence(db, add):
    add(play(WRONG_FILE, 1), play(WRONG_FILE, 2))
    db.execute("DELETE FROM tool_calls WHERE session = 's2'")
    learn(db, ["s2"])
    assert db.execute("SELECT text FROM procedures").fetchall() == []
    assert db.execute("SELECT * FROM sightings WHERE signature GLOB 'lesson:*'").fetchall() == []


def test_an_archived_lesson_stays_archived(db, add):
    add(play(WRONG_FILE, 1), play(WRONG_FILE, 2))
    db.execute("UPDATE procedures SET archived_at = ?", [parse_time("2026-02-03")])
    add(play(WRONG_FILE, 4))
    assert procedures.live(db, NOW) == []


SCRIPTS = [script for _, _, script in SHELL_LESSONS + TOOL_LESSONS] + list(NO_LESSONS.values())
SESSIONS = [f"s{number}" for number in range(1, 7)]


def derived(db):
    return [sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in ("procedures", "sightings")]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(data=st.data())
def test_order_and_batching_make_no_difference(db, tmp_path_factory, data):
    scripts = data.draw(st.lists(st.sampled_from(SCRIPTS), min_size=1, max_size=3))
    pieces = st.sampled_from([piece for script in scripts for piece in (script, script, script[:1], script[1:])])
    folder = tmp_path_factory.mktemp("transcripts")
    paths = []
    for number in range(1, len(SESSIONS) + 1):
        script = [step for piece in data.draw(st.lists(pieces, min_size=1, max_size=3)) for step in piece]
        paths.append(play(script, number, cwd=data.draw(st.sampled_from([SHOP, SHOP, BLOG]))).write(folder))
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as whole:
        db.backup(whole)
        ingest(whole, paths)
        expected = derived(whole)
        learn(whole, data.draw(st.sets(st.sampled_from(SESSIONS))))
        assert derived(whole) == expected
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as piecemeal:
        db.backup(piecemeal)
        shuffled = data.draw(st.permutations(paths))
        size = data.draw(st.integers(1, 3))
        for start in range(0, len(shuffled), size):
            ingest(piecemeal, shuffled[start : start + size])
        assert derived(piecemeal) == expected


STEPS = [step for script in SCRIPTS for step in script if not isinstance(step, str) and isinstance(step[1], str)]
WORDS = sorted({word for step in STEPS for word in step[0].split()} | {"''", "env", "A=1", "export", "-", "..", "\n"})
odd_calls = st.builds(
    Call,
    turn=st.integers(0, 1),
    at=st.sampled_from([1.0, 2.0]),
    thread=st.just(""),
    project=st.sampled_from([None, "/", SHOP]),
    cwd=st.sampled_from([None, "relative", SHOP, f"{SHOP}/.worktrees/", "C:\\code"]),
    kind=st.sampled_from(["shell", "shell", "shell", "read", "edit", "search", "skill", "other"]),
    tool=st.sampled_from(["Read", "mcp__a__b", ""]),
    target=st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join),
    arguments=st.sampled_from(["{}", "[1]", "null", "{", '{"a": null}', '{"a": [1], "b": 2}']),
    outcome=st.sampled_from(["success", "failure"]),
    output=st.sampled_from(["", "\n", *(step[-1] for step in STEPS)]),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(odd_calls, min_size=4, max_size=12))
def test_odd_calls_give_short_lessons_or_none(db, calls):
    db.execute("DELETE FROM tool_calls")
    rows = [call._replace(id=f"{s}-{n}", session=s) for s in ("a", "b") for n, call in enumerate(calls)]
    db.executemany(f"INSERT INTO tool_calls ({', '.join(Call._fields)}) VALUES ({', '.join('?' * 13)})", rows)
    learn(db, ["a", "b"])
    assert all(len(p.text) < 400 and p.text.isprintable() for p in [*procedures.live(db, 3), *recurring(db, 3)])
    assert sum(cause.failures for cause in group_failures(db, 0, 3)) == sum(row.outcome == "failure" for row in rows)
