from test_lessons import ABSENT, NOW, RED, play

from zouroboros.core.clock import parse_time
from zouroboros.memory import tracker
from zouroboros.memory.ingest import ingest
from zouroboros.memory.lessons.causes import group_failures


def counts(causes):
    return [cause[:3] for cause in causes]


def test_failures_are_grouped_commonest_first(db, tmp_path):
    script = [("pytest -k #", RED), ("read", "#.py", ABSENT), ("cat a", "cat: a: No such file or directory"), "ls"]
    ingest(db, [play(script, number).declined("rm x").write(tmp_path) for number in (1, 2, 3, 4)])
    causes = group_failures(db, parse_time("2026-02-02"), NOW)
    assert counts(causes) == [("A file or folder does not exist", 6, 3), ("A test failed", 3, 3)]
    assert causes[0].examples == [
        "cat a: cat: a: No such file or directory",
        "Read cart.py: File does not exist.",
        "Read orders.py: File does not exist.",
    ]
    assert group_failures(db, 0, parse_time("2026-01-31")) == []


def test_tracked_failures_group_by_their_message(db):
    tracker.record(
        db,
        [
            tracker.Execution("1", "deploy", "failure", 10, error="Quota of 5 exhausted for 'eu-west'"),
            tracker.Execution("2", "deploy", "failure", 11, error="Quota of 12 exhausted for 'us-east'" + " " * 500),
            tracker.Execution("3", "deploy", "failure", 12),
            tracker.Execution("4", "deploy", "success", 13),
            tracker.Execution("5", "deploy", "failure", 14, error="its tool calls count instead", session="s1"),
        ],
    )
    assert counts(group_failures(db, 0, NOW)) == [
        ('Failed with "Quota of … exhausted for …"', 2, 0),
        ("Failed without a message", 1, 0),
    ]
