"""Text to vectors, through Ollama."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import httpx
import ollama

from zouroboros.adapters.models.ollama import NO_ANSWER, connect
from zouroboros.core.errors import ZouroborosError

LONGEST = 2_000
"""Characters of a text that are embedded."""


class Unavailable(ZouroborosError):
    """No vectors can be had now. Everything else works without them."""


class Embedder:
    def __init__(self, model: str, timeout: float) -> None:
        self.model = model
        with self._explained():
            self._client = connect(timeout)
            served = {str(entry.model).lower(): entry.digest for entry in self._client.list().models}
        name = model.lower() if ":" in model else f"{model.lower()}:latest"
        if name not in served:
            raise Unavailable(f"Ollama does not have the model {model}. Run: ollama pull {model}")
        self.identity = f"{model}@{str(served[name])[:12]}"
        """Differs whenever the vectors could, also for new weights under an old name."""

    def embed(self, texts: Sequence[str], queries: bool = False) -> Sequence[Sequence[float]]:
        role = ("search_query: " if queries else "search_document: ") if "nomic-embed" in self.model else ""
        with self._explained():
            vectors = self._client.embed(
                self.model, [role + (text[:LONGEST].strip() or "?") for text in texts]
            ).embeddings
        if len(vectors) != len(texts):
            raise Unavailable(
                f"Ollama gave {len(vectors)} vectors for {len(texts)} texts. Is {self.model} for embedding?"
            )
        return vectors

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ConnectionError, httpx.TransportError):
            raise Unavailable(NO_ANSWER) from None
        except (ollama.ResponseError, httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise Unavailable(f"Ollama could not embed with {self.model}: {error}. Check embeddings.model.") from None
