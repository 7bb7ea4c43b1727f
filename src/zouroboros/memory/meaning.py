"""Search by meaning, when there are vectors and Ollama answers. With none it costs nothing, not even an import."""

from collections.abc import Sequence
from contextlib import suppress

from zouroboros.memory.database import Database
from zouroboros.memory.search.ranker import Scope

QUERY_TIMEOUT = 10.0
BATCH = 64


def catch_up(db: Database, model: str | None, seconds: float) -> None:
    """Fill in missing vectors for a while, if Ollama has the model."""
    if model:
        from zouroboros.adapters.embedder import Unavailable
        from zouroboros.memory import vectors

        with suppress(Unavailable):
            vectors.fill(db, model, seconds)


def similar(db: Database, model: str | None, asked: Sequence[tuple[str, Scope]]) -> Sequence[dict[int, float] | None]:
    """For each query, the cosine of its nearest facts by row number; None for all when vectors are off."""
    off = [None] * len(asked)
    if (
        not model
        or not asked
        or not db.execute("SELECT 1 FROM vectors WHERE instr(model, ?) = 1", (f"{model}@",)).fetchone()
    ):
        return off
    from zouroboros.adapters.embedder import Embedder, Unavailable
    from zouroboros.memory import vectors

    texts = [query.encode(errors="replace").decode() for query, _ in asked]
    try:
        embedder = Embedder(model, QUERY_TIMEOUT)
        points = [p for at in range(0, len(texts), BATCH) for p in embedder.embed(texts[at : at + BATCH], queries=True)]
    except Unavailable:
        return off
    found = vectors.nearest(db, embedder.identity, points, [scope for _, scope in asked])
    return [near if text.strip() else None for text, near in zip(texts, found, strict=True)]
