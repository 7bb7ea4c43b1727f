"""The default `recall.weights`: one positive number for each signal of the ranker.

docs/search.md describes the signals, and `benchmarks/recall.py --fit` gives these numbers.
"""

DEFAULT_WEIGHTS: dict[str, float] = {
    "text": 1.12,
    "coverage": 0.55,
    "standout": 5.0,
    "phrase": 1.26,
    "entity": 1.93,
    "date": 4.61,
    "spread": 3.48,
    "neighbours": 1.52,
    "context": 1.77,
    "reply": 1.48,
    "source": 1.18,
    "kind": 1.37,
    "personal": 0.25,
    "opening": 0.73,
    "graph": 2.67,
    "recency": 0.08,
    "use": 1.0,
    "meaning": 5.0,
}
