"""One ingest: read what is new, store it in batches, then review the sessions that changed."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from zouroboros.adapters.transcripts.reader import began
from zouroboros.memory.database import Database
from zouroboros.memory.ingest import bookmarks, files, notes
from zouroboros.memory.ingest.ahead import ahead, has_spare_core
from zouroboros.memory.ingest.bookmarks import Bookmark
from zouroboros.memory.ingest.reading import Changed, batches
from zouroboros.memory.ingest.report import Report
from zouroboros.memory.ingest.review import review
from zouroboros.memory.ingest.storing import Store

WORTH_A_PROCESS = 8 << 20
"""From this many bytes on, transcripts are read in a second process while the first stores them."""


def ingest(db: Database, paths: Sequence[Path], progress: Callable[[int, int], None] | None = None) -> Report:
    """Take in the files and folders in `paths`. `progress` is told the bytes done and the bytes in all."""
    report = Report()
    found = files.find(paths, report.problems)
    report.files = len(found)
    changed = _changed(db, found, report)
    progress = progress or (lambda done, total: None)
    done, total = 0, sum(file.now.size for file in changed)
    progress(done, total)
    for path, now, _ in changed:
        if files.is_note(path):
            try:
                notes.take_in(db, path, now, report)
            except OSError as error:
                report.problems.append(files.problem(path, error))
            progress(done := done + now.size, total)
    store, read = Store(db, report), batches([file for file in changed if not files.is_note(file.path)])
    with closing(ahead(read) if total - done >= WORTH_A_PROCESS and has_spare_core() else read) as items:
        for item in items:
            if isinstance(item, int):
                progress(done + item, total)
            else:
                store.add(item)
    review(db, report)
    report.facts = max(report.facts, 0)
    return report


def _changed(db: Database, paths: Sequence[Path], report: Report) -> list[Changed]:
    """Oldest first, so that a restated fact or a copied record is credited to the session that had it first."""
    changed = []
    for path in paths:
        try:
            now = Bookmark.at_start(path, path.stat())
            last = bookmarks.load(db, now.id)
            if not (last and last.is_current(now)):
                changed.append((began(path), now.size, Changed(path, now, last)))
        except OSError as error:
            report.problems.append(files.problem(path, error))
    return [file for _, _, file in sorted(changed)]
