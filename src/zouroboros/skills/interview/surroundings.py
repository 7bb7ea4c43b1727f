"""What the repository and the memory already say about a request. Files are read, and nothing of theirs is run."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from zouroboros.adapters.git import repository_of
from zouroboros.adapters.repository import GitError, git
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory.database import Database
from zouroboros.memory.search import ranker
from zouroboros.skills.interview import english, pins, sentences

OCCASION = "\nDecided for: "
"""Sets a stored decision apart from the goal that it was made for."""
_MOST, _LARGEST_FILE, _MOST_BYTES = 5, 1 << 18, 1 << 25
_STACKS = {
    "pyproject.toml": "Python", "setup.py": "Python", "requirements.txt": "Python", "package.json": "Node",
    "go.mod": "Go", "Cargo.toml": "Rust", "Gemfile": "Ruby", "pom.xml": "Java", "composer.json": "PHP",
}  # fmt: skip
_TEST_COMMANDS = (
    ("Makefile", r"(?m)^test:", "make test"),
    ("package.json", r'"test"\s*:\s*"(?!echo )', "npm test"),
    *(
        (name, "pytest", "pytest")
        for name in ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt")
    ),
    ("go.mod", "module", r"go test ./..."),
    ("Cargo.toml", r"\[", "cargo test"),
)
_SOURCES = (".py", ".js", ".jsx", ".ts", ".tsx", ".go", ".rs", ".rb", ".java", ".kt", ".php", ".c", ".cpp", ".cs")
_DEFINES = r"\b(?:def|class|function|func|fn|struct|interface|type|const|enum) (\w+)"


class Remembered(Struct, frozen=True):
    id: str
    text: str
    binds: bool  # a decision or convention that limits this very work


class Findings(Struct, frozen=True):
    project: str | None = None
    stack: list[str] = []
    test_command: str | None = None
    named: list[str] = []  # where the files and symbols that the request names are
    likely: list[str] = []  # files that are called after one of its words
    remembered: list[Remembered] = []


def survey(db: Database, folder: Path, request: str) -> Findings:
    project = repository_of(folder)
    words = sentences.specifics(request)
    remembered = list(_recall(db, project, request, words))[:_MOST]
    root = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    files = _files(root) if project else sorted(path.name for path in root.iterdir() if path.is_file())
    names = [name.strip("`").partition("(")[0] for name in sentences.specifics(request, "NP")]
    stems = {_stem(word) for word in words if word not in english.VERBS}
    return Findings(
        project,
        list(dict.fromkeys(stack for name, stack in _STACKS.items() if name in files)),
        next((command for name, sign, command in _TEST_COMMANDS if re.search(sign, _text(root, name))), None),
        list(_located(root, files, set(names)))[:_MOST],
        [file for file in files if file.endswith(_SOURCES) and _stem(Path(file).stem) in stems][:_MOST],
        remembered,
    )


def _files(root: Path) -> list[str]:
    with suppress(GitError):
        return sorted(set(git(root, "ls-files", "-z", "-co", "--exclude-standard").split("\0")) - {""})
    return []


def _text(root: Path, name: str) -> str:
    path = root / name
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open(errors="replace") as file:
                return file.read(_LARGEST_FILE)
    return ""


def _located(root: Path, files: list[str], names: set[str]) -> Iterator[str]:
    yield from (file for file in files if file in names or file.rpartition("/")[2] in names)
    symbols = {name.rpartition(".")[2] for name in names if not name.endswith(_SOURCES)} - {""}
    budget = _MOST_BYTES
    for file in (file for file in files if symbols and budget > 0 and file.endswith(_SOURCES)):
        text = _text(root, file)
        budget -= len(text)
        yield from (f"{symbol} in {file}" for symbol in sorted(symbols.intersection(re.findall(_DEFINES, text))))


def _recall(db: Database, project: str | None, request: str, words: list[str]) -> Iterator[Remembered]:
    """Facts of this project, or global ones, that share a good part of the request's specific words."""
    wanted = {_stem(word) for word in words if word not in english.VERBS}
    hits = ranker.search(db, request[:2_000], DEFAULT_WEIGHTS, ranker.Scope(time.time(), project or ""), 20)
    for hit in sorted(hits, key=lambda hit: hit.id):  # a fixed order, as prompts must not vary
        text = hit.text.partition(OCCASION)[0]
        shared = wanted & {_stem(word) for word in sentences.specifics(f"{text}\n{hit.entity or ''}")}
        if shared and len(shared) >= min(2, len(wanted) / 2) and len(text) <= 400:
            (category,) = db.execute("SELECT category FROM facts WHERE id = ?", (hit.id,)).fetchone()
            is_settled = category in ("decision", "convention", "preference")
            yield Remembered(hit.id, text, is_settled and "fence" in pins.find(text, "bounds"))


def _stem(word: str) -> str:
    return word.lower().strip("`").removesuffix("s")
