"""The default `recall.weights`: one positive number for each signal of the ranker."""

DEFAULT_WEIGHTS: dict[str, float] = {"text": 1.0}
