"""Planning, on invented histories."""

import random
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.core.clock import DAY
from zouroboros.core.executors import TIERS, Executor
from zouroboros.core.settings import DEFAULTS
from zouroboros.engine.models import calls
from zouroboros.engine.routing.history import History
from zouroboros.engine.routing.router import Router
from zouroboros.engine.routing.signals import Signals, capability, rank
from zouroboros.memory import outcomes
from zouroboros.memory.database import connect
from zouroboros.memory.outcomes import Outcome

WEIGHTS = DEFAULTS["routing"]["weights"]
EASY, HARD = "Fix the typo", "Find out why the import job hangs"
FINAL = "Choose the database for the whole platform; we cannot switch back"
LADDER = {"small": "frugal", "middle": "standard", "large": "frontier"}


def history(count, task=HARD, **executors):
    """Each executor is (cost, a function of the task's number that gives its success, or None for no attempt)."""
    return [
        Outcome(f"{task}{number}", name, task, solves(number), cost)
        for number in range(count)
        for name, (cost, solves) in executors.items()
        if solves(number) is not None
    ]


def router(db, past=(), tiers=None, weights=WEIGHTS, **options):
    outcomes.add(db, past)
    executors = {name: Executor(backend="command", tier=tier) for name, tier in (tiers or {}).items()}
    return Router(db, executors, weights, **options)


def break_down(db, name):
    calls.settle(db, calls.book(db, name, 1, None, 0, 0).id, 0, 0, 0, False, "unreachable")


def test_with_no_history_a_task_starts_at_its_tier_and_goes_up(db):
    plans = [router(db, tiers=LADDER).plan(task) for task in (EASY, HARD, FINAL)]
    assert [plan.executors for plan in plans] == [["small", "middle", "large"], ["middle", "large"], ["large"]]
    assert plans[2].reserve == ["middle", "small"]
    assert plans[0].expected is None


def test_a_missing_tier_goes_to_the_next_above_or_else_the_strongest(db):
    assert router(db, tiers={"a": "frugal", "b": "frontier"}).plan(HARD).executors == ["b"]
    assert router(db, tiers={"a": "frugal", "b": "standard"}).plan(FINAL).executors == ["b", "a"]


def test_cheap_executors_that_fail_on_different_tasks_replace_the_best(db):
    past = history(
        100,
        low=(0.01, lambda n: n < 50),
        twin=(0.011, lambda n: n < 50),
        high=(0.02, lambda n: 45 <= n < 88),
        best=(1.0, lambda n: n < 80),
    )
    plan = router(db, past).plan(HARD)
    assert plan.executors == ["low", "high"]
    assert plan.expected == pytest.approx((0.88, 0.02), rel=0.03)


def test_the_best_is_kept_when_nothing_cheaper_solves_as_much(db):
    past = history(100, cheap=(0.01, lambda n: n < 50), best=(1.0, lambda n: n < 90))
    assert router(db, past).plan(HARD).executors == ["cheap", "best"]


def test_a_first_try_that_saves_nothing_is_left_out(db):
    past = history(200, cheap=(1.0, lambda n: n < 100), best=(1.9, lambda n: n < 180))
    assert router(db, past).plan(HARD).executors == ["best"]


def test_words_choose_the_specialist(db):
    past = history(30, "Tune the sql index", ann=(0.1, lambda n: n < 27), bob=(0.1, lambda n: n < 3))
    past += history(30, "Align the css grid", ann=(0.1, lambda n: n < 3), bob=(0.1, lambda n: n < 27))
    fitted = router(db, past)
    assert [fitted.plan(task).executors[0] for task in ("A slow sql report", "A broken css menu")] == ["ann", "bob"]


def test_an_executor_is_not_blamed_for_seeing_only_what_another_failed():
    # The second really solves 80%, but is seen to solve only half.
    fitted = History(history(200, first=(1, lambda n: n < 120), second=(1, lambda n: None if n < 120 else n < 160)))
    first, second = fitted.after(frozenset()).chance
    assert second > first + 0.1
    assert fitted.after(frozenset({0})).chance[1] == pytest.approx(0.5, abs=0.05)


def test_a_record_on_easy_tasks_wins_no_hard_ones_and_keeps_escalation(db):
    past = history(20, EASY, small=(0.0, lambda n: True)) + history(20, middle=(0.1, lambda n: n < 12))
    fitted = router(db, past, LADDER)
    assert fitted.plan(HARD).executors == ["middle", "large"]
    assert fitted.plan(EASY).executors == ["small", "middle", "large"]


def test_history_overrules_the_tier_but_not_for_what_cannot_be_undone(db):
    past = history(40, small=(0.01, lambda n: n < 36), middle=(0.1, lambda n: n < 30), large=(1, lambda n: n < 36))
    past += history(
        20, "Debug", small=(0.01, lambda n: n < 16), middle=(0.1, lambda n: n < 9), large=(1, lambda n: n < 9)
    )
    fitted = router(db, past, LADDER)
    assert fitted.plan(HARD).executors == ["small"]
    assert fitted.plan(FINAL).executors == ["large"]


def test_a_new_executor_gets_its_turn(db):
    plan = router(db, history(20, large=(1, lambda n: True)), LADDER).plan(HARD)
    assert (plan.executors, plan.expected) == (["middle", "large"], None)


@pytest.mark.parametrize("past", [[], history(20, middle=(0.1, lambda n: True), large=(1, lambda n: True))])
def test_an_unhealthy_executor_goes_last_until_its_failure_fades(db, past):
    break_down(db, "middle")
    assert router(db, past, LADDER).plan(HARD).executors == ["large", "middle"]
    assert router(db, past, LADDER, as_of=time.time() + 2 * DAY).plan(HARD).executors[0] == "middle"


def test_free_executors_go_by_tier(db):
    past = history(40, EASY, a=(0, lambda n: n < 38), b=(0, lambda n: n < 20))
    assert router(db, past, {"a": "frontier", "b": "frugal"}).plan(EASY).executors == ["b", "a"]


def test_signals_settle_an_order_only_when_it_costs_about_the_same(db):
    executors = {"a": Executor(backend="command"), "b": Executor(backend="command", keywords=["import"])}
    for cost, order in ((0.105, ["b", "a"]), (0.5, ["a", "b"])):
        outcomes.add(db, history(90, a=(0.1, lambda n: n < 45), b=(cost, lambda n: n >= 45), c=(9, lambda n: n < 80)))
        assert Router(db, executors, WEIGHTS).plan(HARD).executors == order


@pytest.mark.parametrize("signal", Signals._fields)
def test_each_weight_can_decide_a_ranking(signal):
    signals = {"even": Signals(*[0.6] * 6), "keen": Signals(*[0.5] * 6)._replace(**{signal: 0.7})}
    assert next(iter(rank(signals, WEIGHTS))) == "even"
    assert next(iter(rank(signals, WEIGHTS | {signal: 5}))) == "keen"


def test_keywords_match_whole_phrases_and_endings():
    words = {"refactoring", "sqlite", "unit", "go"}
    assert [capability(keywords, words) for keywords in ([], ["sql"], ["unit test"], ["!"])] == [0.5, 0.25, 0.25, 0.25]
    assert capability(["Refactor", "css", "docs"], words) == 0.75 < capability(["refactor", "go"], words)


NAMES = st.sampled_from("abcde")
PAST = st.lists(
    st.builds(
        Outcome,
        st.sampled_from("0123456789"),
        NAMES,
        st.sampled_from([EASY, HARD, "?"]),
        st.booleans(),
        st.sampled_from([0, 1e-9, 0.1, 1e9]),
        st.none(),
        st.just(()),
    ),
    min_size=1,
    max_size=60,
    unique_by=lambda outcome: outcome[:2],
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(PAST, st.dictionaries(NAMES, st.sampled_from(TIERS)), st.sets(NAMES), st.sampled_from([EASY, HARD, FINAL, ""]))
def test_any_history_gives_a_sound_plan_whatever_its_order(tmp_path_factory, past, tiers, broken, task):
    with closing(connect(tmp_path_factory.mktemp("routing") / "memory.db")) as db:
        for name in broken & tiers.keys():
            break_down(db, name)
        plan = router(db, past, tiers, to_run=bool(tiers)).plan(task)
        db.execute("DELETE FROM outcomes")
        assert router(db, past[::-1], tiers, to_run=bool(tiers)).plan(task).executors == plan.executors
    assert plan.executors
    assert sorted(plan.executors + plan.reserve) == sorted(tiers or set(plan.executors))
    assert all(0 <= value <= 1 for signals in plan.signals.values() for value in signals)
    assert plan.expected is None or (0 <= plan.expected.success <= 1 and plan.expected.cost >= 0)


@pytest.mark.parametrize("seed", range(8))
def test_on_unseen_tasks_it_solves_about_as_much_as_the_best_for_less(db, seed):
    chance = random.Random(seed)
    skills = {f"e{rung}": (chance.gauss(rung / 3, 0.5), 0.01 * 2.5**rung) for rung in range(6)}

    def attempts(number):
        hardness = chance.gauss(0, 1.5)
        return {
            name: Outcome(str(number), name, HARD, skill + chance.gauss(0, 1) > hardness, cost)
            for name, (skill, cost) in skills.items()
        }

    order = router(db, [outcome for number in range(500) for outcome in attempts(number).values()]).plan(HARD).executors
    unseen = [attempts(number) for number in range(4_000)]
    best = max(skills, key=lambda name: sum(task[name].success for task in unseen))
    solved = paid = 0
    for task in unseen:
        for name in order:
            paid += task[name].cost
            if task[name].success:
                solved += 1
                break
    assert solved >= sum(task[best].success for task in unseen) - 0.03 * len(unseen)
    assert paid < 0.5 * skills[best][1] * len(unseen)
