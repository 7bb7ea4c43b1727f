"""The default `recall.weights`: one positive number for each signal of the ranker."""

DEFAULT_WEIGHTS: dict[str, float] = {
    "text": 1.0,
    "neighbours": 0.4,
    "source": 0.4,
    "entity": 0.3,
    "length": 0.2,
    "graph": 0.05,
    "use": 0.1,
    "meaning": 0.5,
}
