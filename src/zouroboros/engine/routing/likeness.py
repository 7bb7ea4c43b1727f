"""What a task's words say about it: how executors fared, and what they cost, on past tasks with the same words.

Each past task is also predicted from all the others. Words are trusted only as far as that worked, so a history whose
wording tells nothing gives every task the same plan.
"""

from typing import NamedTuple

import numpy as np

from zouroboros.engine.routing.history import Array, History, Prospects
from zouroboros.memory.search.english import STOP_WORDS
from zouroboros.memory.search.words import sought

WORDS = 40
"""How many of a task's first distinct words are read."""
RARITY = 5.0
"""A word seen in this many tasks is half believed."""
DOUBT = 2.0, 1.0
"""Words count for nothing until their predictions beat chance by this many standard errors: of success, and
of cost. A wrong guess of the first loses tasks, and of the second only a little money."""


class Leaning(NamedTuple):
    """How one task differs from the usual, as a factor for each executor."""

    odds: Array
    cost: Array

    def on(self, usual: Prospects) -> Prospects:
        raised = usual.chance * self.odds
        return Prospects(raised / (raised + 1 - usual.chance), usual.cost * self.cost)


def content_words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in sought(text) if word not in STOP_WORDS))


class Likeness:
    def __init__(self, history: History) -> None:
        self._words: dict[str, int] = {}
        pairs = [
            (row, self._words.setdefault(word, len(self._words)))
            for row, task in enumerate(history.tasks)
            for word in content_words(task)[:WORDS]
        ]
        rows, words = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        # Success and log cost are predicted alike, so they sit side by side.
        seen, attempts = np.tile(history.seen, 2), np.tile(history.attempts, 2)
        values = np.hstack([history.won, np.log(history.paid + history.paid.sum(0) / history.attempts / 10 + 1e-9)])
        surprise = (values - (values * seen).sum(0) / attempts) * seen
        sums, counts = np.zeros((2, len(self._words), seen.shape[1]))
        np.add.at(sums, words, surprise[rows])
        np.add.at(counts, words, seen[rows])
        self._effects = sums / (counts + RARITY)
        guesses = np.zeros_like(seen)
        np.add.at(guesses, rows, (sums[words] - surprise[rows]) / (counts[words] - seen[rows] + RARITY))
        self._centre = (guesses * seen).sum(0) / attempts
        self._guesses = guesses - self._centre
        self._trust = _trust(self._guesses * seen, surprise, attempts, np.repeat(DOUBT, len(history.names)))
        rate = (history.won.sum(0) + 1) / (history.attempts + 2)
        self._trust[: len(rate)] /= rate * (1 - rate)  # from a change in the rate to one in log-odds

    def of(self, task: str) -> Leaning:
        known = [self._words[word] for word in content_words(task)[:WORDS] if word in self._words]
        return self._leaning(self._effects[known].sum(0) - self._centre)

    def sample(self, size: int) -> list[Leaning]:
        """Past tasks, spread evenly over the history, each as if it were new."""
        return [self._leaning(guess) for guess in self._guesses[:: -(-len(self._guesses) // size)]]

    def _leaning(self, guess: Array) -> Leaning:
        return Leaning(*np.exp(np.clip(guess * self._trust, -3, 3)).reshape(2, -1))


def _trust(guesses: Array, truth: Array, samples: Array, doubt: Array) -> Array:
    """The slope of the truth on the guesses, shrunk towards nothing by its own uncertainty."""
    agreement, size = np.maximum((guesses * truth).sum(0), 0), (guesses**2).sum(0) + 1e-12
    evidence = samples * agreement**2 / (size * (truth**2).sum(0) + 1e-12)
    trust: Array = agreement / size * np.maximum(1 - doubt**2 / (evidence + 1e-12), 0)
    return trust
