import json

import pytest
from test_lessons import BLOG, EDIT, NOW, RED, SHOP, play

from zouroboros.core.clock import parse_time
from zouroboros.memory import procedures
from zouroboros.memory.ingest import ingest
from zouroboros.memory.lessons.routines import recurring

CHECKS = ["ruff format .", "ruff check .", "pytest"]
RELEASE = ["./scripts/bump.sh", "make dist", "twine upload dist/*"]


@pytest.fixture
def found(db, tmp_path):
    def found(*histories, until=NOW):
        ingest(db, [history.write(tmp_path / "transcripts") for history in histories])
        return recurring(db, until)

    return found


def insert(db, signature, project, steps):
    row = [signature, signature, project, json.dumps(steps)]
    db.execute("INSERT INTO procedures VALUES (?, 'routine', ?, 1, ?, 'text', ?, 0, NULL)", row)


def test_a_routine_is_found_however_it_was_typed(found):
    chained = ["ruff format . && ruff check . && pytest -k # 2>&1 | tail -5"]
    apart = ["ruff format .", "git status", ("read", "#.py"), "ruff check .", "ruff check .", "pytest tests/#.py"]
    [routine] = found(play(chained, 1), play(apart, 2))
    assert routine[1:] == (SHOP, "Run `ruff format .`, then `ruff check .`, then `pytest`.", CHECKS, 2)
    assert routine.signature.startswith("routine:")


def test_the_best_comes_first_without_its_parts_or_rearrangements(found):
    scripts = [CHECKS] * 3 + [CHECKS[1:], CHECKS[::-1], CHECKS[::-1], RELEASE, RELEASE]
    routines = found(*(play(script, number) for number, script in enumerate(scripts, start=1)))
    assert [(routine.steps, routine.sessions) for routine in routines] == [(CHECKS, 3), (RELEASE, 2)]


def test_a_step_keeps_its_folder(found):
    script = ["make generate", "cd web && npm run build"]
    assert found(play(script, 1), play(script, 2))[0].steps == ["make generate", "(cd web && npm run build)"]


@pytest.mark.parametrize(
    "script",
    [
        ["ls", "git status", "git diff", "cat a.py"],
        ["git add .", "git commit -m #", "git push"],
        ["make lint", EDIT, "make test"],
        ["make lint", ("make test", RED)],
        ["pytest -k a", "pytest -k b", "make test"],
    ],
)
def test_what_is_no_routine(found, script):
    assert found(play(script, 1), play(script, 2)) == []


def test_it_takes_two_sessions_of_one_project(found):
    assert found(play(CHECKS * 3, 1), play(CHECKS, 2, cwd=BLOG)) == []


def test_later_sightings_are_not_used(db, found):
    assert found(*(play(CHECKS, n) for n in (1, 5, 9)), until=parse_time("2026-02-04")) == []
    assert [routine.sessions for routine in recurring(db, parse_time("2026-02-06"))] == [2]


def test_a_procedure_rules_out_its_likes_in_its_own_project(db, found):
    found(play(CHECKS, 1), play(CHECKS, 2))
    insert(db, "one", BLOG, CHECKS)
    assert len(recurring(db, NOW)) == 1
    insert(db, "other", SHOP, ["make lint", "make test"])
    assert recurring(db, NOW) == []


def test_later_work_confirms_or_fails_a_routine(db, found):
    [routine] = found(play(CHECKS, 1), play(CHECKS, 2))
    insert(db, routine.signature, SHOP, routine.steps)
    failing = [*CHECKS[:2], ("pytest", RED)]
    assert found(play([*failing, EDIT, *CHECKS], 3), play(failing, 4)) == []
    assert [procedure.sessions for procedure in procedures.live(db, NOW)] == [3]
    failed = db.execute("SELECT session FROM sightings WHERE signature = ? AND outcome = 'failure'", [routine[0]])
    assert failed.fetchall() == [("s4",)]
