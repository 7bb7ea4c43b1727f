import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.engine.stagnation import Step, detect, without_noise


def pattern(steps):
    stall = detect(steps)
    return stall and stall.pattern


def scored(*scores):
    return [Step(f"attempt {n}", "measured", score) for n, score in enumerate(scores)]


def edit_and_test(results):
    return [s for n, result in enumerate(results) for s in (Step(f"edit tax.py #{n}", "ok"), Step("pytest", result))]


POLL = Step("gh run view 7", "status: in_progress")
RED = "FAILED test_tax.py::test_rounding - assert 10 == 11"
STUCK = {
    "1,500 polls": ([POLL] * 1_500, "spinning"),
    "polls with a back-off": ([s for n in range(12) for s in (Step(f"sleep {2**n}", ""), POLL)], "spinning"),
    "polls that count themselves": ([Step("check", f"attempt {n}: job pending") for n in range(40)], "spinning"),
    "a retried failure": ([Step("npm ci", "npm ERR! 403")] * 3, "spinning"),
    "a failure between reads": (
        [s for n in range(4) for s in (Step(f"cat {n}.py", f"x = {n}"), Step("make", "Error 2"))],
        "spinning",
    ),
    "a failing test named running": ([Step("cargo test", "running 3 tests\n1 failed")] * 4, "spinning"),
    "different edits, one failure": (edit_and_test([RED] * 4), "no_drift"),
    "the same, with a new edit begun": ([*edit_and_test([RED] * 5), Step("edit tax.py #9", "ok")], "no_drift"),
    "the same, as its line shifts": (edit_and_test(f"tax.py:{n}: AssertionError" for n in range(40, 45)), "no_drift"),
    "the same, with lint passing": (
        [s for n in range(4) for s in (Step(f"edit {n}", "ok"), Step("ruff", "All passed"), Step("pytest", RED))],
        "no_drift",
    ),
    "different commands, one failure": ([Step(f"pip install a=={n}", "No such host") for n in range(5)], "no_drift"),
    "two failures in turn": (edit_and_test(["test_a failed", "test_b failed"] * 3), "oscillation"),
    "three failures in turn": (edit_and_test(["a failed", "b failed", "c failed"] * 2), "oscillation"),
    "an edit and its undoing": ([Step("set x=1", "ok"), Step("set x=2", "ok")] * 3, "oscillation"),
    "wandering": ([Step(f"cat {n}", "x") for n in random.Random(1).choices("abc", k=60)], "oscillation"),
    "a flat score": (scored(0.2, 0.5, 0.7, 0.7, 0.7, 0.7, 0.7), "no_drift"),
    "a score of zero": (scored(0, 0, 0, 0, 0), "no_drift"),
    "jitter": (scored(0.700, 0.701, 0.699, 0.700, 0.702, 0.700), "no_drift"),
    "an aimless score": (scored(50, 56, 44, 47, 52, 53, 48, 46, 51, 50), "no_drift"),
    "a swinging score": (scored(0.5, 0.7, 0.51, 0.69, 0.5, 0.7), "oscillation"),
    "a fading rise": (scored(0.5, 0.7, 0.8, 0.81, 0.812, 0.8125), "diminishing_returns"),
    "a fading fall": (scored(900, 500, 420, 411, 410, 409.6, 409.5), "diminishing_returns"),
    "halving gains": (scored(50, 75, 87.5, 93.75, 96.9, 98.4), "diminishing_returns"),
    "a job whose score is frozen": ([Step("status", f"running, epoch {n}", 0.3) for n in range(12)], "no_drift"),
    "a creep": (scored(*(0.8 + n / 100_000 for n in range(6))), "diminishing_returns"),
    "a long crawl": (scored(0.3, 0.6, *(0.8 + n / 10_000 for n in range(50))), "diminishing_returns"),
}
FINE = {
    "nothing": [],
    "one retry": [Step("npm ci", "npm ERR! 403")] * 2,
    "a few waits": [POLL] * 7,
    "a few waits for a server": [s for _ in range(5) for s in (Step("sleep 2", ""), Step("curl :80", "refused"))],
    "a changing poll": [Step("status", f"copied {n} of 1500 files in {n}s") for n in range(1_500)],
    "a slowly changing poll": [Step("status", f"running: {n // 4}%") for n in range(400)],
    "fewer failures": edit_and_test(f"{n} failed, {9 - n} passed in 1.2s" for n in range(9, 1, -1)),
    "a falling latency": edit_and_test(f"FAIL: p95 latency {n}ms" for n in (900, 700, 550, 400, 300)),
    "a compiler moving down a file": edit_and_test(f"a.c:{n}: error: stray ';'" for n in (3, 40, 77, 120, 180)),
    "a refactoring": edit_and_test(["12 passed, 0 failed"] * 20),
    "red, then green": edit_and_test(["1 failed", "all passed"] * 6 + ["1 failed"]),
    "edits alone": [Step(f"edit {n}.py", "ok") for n in range(50)],
    "searches that find nothing": [Step(f"grep name{n}", "") for n in range(9)],
    "another way that worked": [*[Step("npm ci", "npm ERR! 403")] * 9, Step("pnpm install", "added 12 packages")],
    "a steady rise": scored(*range(1_000, 1_100)),
    "a steady fall": scored(100, 10, 9, 8, 7, 6, 5),
    "a noisy rise": scored(10, 14, 12, 17, 15, 20, 18, 23, 21, 26),
    "a plateau that ended": scored(0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.7),
    "a climb after a setback": scored(90, 20, 21, 30, 38, 45, 53, 60, 68, 75),
    "one command with a rising score": [Step("train", "failed to reach the target", n / 10) for n in range(9)],
    "a wait with a rising score": [Step("poll", "unavailable", n) for n in range(20)],
    "scores that are no numbers": scored(*[float("nan")] * 6, float("inf")),
    "a flat score long ago": [*scored(*[1] * 6), *(Step(f"deploy {n}", "done") for n in range(6))],
}


@pytest.mark.parametrize("name", STUCK)
def test_a_stall_is_seen(name):
    steps, expected = STUCK[name]
    assert pattern(steps) == expected


@pytest.mark.parametrize("name", FINE)
def test_honest_work_is_not_stopped(name):
    assert detect(FINE[name]) is None


@pytest.mark.parametrize("name", STUCK)
def test_only_the_end_counts(name):
    steps, expected = STUCK[name]
    assert pattern([Step(f"read {n}.md", f"page {n}") for n in range(30)] + steps) == expected
    scores = [step.score for step in steps if step.score is not None]
    assert detect([*steps, Step(steps[-1].action, "all 12 passed", 2 * max(scores) + 1 if scores else None)]) is None


@given(st.integers(2, 200), st.integers(3, 5), st.integers(0, 199))
def test_a_cycle_of_any_length_is_seen_wherever_it_is_cut(length, rounds, extra):
    cycle = [Step(f"do {n}", f"state {n}") for n in range(length)]
    stall = detect(cycle * rounds + cycle[: extra % length])
    assert (stall.pattern, stall.persona) == ("oscillation", "architect")
    assert f"{length} steps" in stall.reason


@given(st.lists(st.integers(-1_000, 1_000), max_size=15))
def test_it_does_not_matter_which_way_is_better(scores):
    assert pattern(scored(*scores)) == pattern(scored(*(-score for score in scores)))


@given(st.lists(st.builds(Step, st.text(max_size=9), st.text(max_size=20), st.none() | st.floats()), max_size=12))
def test_any_trace_is_judged_and_a_stall_points_into_it(steps):
    stall = detect(steps * 4)
    assert stall is None or 0 <= stall.at < 4 * len(steps)


@pytest.mark.parametrize(
    "form",
    [
        "1 failed in {n}.2s",
        "took {n}m{n}s",
        "--- FAIL: TestTax (0.{n}s)",
        "2026-03-{n}T10:{n}:07.123Z refused",
        "[10:{n}:{n}] refused",
        "Tue Mar {n} 10:{n}:00 UTC 2026",
        '{{"ts": 17700000{n}, "duration_ms": {n}}}',
        "killed pid {n}41",
        "(node:{n}7) Warning",
        "<Cart object at 0x7f3a{n}c0>",
        "open /tmp/pytest-of-dev/pytest-{n}/a.db",
        "open /var/folders/x{n}/T/TestTax{n}/001",
        r"open C:\Users\dev\AppData\Local\Temp\a{n}",
        "read tcp 127.0.0.1:503{n}: reset",
        "request id: req_{n}x",
    ],
)
def test_noise_is_ignored(form):
    assert without_noise(form.format(n=11)) == without_noise(form.format(n=27))


@pytest.mark.parametrize(
    "form", ["{n} failed in 2s", "{n}% done", "{n}/40 shards", "{n} MB", "loss 0.{n}", "exit {n}", "{n} messages left"]
)
def test_progress_is_not(form):
    assert without_noise(form.format(n=11)) != without_noise(form.format(n=27))


def test_temporary_paths_in_an_action_are_ignored_but_files_are_told_apart():
    assert pattern([Step(f"make -C /tmp/build-{n}f3", "Error 2") for n in range(3)]) == "spinning"
    assert detect([Step(f"touch /tmp/work/{name}.py", "") for name in "abcdefg"]) is None
    assert detect([Step(f"mkdir /tmp/work/{name}", "") for name in "abcdefg"]) is None
