"""Whether a paired difference is more than luck."""

from collections.abc import Sequence

ALPHA = 0.025
EXACT_UP_TO = 16
DRAWS = 20_000
EFFECT_PRECISION = 0.3
"""One over the variance of the effect sizes that the sequential test expects."""


def chance_of_luck(differences: Sequence[float]) -> float:
    """One-sided p-value of a sign-flip test on independent paired differences. Ties carry no evidence."""
    import numpy as np

    moved = np.array([difference for difference in differences if abs(difference) > 1e-12])
    bar = moved.sum() - 1e-9
    if len(moved) <= EXACT_UP_TO:
        signs = (np.arange(2 ** len(moved))[:, None] >> np.arange(len(moved)) & 1) * 2 - 1
        return float((signs @ moved >= bar).mean())
    random, totals = np.random.default_rng(0), np.zeros(DRAWS)
    for difference in moved:
        totals += difference * (random.integers(0, 2, DRAWS) * 2 - 1)
    return float(((totals >= bar).sum() + 1) / (DRAWS + 1))


def allowance(earlier_looks: float) -> float:
    """The p-value that a test must reach. Over any number of looks at the same cases, these add up to under 0.042."""
    return ALPHA / (1 + earlier_looks) ** 2


def evidence_of_gain(differences: Sequence[float]) -> float:
    """How strongly paired differences favour a gain: a sequential t-test's likelihood ratio, mixed over effect sizes.

    With no gain it ever reaches x with a chance of about 1/(2x), however often it is looked at and whatever the noise's
    size, so sampling may stop as soon as it is high enough.
    """
    count, total, squares = len(differences), sum(differences), sum(d * d for d in differences)
    if total <= 0 or not squares:
        return 0.0
    unexplained = 1 - total * total / ((count + EFFECT_PRECISION) * squares)
    return float((EFFECT_PRECISION / (count + EFFECT_PRECISION)) ** 0.5 * unexplained ** (-count / 2))
