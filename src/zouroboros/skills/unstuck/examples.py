"""How much a description resembles each persona's examples: naive Bayes over words and pairs of words.

The counts are taken straight from examples.txt, which is quicker than loading a table, and leaves nothing to fit.
"""

import math
import string
from functools import cache
from itertools import pairwise
from pathlib import Path

from zouroboros.memory.search.english import STOP_WORDS
from zouroboros.skills.unstuck.wording import sentences, spelled_out, stem

FILE = Path(__file__).with_name("examples.txt")
MOST_FEATURES, SMOOTHING, WEIGHT, PAIR_WEIGHT = 120, 1.5, 0.8, 0.4


def likeness(text: str) -> dict[str, float]:
    """A log-likelihood for each persona, on the scale of the cues. The least is 0."""
    features: dict[str, float] = {}
    for words in sentences(text):
        for word in words:
            root = stem(word)
            features[f" {word} " if word in STOP_WORDS or len(root) < 4 else f" {root}"] = 1.0
        features |= {f" {first} {second} ": PAIR_WEIGHT for first, second in pairwise(words)}
    texts = _examples()
    mean_length = sum(map(len, texts.values())) / len(texts)
    scores = dict.fromkeys(texts, 0.0)
    for feature, weight in list(features.items())[:MOST_FEATURES]:
        for persona, examples in texts.items():
            count = examples.count(feature) * mean_length / len(examples)
            scores[persona] += WEIGHT * weight * math.log(count + SMOOTHING)
    return {persona: score - min(scores.values()) for persona, score in scores.items()}


@cache
def _examples() -> dict[str, str]:
    """Each persona's examples as one text, with a space on both sides of every word."""
    spaces = str.maketrans(dict.fromkeys(string.punctuation + "\n", " "))
    sections = (section.partition("]") for section in spelled_out(FILE.read_text("utf-8")).split("\n[")[1:])
    return {persona: text.translate(spaces) + " " for persona, _, text in sections}
