"""Remembers how far each file was read, and whether that still holds."""

import os
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import IO, NamedTuple

from zouroboros.core.digest import digest
from zouroboros.memory.database import Database

SAMPLE = 4_096
UNFINISHED = -1


class Bookmark(NamedTuple):
    id: str
    inode: str
    size: int  # of the file when it was read to its end, else UNFINISHED
    modified: float
    offset: int = 0
    sample: str = ""
    state: bytes = b""

    @classmethod
    def at_start(cls, path: Path, status: os.stat_result) -> "Bookmark":
        return cls(digest(str(path)), str(status.st_ino), status.st_size, status.st_mtime)

    def is_current(self, now: "Bookmark") -> bool:
        return (self.inode, self.size, self.modified) == (now.inode, now.size, now.modified)

    def can_resume(self, now: "Bookmark", file: IO[bytes]) -> bool:
        """Whether the file has only grown. Otherwise it is read again from the top, which doubles nothing."""
        grew = self.inode == now.inode and now.size > self.size
        return grew and self.offset > 0 and self.sample == sample(file, self.offset)


def sample(file: IO[bytes], offset: int) -> str:
    """A hash of the first and last bytes before `offset`."""
    size = min(SAMPLE, offset)
    return blake2b(b"".join(os.pread(file.fileno(), size, at) for at in (0, offset - size)), digest_size=8).hexdigest()


def load(db: Database, id: str) -> Bookmark | None:
    row = db.execute("SELECT * FROM ingested_files WHERE id = ?", (id,)).fetchone()
    return Bookmark(*row) if row else None


def save(db: Database, bookmarks: Iterable[Bookmark]) -> None:
    db.executemany("INSERT OR REPLACE INTO ingested_files VALUES (?,?,?,?,?,?,?)", bookmarks)
