"""One edit of a folder: what the model is told about the file, and what becomes of its reply."""

import os
from contextlib import suppress
from pathlib import Path

from zouroboros.adapters.models.base import ModelError
from zouroboros.engine.models.fences import fence_for, file_in
from zouroboros.engine.models.masks import Masks

UNWATCHED = {
    ".git",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    "node_modules",
    ".venv",
}
"""What running a program leaves here is no edit."""


class Edit:
    def __init__(self, folder: Path, target: str | None, prompt: str, in_place: bool) -> None:
        if not folder.is_dir():
            raise ModelError(f"{folder} is not a folder, so nothing in it can be edited.")
        if target is None and not in_place:
            raise ModelError("A chat model rewrites one named file. Name the file, or choose an agent as the executor.")
        self.folder, self.target, self.in_place = folder.resolve(), target, in_place
        self._present = self._read()
        self._masks = Masks(self._present or "", prompt)
        self._before = self._survey()
        self.prompt = self._masks.prompt

    def listing(self, room: int) -> str:
        """The target's text. An agent can open the file itself, so it is spared one that takes over `room`."""
        if self.target is None:
            return ""
        if self._present is None:
            return f"\n\n{self.target} does not exist yet."
        text = self._masks.file.replace("\r\n", "\n").removesuffix("\n")
        if self.in_place and len(text.encode()) > room:
            return f"\n\n{self.target} is too long to show here. Read it in the current folder."
        fence = fence_for(text, self.target)
        return f"\n\nThe present text of {self.target}:\n{fence}\n{text}\n{fence}"

    @property
    def instruction(self) -> str:
        fence = fence_for(self._present or "", self.target or "")
        block = (
            f"the whole new text of {self.target}, leaving nothing out, in one block fenced by {len(fence)} backticks"
        )
        if self.target is None:
            how = "Make the change by editing files in the current folder. Do not commit."
        elif self.in_place:
            how = f"Make the change by editing in the current folder, and do not commit. If you cannot, print {block}."
        else:
            how = f"Say in one line what you change. Then give {block}."
        return f"\n\n{how}" + (" Copy each numbered REDACTED mark as it stands." if self._masks.used else "")

    def conclude(self, reply: str, cut_off: bool) -> tuple[str, ...]:
        """Write the reply's file unless a file was edited in place, and return the paths that changed."""
        after = self._survey()
        changed = {name for name in self._before.keys() | after.keys() if self._before.get(name) != after.get(name)}
        name = self._path().relative_to(self.folder).as_posix() if self.target else None
        if name and (text := self._read()) != self._present:
            changed.add(name)
            if text is not None:
                self._write(text)
        elif (
            name
            and not changed & self._before.keys()
            and (text := file_in(reply, name, self._masks.file, cut_off)) is not None
        ):
            changed |= {name} if self._write(self._in_the_files_manner(text)) else set()
        for other in sorted(changed - {name}) if self._masks.used else ():
            path = self.folder / other
            if path.is_file() and self._masks.appear_in(path.read_bytes()):
                raise ModelError(f"It wrote a mark that stands for a secret into {other}. Discard this edit.")
        return tuple(sorted(changed))

    def abandon(self) -> None:
        """After a failure: a program may have got as far as writing the target, with our marks in it."""
        with suppress(ModelError):
            if (text := self._read()) not in (None, self._present):
                self._write(text or "")

    def _in_the_files_manner(self, text: str) -> str:
        """With the line ends and byte order mark that the file had."""
        present = self._present or ""
        if 2 * present.count("\r\n") > present.count("\n"):
            text = text.replace("\n", "\r\n")
        if present.startswith("\ufeff"):
            text = "\ufeff" + text.removeprefix("\ufeff")
        return self._masks.file if text.rstrip("\r\n") == self._masks.file.rstrip("\r\n") else text

    def _write(self, masked: str) -> bool:
        """Make `masked`, with its secrets back, the target's text. Returns whether that is a change."""
        path, text = self._path(), self._masks.restore(masked)
        final = self._present if text is None else text
        if final is None:
            path.unlink(missing_ok=True)
        elif final != self._read():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(final.encode(errors="replace"))
        if text is None:
            raise ModelError(f"It put a redaction mark in place of real text, so {self.target} was left as it was.")
        return text != self._present

    def _path(self) -> Path:
        """Looked up anew each time, as a program may have put a link there."""
        path = Path(os.path.realpath(self.folder / (self.target or "")))
        if not path.is_relative_to(self.folder) or ".git" in path.relative_to(self.folder).parts:
            raise ModelError(f"{self.target} lies outside the files of {self.folder}. Name a file inside it.")
        return path

    def _read(self) -> str | None:
        if self.target is None or not (path := self._path()).exists():
            return None
        try:
            if path.is_file():
                return path.read_bytes().decode()
        except UnicodeDecodeError:
            pass
        raise ModelError(f"{self.target} is not a file of UTF-8 text. Name another, or save it as UTF-8.")

    def _survey(self) -> dict[str, tuple[int, ...]]:
        found: dict[str, tuple[int, ...]] = {}
        for parent, folders, files in os.walk(self.folder) if self.in_place else ():
            folders[:] = [name for name in folders if name not in UNWATCHED]
            prefix = os.path.join(parent, "")[len(str(self.folder)) + 1 :]
            for name in files:
                state = os.lstat(os.path.join(parent, name))
                found[prefix + name] = (state.st_mtime_ns, state.st_size, state.st_mode, state.st_ino)
        return found
