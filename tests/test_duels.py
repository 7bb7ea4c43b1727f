"""The error rates of autoloop's decisions, on simulated runs."""

import random

import pytest

from zouroboros.engine import duels, trial
from zouroboros.skills.autoloop.experiment import Champion, Experiment

LONG, SHORT = "a = 1 + 2\nb = 3\n", "b = 3\n"


def share_kept(gain, new=LONG + "c = 4\n", drift=0.0, count=500):
    dice, kept = random.Random(3), 0
    random.seed(3)
    for _ in range(count):
        clock = iter(range(10_000))

        def gauge(text, seed, guard=False, clock=clock):
            return gain * (text == new) + dice.gauss(0, 1) + drift * next(clock)

        experiment = Experiment(gauge, Champion(LONG, duels.baseline(gauge, LONG), steady=False), new, "")
        kept += (trial.screen(experiment) or trial.confirm(experiment)).outcome == "kept"
    return kept / count


@pytest.mark.parametrize("drift", [0, 0.5])
def test_at_most_one_in_a_hundred_null_candidates_is_kept_also_on_a_machine_that_drifts(drift):
    assert share_kept(0, drift=drift) <= 0.01


def test_gains_of_twice_the_noise_are_kept():
    assert share_kept(2) >= 0.85


def test_a_simpler_candidate_needs_less_gain_but_may_not_be_worse():
    assert share_kept(-0.5, SHORT) <= 0.01
    assert share_kept(0.5, SHORT) > 2 * share_kept(0.5)


def test_coarse_noise_that_can_pass_for_none_lets_few_null_candidates_through():
    dice, kept = random.Random(4), 0
    random.seed(4)

    def gauge(text, seed, guard=False):
        return float(dice.random() < 0.35)

    for _ in range(200):
        scores = duels.baseline(gauge, LONG)
        champion = Champion(LONG, scores, steady=len(set(scores)) == 1)
        for _ in range(10):
            experiment = Experiment(gauge, champion, LONG + "c = 4\n", "")
            if (trial.screen(experiment) or trial.confirm(experiment)).outcome == "kept":
                kept += 1
                break
    assert kept / 2_000 <= 0.01
