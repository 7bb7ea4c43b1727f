"""The default `recall.weights`: one positive number for each signal of the ranker.

docs/search.md describes the signals, and `benchmarks/recall.py --fit` gives these numbers.
"""

DEFAULT_WEIGHTS: dict[str, float] = {
    "text": 1.2,
    "coverage": 0.8,
    "phrase": 1.2,
    "entity": 1.9,
    "date": 4.1,
    "spread": 3.6,
    "neighbours": 1.5,
    "context": 1.7,
    "reply": 1.5,
    "source": 1.2,
    "kind": 1.3,
    "personal": 0.25,
    "opening": 0.8,
    "graph": 1.5,
    "recency": 0.1,
    "use": 1.0,
    "meaning": 5.0,
}
