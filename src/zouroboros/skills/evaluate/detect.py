"""Finds the project's own checks. Nothing is run here."""

import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from os.path import dirname

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.strict_yaml import parse_yaml
from zouroboros.skills.evaluate.sealing import configs
from zouroboros.skills.evaluate.sealing.recipes import MAKEFILES, Makefile
from zouroboros.skills.evaluate.tree import Tree, is_test, suffix
from zouroboros.skills.evaluate.verdict import Check

KINDS = {
    "build": ("build", "all"),
    "lint": ("lint",),
    "types": ("typecheck", "type-check", "types", "check-types"),
    "tests": ("test", "tests", "check"),
    "coverage": ("coverage", "cover", "test:coverage"),
}
"""In the order in which they run, each with the names that targets and scripts give it."""
PYTHON_SYNTAX = "(the syntax of every Python file)"


def checks(tree: Tree) -> list[Check]:
    """For each kind, the project's own word goes first: its settings, then its Makefile, then its languages."""
    configured, made = _configured(tree), dict(_make(tree))
    found = [*made.items()]
    found += [pair for source in (_python, _node, _go, _rust) for pair in source(tree) if pair[0] not in made]
    listed = [Check(name, command) for name, command in found if name not in configured]
    listed += [Check(name, command, required=True) for name, command in configured.items() if command]
    return sorted(listed, key=lambda check: [*KINDS, check.name].index(check.name))


def interpreter(tree: Tree) -> str:
    own = (f"{folder}/bin/python" for folder in (".venv", "venv") if (tree.root / folder / "bin/python").exists())
    return next(own, None) or next(filter(shutil.which, ("python3", "python")), shlex.quote(sys.executable))


def _configured(tree: Tree) -> dict[str, str | None]:
    place = str(tree.root / configs.OWN_FILE)
    given = documents.convert(parse_yaml(tree.text(configs.OWN_FILE), place) or {}, dict[str, object], place)
    if given.keys() - {"checks"}:
        raise ZouroborosError(f"{place} may hold only `checks:`, a mapping from names to commands. Remove the rest.")
    commands = documents.convert(given.get("checks") or {}, dict[str, str | bool | None], f"{place}: checks")
    return {name: str(line).lower() if isinstance(line, bool) else line for name, line in commands.items()}


def _make(tree: Tree) -> Iterator[tuple[str, str]]:
    rules = Makefile(next(filter(None, map(tree.text, MAKEFILES)), "")).rules
    for kind, names in KINDS.items():
        yield from [(kind, f"make {name}") for name in names if name in rules][:1]


def _python(tree: Tree) -> Iterator[tuple[str, str]]:
    sources = [path for path in tree.files if suffix(path) == ".py"]
    if not sources:
        return
    settings = [path for path in tree.files if "/" not in path and (path in configs.SHARED or configs.owner(path))]
    tools = {tool for path in settings for tool in configs.tools_in(path, tree.text(path))}
    python = f"{'PYTHONPATH=src ' if any(path.startswith('src/') for path in sources) else ''}{interpreter(tree)} -m"
    yield "build", PYTHON_SYNTAX
    everything = "" if any(re.search(r"(?m)^(files|packages) *=", tree.text(path)) for path in settings) else " ."
    for kind, tool, arguments in (
        ("lint", "ruff", " check --no-fix ."),
        ("lint", "flake8", ""),
        ("types", "mypy", everything),
        ("types", "pyright", ""),
    ):
        if tool in tools:
            yield kind, f"{python} {tool}{arguments}"
    tests = {path: tree.text(path) for path in sources if is_test(path) and re.search(r"test[^/]*$", path)}
    programs = [] if "pytest" in tools else [path for path, text in tests.items() if _is_program(path, text)]
    for path in programs:
        yield "tests", f"PYTHONPATH=.:src {interpreter(tree)} {shlex.quote(path)}"
    if not (tests := {path: text for path, text in tests.items() if path not in programs}):
        return
    runner = "pytest -q" + "".join(f" --ignore={shlex.quote(path)}" for path in programs)
    if "pytest" not in tools and not any(re.search(r"(?m)^(async )?def test|pytest", text) for text in tests.values()):
        folders = {dirname(path) for path, text in tests.items() if "TestCase" in text}
        if len(folders) == 1 and not programs and all("/test" in f"/{path}" for path in tests):
            folder = folders.pop()
            start = "" if not folder or f"{folder}/__init__.py" in tree.files else f" -s {shlex.quote(folder)}"
            runner = f"unittest discover{start}"
    yield "tests", f"{python} {runner}"
    if "coverage" in tools:
        yield "coverage", f"{python} coverage run -m {runner} && {python} coverage report"


def _is_program(path: str, text: str) -> bool:
    """A test that exits when it is imported, which would stop a test runner."""
    if not re.search(r"(^|/)test_[^/]*$|_test\.py$", path):
        return False
    indent = "" if re.search(r"def test|__main__", text) else r"\s*"
    return bool(re.search(rf"(?m)^{indent}((sys\.)?exit\(|raise SystemExit|unittest\.main\()", text))


def _node(tree: Tree) -> Iterator[tuple[str, str]]:
    if "package.json" not in tree.files:
        return
    scripts = {name for name, line in configs.scripts(tree.text("package.json")).items() if "no test spec" not in line}
    manager = "pnpm" if "pnpm-lock.yaml" in tree.files else "yarn" if "yarn.lock" in tree.files else "npm"
    for kind, names in KINDS.items():
        if name := next((name for name in names if name in scripts and name != "all"), None):
            yield kind, f"{manager} run {name}"
        elif kind == "types" and "tsconfig.json" in tree.files:
            yield kind, "PATH=node_modules/.bin:$PATH tsc --noEmit"
        elif kind == "tests" and any("node:test" in tree.text(path) for path in tree.files if is_test(path)):
            yield kind, "node --test"


def _go(tree: Tree) -> Iterator[tuple[str, str]]:
    if "go.mod" in tree.files:
        yield "build", "go build -o /dev/null ./..."
        yield "lint", "go vet ./..."
        if any(path.startswith(".golangci.") for path in tree.files):
            yield "lint", "golangci-lint run"
        yield "tests", "go test -count=1 -cover ./..."


def _rust(tree: Tree) -> Iterator[tuple[str, str]]:
    if "Cargo.toml" in tree.files:
        yield "build", "cargo build --workspace"
        yield "lint", "cargo clippy --workspace"
        yield "tests", "cargo test --workspace"
