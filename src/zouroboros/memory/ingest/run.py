"""One ingest: read what is new, store it in batches, then review the sessions that changed."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from zouroboros.adapters.transcripts.reader import BUFFER, Reader, began, is_compressed
from zouroboros.memory.database import Database
from zouroboros.memory.ingest import bookmarks, files, notes
from zouroboros.memory.ingest.batch import Batch
from zouroboros.memory.ingest.bookmarks import Bookmark
from zouroboros.memory.ingest.report import Report
from zouroboros.memory.ingest.review import review


def ingest(db: Database, paths: Sequence[Path], progress: Callable[[int, int], None] | None = None) -> Report:
    """Take in the files and folders in `paths`. `progress` is told the bytes done and the bytes in all."""
    report = Report()
    found = files.find(paths, report.problems)
    report.files = len(found)
    changed = _changed(db, found, report)
    progress = progress or (lambda done, total: None)
    done, total = 0, sum(now.size for _, now in changed)
    progress(done, total)
    batch = Batch(db, report)
    for path, now in changed:
        try:
            if files.is_note(path):
                notes.take_in(db, path, now, report)
            else:
                for position in _read(path, now, bookmarks.load(db, now.id), batch):
                    batch.store_if_full()
                    progress(done + min(position, now.size), total)
        except OSError as error:
            report.problems.append(files.problem(path, error))
        done += now.size
        progress(done, total)
    batch.store()
    review(db, report)
    report.facts = max(report.facts, 0)
    return report


def _changed(db: Database, paths: Sequence[Path], report: Report) -> list[tuple[Path, Bookmark]]:
    """Oldest first, so that a restated fact or a copied record is credited to the session that had it first."""
    changed = []
    for path in paths:
        try:
            now = Bookmark.at_start(path, path.stat())
            last = bookmarks.load(db, now.id)
            if not (last and last.is_current(now)):
                changed.append((began(path), now.size, path, now))
        except OSError as error:
            report.problems.append(files.problem(path, error))
    return [(path, now) for _, _, path, now in sorted(changed)]


def _read(path: Path, now: Bookmark, last: Bookmark | None, batch: Batch) -> Iterator[int]:
    """Read a transcript into the batch. Yields the position in the file wherever the batch may be stored."""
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
            batch.report.problems.append(f"{path} is not a Claude Code or Codex transcript, and was passed over.")
        mark(bookmarks.UNFINISHED if reader.unrecognised else now.size)
        yield now.size
