"""The default `recall.weights`: one positive number for each signal of the ranker.

docs/search.md describes the signals, and `benchmarks/recall.py --fit` gives these numbers.
"""

DEFAULT_WEIGHTS: dict[str, float] = {
    "text": 1.09,
    "coverage": 0.54,
    "standout": 5.0,
    "phrase": 1.24,
    "entity": 1.91,
    "date": 4.55,
    "spread": 3.38,
    "neighbours": 1.48,
    "context": 1.79,
    "reply": 1.46,
    "source": 1.15,
    "kind": 1.36,
    "personal": 0.25,
    "opening": 0.73,
    "graph": 2.97,
    "recency": 0.08,
    "use": 1.0,
    "meaning": 5.0,
}
