"""A worktree in which versions of the target are measured, each from the same clean state."""

import math
import os
import re
import shutil
import time
from typing import NamedTuple

from zouroboros.adapters import process
from zouroboros.adapters.repository import Worktree
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.program import Program
from zouroboros.engine.trial import Crash, Tampering
from zouroboros.skills.autoloop.readonly import ReadOnly, stamp

TAIL = 1_500
_SHELL = shutil.which("bash") or "sh"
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
        self._name, self._original = layout.target, self.target.read_bytes().decode()
        self._sealed = ReadOnly(self.folder, [], self.target)
        self._outputs: set[str] | None = None  # the tracked files that a run of the original writes

    def prepare(self, seconds: float) -> None:
        """Run the setup, and seal the read-only files as it leaves them."""
        if self.program.setup:
            try:
                self._shell("The setup", f"set -e\n{self.program.setup}", seconds, seconds + 1, seed=0)
            except Crash as crash:
                raise ZouroborosError(
                    f"{crash}\nMend `## Setup`. It runs in a fresh checkout of the last commit."
                ) from None
        self.tree.mark()
        self._sealed = ReadOnly(self.folder, self.program.read_only, self.target)

    def load(self, text: str, seconds: float) -> None:
        """Return to the clean state, with `text` as the target."""
        self.tree.reset()
        if spoilt := self._sealed.changed():  # git cannot bring back something large that the setup made
            for path in spoilt:
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
            self.tree.reset()
            self.prepare(seconds)
        self.target.write_bytes(text.encode())

    def tampered(self) -> list[str]:
        return [os.path.relpath(path, self.tree.root) for path in self._sealed.changed()]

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
        before, ran = stamp(log), shell("The run command", program.run)
        written = set(self.tree.changed()) - {self._name}
        if text == self._original:
            self._outputs = (self._outputs or set()) | written
        elif written and self._outputs is None:
            self.measure(self._original, seed, False, deadline - time.monotonic())
            return self.measure(text, seed, guard, deadline - time.monotonic())
        elif others := written - (self._outputs or set()):  # such as the guard's script
            raise Tampering(f"running it changed {', '.join(sorted(others)[:5])}, which the baseline's run does not")
        if stamp(log) == before and log not in self._sealed and not log.is_symlink():
            log.write_bytes((ran.stderr + ran.stdout).encode())
        score = _number(shell("The extract command", program.extract, ran.stdout).stdout)
        if guard and program.guard:
            try:
                shell("the guard command", f"set -e\n{program.guard}")
            except Crash as crash:
                raise Tampering(str(crash).rstrip(".")) from None
        return program.direction * score

    def _shell(
        self, what: str, command: str, budget: float, left: float, seed: int, stdin: str = ""
    ) -> process.Finished:
        # Python trusts cached bytecode by size and whole seconds, so it would run the version before.
        environment = {"ZOUROBOROS_SEED": str(seed), "PYTHONDONTWRITEBYTECODE": "1"}
        done = (
            process.run([_SHELL, "-c", command], self.folder, min(budget, left), stdin, environment)
            if left > 0
            else None
        )
        if done is None or (done.timed_out and left < budget):
            raise TimeoutError
        if done.timed_out:
            raise Crash(f"{what} was stopped at its time budget of {budget:g} s.")
        if done.code:
            output = ((done.stdout + done.stderr).strip() or self._logged()).replace(f"{self.tree.root}/", "")
            raise Crash(f"{what} exited with {done.code}.\n{output[-TAIL:]}".strip())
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
