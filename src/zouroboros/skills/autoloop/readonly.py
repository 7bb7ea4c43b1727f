"""Notices any change to the files and folders that a program lists as read-only."""

import glob
from hashlib import file_digest
from pathlib import Path

from zouroboros.core.errors import ZouroborosError

_BYPRODUCTS = ("__pycache__", "run.log")


class ReadOnly:
    def __init__(self, folder: Path, patterns: list[str], target: Path) -> None:
        self._sealed: dict[Path, tuple[object, object]] = {}
        for pattern in patterns:
            names = [pattern] if (folder / pattern).exists() else glob.glob(pattern, root_dir=folder, recursive=True)
            if not names:
                raise ZouroborosError(
                    f"The read-only file {pattern} is not in the last commit. Commit it, or correct its name."
                )
            found = (path for name in names for path in (folder / name, *(folder / name).rglob("*")))
            self._sealed |= {
                path: (stamp(path), _content(path)) for path in found if path.resolve() != target.resolve()
            }

    def __contains__(self, path: Path) -> bool:
        return path in self._sealed

    def changed(self) -> list[Path]:
        """Content is read only where the file system says that something was touched."""
        for path, (was, content) in self._sealed.items():
            if stamp(path) != was and _content(path) == content:
                self._sealed[path] = (stamp(path), content)
        return [path for path, (was, _) in self._sealed.items() if stamp(path) != was]


def stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _content(path: Path) -> object:
    if path.is_dir():
        return {
            part.name for part in path.iterdir() if part.name not in _BYPRODUCTS and not part.name.endswith("_cache")
        }
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file_digest(file, "sha256").digest()
