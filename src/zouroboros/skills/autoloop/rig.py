"""A worktree in which versions of the target are measured, each from the same clean state."""

import glob
import math
import os
import re
import time
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from zouroboros.adapters import process
from zouroboros.adapters.repository import Worktree
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.program import Program
from zouroboros.engine.trial import Crash, Tampering

TAIL = 1_500
_NUMBER = re.compile(r"(?i)(?<![\w.+-])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf(?:inity)?)\b)")


class Layout(NamedTuple):
    """A program, and where it lies in its repository."""

    program: Program
    folder: str  # that of program.md, in which commands run
    target: str


class Rig:
    def __init__(self, tree: Worktree, layout: Layout) -> None:
        self.tree, self.program = tree, layout.program
        self.folder, self.target = tree.root / layout.folder, tree.root / layout.target
        self.folder.mkdir(parents=True, exist_ok=True)
        self._sealed: dict[Path, tuple[object, bytes]] = {}
        tree.mark()

    def prepare(self, seconds: float) -> None:
        """Run the setup, and seal the read-only files as it leaves them."""
        if self.program.setup:
            try:
                self._shell("The setup", self.program.setup, seconds, seconds + 1, seed=0)
            except Crash as crash:
                raise ZouroborosError(
                    f"{crash}\nMend `## Setup`. It runs in a fresh checkout of the last commit."
                ) from None
        self.tree.mark()
        self._sealed = {}
        for pattern in self.program.read_only:
            literal = self.folder / pattern
            found = (
                [literal]
                if literal.exists()
                else [self.folder / n for n in glob.glob(pattern, root_dir=self.folder, recursive=True)]
            )
            if not found:
                raise ZouroborosError(
                    f"The read-only file {pattern} is not in the last commit. Commit it, or correct its name."
                )
            files = (
                file for path in found for file in ([path] if path.is_file() else path.rglob("*")) if file.is_file()
            )
            self._sealed |= {
                file: (_stamp(file), _hash(file)) for file in files if file.resolve() != self.target.resolve()
            }

    def load(self, text: str, seconds: float) -> None:
        """Return to the clean state, with `text` as the target."""
        self.tree.reset()
        if self.tampered():  # git cannot bring back what the setup made
            for file in self.tampered():
                (self.tree.root / file).unlink(missing_ok=True)
            self.prepare(seconds)
        self.target.write_bytes(text.encode())

    def tampered(self) -> list[str]:
        for file, (stamp, content) in self._sealed.items():
            if _stamp(file) != stamp and file.is_file() and _hash(file) == content:
                self._sealed[file] = (_stamp(file), content)
        return [
            os.path.relpath(file, self.tree.root) for file, (stamp, _) in self._sealed.items() if _stamp(file) != stamp
        ]

    def measure(self, text: str, seed: int, guard: bool, seconds: float) -> float:
        """The score, with higher as better. Raises TimeoutError if the whole loop's `seconds` run out first."""
        program, deadline = self.program, time.monotonic() + seconds
        self.load(text, seconds)

        def shell(what: str, command: str, stdin: str = "") -> process.Finished:
            try:
                return self._shell(what, command, program.run_seconds, deadline - time.monotonic(), seed, stdin)
            finally:
                if touched := self.tampered():
                    raise Tampering(f"running it changed the read-only {', '.join(touched)}")

        log = self.folder / "run.log"
        before, ran = _stamp(log), shell("The run command", program.run)
        if _stamp(log) == before and log not in self._sealed and not log.is_symlink():
            log.write_bytes((ran.stderr + ran.stdout).encode())
        score = _number(shell("The extract command", program.extract, ran.stdout).stdout)
        if guard and program.guard:
            try:
                shell("the guard command", program.guard)
            except Crash as crash:
                raise Tampering(str(crash).rstrip(".")) from None
        return program.direction * score

    def _shell(
        self, what: str, command: str, budget: float, left: float, seed: int, stdin: str = ""
    ) -> process.Finished:
        # Python trusts cached bytecode by size and whole seconds, so it would run the version before.
        environment = {"ZOUROBOROS_SEED": str(seed), "PYTHONDONTWRITEBYTECODE": "1"}
        done = process.run(command, self.folder, min(budget, left), stdin, environment) if left > 0 else None
        if done is None or (done.timed_out and left < budget):
            raise TimeoutError
        if done.timed_out:
            raise Crash(f"{what} was stopped at its time budget of {budget:g} s.")
        if done.code:
            output = (done.stdout[-TAIL:] + done.stderr).strip() or self._logged()
            raise Crash(f"{what} exited with {done.code}.\n{output[-TAIL:]}".strip().replace(f"{self.tree.root}/", ""))
        return done

    def _logged(self) -> str:
        """The end of run.log, for a command that sends its output there."""
        if not (log := self.folder / "run.log").is_file():
            return ""
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - TAIL))
            return file.read().decode(errors="replace")


def _number(output: str) -> float:
    """Exactly one, so that a candidate cannot print a score of its own beside the real one."""
    numbers = _NUMBER.findall(output)
    if len(numbers) != 1 or not abs(value := float(numbers[0])) < 1e100 or math.isnan(value):
        raise Crash(f"The extract command must print one finite number, and printed {output.strip()[:200]!r}.")
    return value


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _hash(file: Path) -> bytes:
    with file.open("rb") as content:
        return file_digest(content, "sha256").digest()
