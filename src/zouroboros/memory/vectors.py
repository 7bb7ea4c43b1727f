"""Facts as vectors: filled in batches, away from the write path, and searched with numpy."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from zouroboros.adapters.embedder import Embedder
from zouroboros.memory.database import LIVE, Database, transaction
from zouroboros.memory.meaning import BATCH
from zouroboros.memory.search.ranker import Scope

NEAREST = 100
CHUNK = 4_096
FILL_TIMEOUT = 300.0

_MISSING = f"FROM facts WHERE {LIVE} AND NOT EXISTS (SELECT 1 FROM vectors WHERE fact = seq AND model = :model)"


def missing(db: Database, identity: str) -> int:
    return int(db.execute(f"SELECT count(*) {_MISSING}", {"as_of": time.time(), "model": identity}).fetchone()[0])


def fill(
    db: Database, model: str, seconds: float = math.inf, progress: Callable[[int, int], None] | None = None
) -> int:
    """Embed the facts that lack a vector of this model, newest first, for at most `seconds`. Returns how many."""
    embedder, start = Embedder(model, FILL_TIMEOUT), time.time()
    values = {"as_of": start, "model": embedder.identity, "below": 2**62}
    done, total = 0, missing(db, embedder.identity)
    while time.time() - start < seconds:
        query = f"SELECT seq, entity, key, text {_MISSING} AND seq < :below ORDER BY seq DESC LIMIT {BATCH}"
        if not (rows := db.execute(query, values).fetchall()):
            break
        labelled = [": ".join(filter(None, (" ".join(filter(None, row[1:3])), row[3]))) for row in rows]
        points = np.array(embedder.embed(labelled), dtype=np.float32)
        scaled = np.rint(points * 127 / np.maximum(np.abs(points).max(axis=1, keepdims=True), 1e-12)).astype(np.int8)
        with transaction(db):  # a fact may have been forgotten while Ollama worked
            db.executemany(
                "INSERT OR REPLACE INTO vectors SELECT seq, ?, ? FROM facts WHERE seq = ? AND text = ?",
                [(embedder.identity, point.tobytes(), row[0], row[3]) for point, row in zip(scaled, rows, strict=True)],
            )
        done, values["below"] = done + len(rows), rows[-1][0]
        if progress:
            progress(done, total)
    return done


def nearest(
    db: Database, identity: str, points: Sequence[Sequence[float]], scopes: Sequence[Scope]
) -> list[dict[int, float]]:
    """One pass over the stored vectors serves every query, in constant memory."""
    queries = _unit(np.array(points, dtype=np.float32))
    moments = np.array([scope.as_of for scope in scopes])[:, None]
    codes = {name: code for code, name in enumerate({scope.project for scope in scopes} - {None}, start=1)} | {None: 0}
    wanted = np.array([codes[scope.project] for scope in scopes])[:, None]
    best, best_seqs = np.empty((len(scopes), 0), np.float32), np.empty((len(scopes), 0), np.int64)
    cursor = db.execute(
        "SELECT seq, vector, project, created_at, min(coalesce(expires_at, 9e99), coalesce(superseded_at, 9e99))"
        " FROM vectors CROSS JOIN facts ON seq = fact WHERE model = ?",
        (identity,),
    )
    while rows := cursor.fetchmany(CHUNK):
        seqs, blobs, projects, starts, ends = zip(*rows, strict=True)
        stored = np.frombuffer(b"".join(blobs), np.int8).reshape(len(rows), -1).astype(np.float32)
        owners = np.array([codes.get(project, -1) for project in projects])
        visible = (np.array(starts) <= moments) & (moments < np.array(ends))
        visible &= (wanted == 0) | (owners == 0) | (owners == wanted)
        cosines = queries @ stored.T / _lengths(stored)
        best = np.hstack([best, np.where(visible, cosines, -np.inf)])
        best_seqs = np.hstack([best_seqs, np.broadcast_to(seqs, cosines.shape)])
        if best.shape[1] > NEAREST:
            kept = np.argpartition(-best, NEAREST, axis=1)[:, :NEAREST]
            best, best_seqs = np.take_along_axis(best, kept, 1), np.take_along_axis(best_seqs, kept, 1)
    return [
        {seq: cosine for cosine, seq in sorted(zip(cosines, seqs, strict=True), reverse=True) if cosine > 0}
        for cosines, seqs in zip(best.tolist(), best_seqs.tolist(), strict=True)
    ]


def _lengths(matrix: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1e-12)))


def _unit(matrix: np.ndarray) -> np.ndarray:
    return np.asarray(matrix / _lengths(matrix)[:, None])
