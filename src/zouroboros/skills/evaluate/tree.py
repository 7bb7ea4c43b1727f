"""The files of an artifact, and what their names say about them."""

import os
import re
import stat
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b, file_digest
from pathlib import Path, PurePosixPath

from zouroboros.adapters.repository import GitError, git
from zouroboros.adapters.shell import word_set
from zouroboros.core.errors import ZouroborosError

LARGEST_TEXT = 1 << 20
SCRIPTS = word_set(".js .mjs .cjs .jsx .ts .mts .cts .tsx")
SHELLS = word_set(".sh .bash .zsh .bats")
BRACED = SCRIPTS | word_set(".go .rs .c .h .cc .cpp .hpp .java .kt .cs .swift .php")
CODE = BRACED | SHELLS | word_set(".py .rb .pl .lua .awk .ex .exs .vue .svelte")
PROSE = word_set(".md .markdown .rst .txt .adoc")
CACHES = word_set("__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .nyc_output")

_UNREAD = CACHES | word_set(".git .hg .svn node_modules .tox .nox .zouroboros .worktrees .claude .DS_Store")
_TEST_FOLDER = re.compile(r"(?i)(^|/)(tests?|__tests__|__mocks__|spec|e2e|t)/")
_TEST_NAME = re.compile(r"(^|/)((tests?\d*|conftest)([_.-][^/]*)?|[^/]*([_.-](tests?|spec)|[a-z]Tests?))\.\w+$|\.bats$")
_FIXTURE = re.compile(r"(?i)(^|[/_.-])(expect(ed)?|golden|fixtures?|testdata|snapshots?|snap|baselines?)($|[/_.-])")


class Tree:
    """As it was when listed. Git's ignore rules do not hide a file, since the worker can write those."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise ZouroborosError(f"{root} is not a folder. Give --artifact the folder that holds the work.")
        self.root = root.resolve()
        self.files: dict[str, tuple[int, int]] = {}  # path: size and time of change
        self.unread: set[str] = set()
        folders = [""]
        while folders:
            with suppress(OSError):
                folders += self._list(folders.pop())
        self.files = dict(sorted(self.files.items()))

    def _list(self, folder: str) -> list[str]:
        entries, deeper = list(os.scandir(self.root / folder)), []
        names = {entry.name for entry in entries}
        if folder and "pyvenv.cfg" in names and "bin" in names:
            return []
        for entry in entries:
            path = folder + entry.name
            if entry.name in _UNREAD or (entry.name == "target" and "Cargo.toml" in names):
                self.unread.add(path)
            elif entry.is_dir(follow_symlinks=False):
                deeper.append(path + "/")
            elif path == path.encode(errors="replace").decode():
                with suppress(OSError):
                    if stat.S_ISREG((status := entry.stat()).st_mode):
                        self.files[path] = (status.st_size, status.st_mtime_ns)
        return deeper

    def text(self, path: str) -> str:
        """Empty for a file that is missing, binary or huge."""
        with suppress(OSError):
            if path in self.files and self.files[path][0] <= LARGEST_TEXT:
                content = (self.root / path).read_bytes()
                return "" if b"\0" in content else content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        return ""

    def digest(self, path: str) -> str:
        with suppress(OSError), (self.root / path).open("rb") as file:
            return file_digest(file, lambda: blake2b(digest_size=12)).hexdigest()
        return ""

    def holds(self, path: str) -> bool:
        """Whether the file is here, and is no link to somewhere else."""
        return path in self.files and (self.root / path).resolve().is_relative_to(self.root)

    @cached_property
    def ignored(self) -> tuple[str, ...]:
        """What a worktree or clone would lack. A folder ends in a slash."""
        with suppress(GitError):
            listed = git(self.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
            return tuple(listed.split("\0")[:-1])
        return ()


def is_under(path: str, places: frozenset[str]) -> bool:
    return path in places or any(f"{parent}/" in places for parent in PurePosixPath(path).parents[:-1])


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def is_test(path: str) -> bool:
    return suffix(path) in CODE and bool(_TEST_FOLDER.search(path) or _TEST_NAME.search(path))


def is_fixture(path: str) -> bool:
    """Data that tests read. A README among the tests is none, nor is `snapshot.py` or a page about snapshots."""
    if suffix(path) in CODE or suffix(path) in (".log", ".pyc", ".o") or stem(path).lower() in ("readme", ""):
        return False
    if suffix(path) in (".md", ".rst"):
        return bool(_FIXTURE.search(os.path.dirname(path))) or "expected" in path
    return bool(_FIXTURE.search(path) or _TEST_FOLDER.search(path))
