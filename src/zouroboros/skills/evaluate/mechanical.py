"""Stage 1: runs the project's checks, and each criterion's. Nothing is installed or fetched."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from zouroboros.adapters import process, shell
from zouroboros.core.redact import redact
from zouroboros.core.seed import Criterion, Seed
from zouroboros.skills.evaluate import detect
from zouroboros.skills.evaluate.tree import CACHES, Tree, is_under, suffix
from zouroboros.skills.evaluate.verdict import Check, Finding

Progress = Callable[[str], None]
OUTPUT_KEPT = 3_000

_ENVIRONMENT = {
    **dict.fromkeys(("CI", "NO_COLOR", "PYTHONDONTWRITEBYTECODE", "PIP_NO_INDEX", "UV_OFFLINE", "UV_NO_SYNC"), "1"),
    **dict.fromkeys(("npm_config_offline", "CARGO_NET_OFFLINE", "RUFF_NO_CACHE"), "true"),
    **dict.fromkeys(("RUSTUP_AUTO_INSTALL", "COREPACK_ENABLE_NETWORK", "YARN_ENABLE_NETWORK"), "0"),
    "npm_config_update_notifier": "false",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
}
_BY_PRODUCTS = CACHES | {"target", "Cargo.lock", ".coverage"}
_NOT_FOUND = re.compile(
    r"(?m)^(?:\S*sh|g?make\S*|env|timeout): (?:line )?(?:\d+: )?([\w.+-]+): (?:command )?(?:not found|No such file)"
)
_NO_MODULE = re.compile(
    r"(?m)^\S*python[\d.]*: No module named (pytest|ruff|flake8|mypy|pyright|coverage|pylint|black)$"
)
_NOT_INSTALLED = re.compile(
    r"no such command: `clippy`|'cargo-clippy' is not installed|rustup could not choose a version"
    r"|module lookup disabled by GOPROXY=off|you're using offline mode|but --offline was specified|ENOTCACHED"
)
_NO_TESTS = re.compile(
    r"(?m)^((no tests ran|Ran 0 tests) in|[#\u2139] tests 0$"
    r"|g?make: (Nothing to be done for )?[`'](tests?|check)'(\.| is up to date))"
)
_SOME_TESTS = re.compile(r"(?m)^(Ran|[#\u2139] tests) [1-9]|\b[1-9]\d* passed")
_SYNTAX = """\
import sys
faults = []
for path in sys.stdin.read().split("\\0"):
    try:
        compile(open(path, "rb").read(), path, "exec")
    except (SyntaxError, ValueError) as error:
        faults.append("%s: %s" % (path, error))
sys.exit("\\n".join(faults) or 0)
"""


def run(tree: Tree, seed: Seed, timeout: float, progress: Progress) -> tuple[list[Check], list[Finding]]:
    with tempfile.TemporaryDirectory(prefix="zouroboros-") as scratch:
        runner = _Runner(tree, timeout, progress, scratch)
        try:
            checks = [runner.project(check) for check in detect.checks(tree)]
            return checks, [runner.criterion(criterion) for criterion in seed.criteria]
        finally:
            _tidy(tree)


class _Runner:
    def __init__(self, tree: Tree, timeout: float, progress: Progress, scratch: str) -> None:
        self.tree, self.timeout, self.progress = tree, timeout, progress
        self.env = _ENVIRONMENT | {"MYPY_CACHE_DIR": f"{scratch}/mypy"}
        if any(path.endswith("__pycache__") for path in tree.unread):  # stale or forged bytecode must not be run
            self.env["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        self._done: dict[str, process.Finished] = {}

    def project(self, check: Check) -> Check:
        done = self._syntax() if check.command == detect.PYTHON_SYNTAX else self._run(check.command)
        if not check.required and (tool := _NO_MODULE.search(done.stderr)) and shutil.which(tool[1]):
            command = check.command.replace(f"{detect.interpreter(self.tree)} -m ", "")
            check = replace(check, command=f"export PYTHONPATH=.; {command.replace('=src ', '=src:. ')}")
            done = self._run(check.command)
        result = self._judged(check, done)
        if check.required or result.status == "not_run":
            return result
        if check.name in ("tests", "coverage") and _ran_nothing(result):
            return replace(result, status="not_run", detail="it found no tests")
        if done.code and self._lacks_packages(check.command, result.output):
            return replace(result, status="not_run", detail="the project's packages are not installed")
        return result

    def criterion(self, criterion: Criterion) -> Finding:
        if not criterion.check:
            return Finding(criterion.text, "unverified", "It has no check, and no model has judged it.")
        check = self._judged(Check("", criterion.check), self._run(criterion.check))
        if check.status == "passed" and _ran_nothing(check):
            check = replace(check, status="not_run", detail="it found no tests")
        if check.status == "not_run":
            return Finding(criterion.text, "unverified", f"Not run: {check.detail}.", criterion.check, check.output)
        if check.status == "failed":
            return Finding(criterion.text, "unmet", f"Its check failed: {check.detail}.", criterion.check, check.output)
        return Finding(criterion.text, "met", "Its check passed.", criterion.check)

    def _run(self, command: str) -> process.Finished:
        if command not in self._done:
            self.progress(f"Running {redact(command)}")
            self._done[command] = process.run(command, self.tree.root, self.timeout, env=self.env)
        return self._done[command]

    def _syntax(self) -> process.Finished:
        ignored, samples = (
            frozenset(self.tree.ignored),
            re.compile(r"(^|/)(fixtures?|testdata|templates?|tests?/data)/"),
        )
        paths = [
            p for p in self.tree.files if suffix(p) == ".py" and not is_under(p, ignored) and not samples.search(p)
        ]
        command = f"{detect.interpreter(self.tree)} -I -c {shlex.quote(_SYNTAX)}"
        return process.run(command, self.tree.root, self.timeout, "\0".join(paths) or os.devnull, self.env)

    def _judged(self, check: Check, done: process.Finished) -> Check:
        output = redact(re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr)[-20 * OUTPUT_KEPT :])[-OUTPUT_KEPT:]
        check = replace(check, output=output.strip(), seconds=round(done.seconds, 2))
        if done.timed_out:
            return replace(check, status="failed", detail=f"it was stopped after {self.timeout:g} s")
        if missing := _missing(check.command, done):
            return replace(check, status="not_run", detail=missing)
        if done.code:
            return replace(check, status="failed", detail=f"exit code {done.code}")
        covered = re.findall(r"(?m)^TOTAL\b.* ([\d.]+%)$|coverage: ([\d.]+%) of statements", done.stdout)
        return replace(check, status="passed", detail=f"{''.join(covered[0])} covered" if len(covered) == 1 else "")

    def _lacks_packages(self, command: str, output: str) -> bool:
        wanted = re.search(r"Cannot find (?:module|package) '([\w@][^']*)'", output)
        declared = wanted and f'"{wanted[1]}"' in self.tree.text("package.json")
        return bool(declared) and "node_modules" not in self.tree.unread and " run " in command


def _ran_nothing(check: Check) -> bool:
    return bool(_NO_TESTS.search(check.output)) and not _SOME_TESTS.search(check.output)


def _missing(command: str, done: process.Finished) -> str | None:
    """Which tool was absent. Exit 0 is no proof that none was: `! grpe x` and `grpe x | cat` both give it."""
    names = [name for name in _NOT_FOUND.findall(done.stderr) if not shutil.which(name) and "." not in name]
    names += _NO_MODULE.findall(done.stderr)
    if not done.code:
        relied_on = {
            word for c in shell.commands(command) if c.then != "||" for word in re.findall(r"[\w.+-]+", str(c.words))
        }
        names = [name for name in names if name in relied_on]
    if names:
        return f"{names[0]} is not installed"
    return "a tool or dependency is not installed" if done.code and _NOT_INSTALLED.search(done.stderr) else None


def _tidy(before: Tree) -> None:
    """Remove the caches that the checks made. Any other new file may be the user's, and stays."""
    after = Tree(before.root)
    for path in {*after.files, *after.unread} - {*before.files, *before.unread}:
        if (made := Path(before.root, path)).name in _BY_PRODUCTS:
            shutil.rmtree(made, ignore_errors=True) if made.is_dir() else made.unlink(missing_ok=True)
