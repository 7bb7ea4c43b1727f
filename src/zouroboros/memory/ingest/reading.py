"""Reads transcripts into batches. It never touches the database, so it can run in a process of its own."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from zouroboros.adapters.transcripts.harvest import Harvest
from zouroboros.adapters.transcripts.reader import BUFFER, Reader, is_compressed
from zouroboros.memory.ingest import bookmarks, files
from zouroboros.memory.ingest.bookmarks import Bookmark

MOST_ROWS, MOST_FILES, MOST_TEXT = 2_500, 200, 4 << 20


class Changed(NamedTuple):
    path: Path
    now: Bookmark
    last: Bookmark | None


class Batch(Struct):
    """What is stored in one transaction."""

    harvest: Harvest = field(default_factory=Harvest)
    bookmarks: dict[str, Bookmark] = {}
    problems: list[str] = []

    def is_full(self) -> bool:
        text = sum(len(message.text) for message in self.harvest.messages.values())
        return len(self.harvest) >= MOST_ROWS or len(self.bookmarks) >= MOST_FILES or text >= MOST_TEXT

    def take(self) -> "Batch":
        """Move everything into a new batch."""
        taken = Batch(self.harvest.take(), self.bookmarks, self.problems)
        self.bookmarks, self.problems = {}, []
        return taken


def batches(transcripts: Sequence[Changed]) -> Generator[Batch | int, None, None]:
    """Batches, and between them the number of bytes done."""
    batch, done = Batch(), 0
    for transcript in transcripts:
        try:
            for position in _read(transcript, batch):
                if batch.is_full():
                    yield batch.take()
                yield done + min(position, transcript.now.size)
        except OSError as error:
            batch.problems.append(files.problem(transcript.path, error))
        done += transcript.now.size
    yield batch.take()
    yield done


def _read(transcript: Changed, batch: Batch) -> Iterator[int]:
    """Read a transcript into the batch. Yields the position in the file wherever the batch may be taken."""
    path, now, last = transcript
    with path.open("rb", BUFFER) as file:
        start = last if last and last.can_resume(now, file) else now
        reader = Reader(path, batch.harvest, start.offset, start.state)

        def mark(size: int) -> None:
            offset = 0 if is_compressed(path) else reader.offset
            sample, state = bookmarks.sample(file, offset), reader.saved()
            batch.bookmarks[now.id] = now._replace(size=size, offset=offset, sample=sample, state=state)

        for _ in reader.read(file):
            mark(bookmarks.UNFINISHED)
            yield file.tell()
        if reader.unrecognised:
            batch.problems.append(f"{path} is not a Claude Code or Codex transcript, and was passed over.")
        mark(bookmarks.UNFINISHED if reader.unrecognised else now.size)
        yield now.size
