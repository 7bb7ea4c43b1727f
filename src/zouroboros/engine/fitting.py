"""Fits search weights to recall cases."""

from collections.abc import Mapping, Sequence

import numpy as np

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.engine.recall import Pool

SPREAD = 0.5
"""How far the logarithm of a weight is expected to lie from the prior's. Few cases move it little."""
STEPS = 120


def fit(pools: Sequence[Pool], prior: Mapping[str, float], spread: float = SPREAD) -> dict[str, float]:
    """The positive weights that make the expected facts likeliest under a softmax, held near `prior`'s proportions."""
    names = list(DEFAULT_WEIGHTS)
    centre = np.log([prior[name] for name in names])
    blocks, wanted = [], []
    for pool in pools:
        expected = set(pool.case.expected)
        right = [candidate.id in expected for candidate in pool.candidates]
        if any(right) and not all(right):
            blocks.append((np.array([c.signals for c in pool.candidates]), pool.case.need >= len(expected)))
            wanted.append(np.array(right))
    if not blocks:
        return dict(prior)
    signals, right_ones = np.concatenate([block for block, _ in blocks]), np.concatenate(wanted)
    sizes = np.array([len(block) for block, _ in blocks])
    starts = np.cumsum(sizes) - sizes
    needs_all = np.repeat([every for _, every in blocks], sizes)

    def shares(mass: np.ndarray) -> np.ndarray:
        return np.asarray(mass / np.repeat(np.add.reduceat(mass, starts), sizes))

    logs, momentum, scale = centre.copy(), np.zeros(len(names)), np.zeros(len(names))
    for step in range(1, STEPS + 1):  # Adam
        weights = np.exp(logs)
        scores = signals @ weights
        odds = np.exp(np.maximum(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes), -300))
        # A case that needs every fact pulls on each alike; one that needs any pulls on those nearest the top.
        aim = shares(np.where(needs_all, 1.0, odds) * right_ones)
        drift = logs - centre
        gradient = ((shares(odds) - aim) @ signals) * weights + (drift - drift.mean()) / spread**2
        momentum = 0.8 * momentum + 0.2 * gradient
        scale = 0.95 * scale + 0.05 * gradient**2
        pace = 0.2 * (1 - step / (STEPS + 1))
        logs -= pace * (momentum / (1 - 0.8**step)) / (np.sqrt(scale / (1 - 0.95**step)) + 1e-9)
    return dict(zip(names, np.exp(logs - (logs - centre).mean()).tolist(), strict=True))
