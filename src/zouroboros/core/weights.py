"""The default `recall.weights`: one positive number for each signal of the ranker.

docs/search.md describes the signals, and `benchmarks/recall.py --fit` gives these numbers.
"""

DEFAULT_WEIGHTS: dict[str, float] = {
    "text": 1.09,
    "coverage": 0.57,
    "standout": 5.0,
    "phrase": 1.36,
    "entity": 1.94,
    "date": 4.61,
    "spread": 3.22,
    "neighbours": 1.5,
    "context": 1.83,
    "reply": 1.5,
    "source": 1.14,
    "kind": 1.39,
    "personal": 0.26,
    "opening": 0.74,
    "graph": 2.77,
    "recency": 0.08,
    "use": 1.0,
    "meaning": 5.0,
}
