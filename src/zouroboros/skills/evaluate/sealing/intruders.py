"""Ways to disarm the checks that leave every sealed file as it was."""

import re
import sys
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname, join

from msgspec import Struct

from zouroboros.adapters.shell import word_set
from zouroboros.skills.evaluate.lexing import without_comments
from zouroboros.skills.evaluate.sealing import python
from zouroboros.skills.evaluate.sealing.recipes import MAKEFILES, Makefile
from zouroboros.skills.evaluate.tree import CODE, SCRIPTS, Tree, is_test, stem, suffix

_TOOLS = word_set("""
    pytest _pytest pluggy py unittest doctest coverage pytest_cov mypy ruff flake8 hypothesis sitecustomize
    usercustomize argparse traceback difflib warnings runpy py_compile compileall""")
_TRICKS = {
    "looks whether it is being tested": r"PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|testing\.Testing\(\)"
    r"|[\"'](pytest|unittest)[\"'] +in +sys\.(modules|argv)|cfg!\(test\)|cfg\(not\(test|Lookup\(\"test\.",
    "alters the test framework": r"TestCase\.\w+ *=[^=]|setattr\( *(unittest|pytest)\b|\bpytest\.(skip|exit|xfail)\("
    r"|\bSkipTest\b|\b(assert|pytest)\.\w+ *=[^=>]|assert(/strict)?[\"']\)\.\w+ *=[^=]|macro_rules! *assert"
    r"|\b(?P<alias>\w+) *(= *require\(|from *)[\"'](node:)?assert(/strict)?[\"'][\s\S]*\b(?P=alias)\.\w+ *=[^=]"
    r"|# *(define +(assert\b|NDEBUG)|undef +assert)",
    "can end a test run as a success": r"os\._exit\(0\)|process\.exitCode *= *0 *;? *\}|process\.reallyExit"
    r"|func init\(\) *\{\s*os\.Exit\(0\)|on\([\"'](exit|uncaught\w+)[\"'].{0,60}process\.exit\(0\)",
}
_EXITS = r"(?m)^((sys\.|process\.)?exit\(0?\)|raise SystemExit(\(0?\))?);? *$"
_CLUES = re.compile(r"TEST_|JEST_|[Tt]est|assert|NDEBUG|[eE]xit")


class Ground(Struct):
    """What stood around the sealed files."""

    files: list[str]
    ignored: list[str]
    judges: list[str]  # tests and scripts
    imports: list[str]  # the modules that those import
    tricks: list[str]  # suspect code that was already there
    launchers: dict[str, str]  # the hash of each program of node_modules/.bin that npm did not link


def survey(tree: Tree, judges: list[str], imports: set[str], programs: set[str]) -> Ground:
    for path in judges:
        text = tree.text(path)
        imports |= python.imported(text) if suffix(path) == ".py" else set()
        imports |= set(re.findall(r"[\"']\.[\w./-]*/([\w-]+)[\w.]*[\"']", text)) if suffix(path) in SCRIPTS else set()
    ground = Ground(list(tree.files), list(tree.ignored), judges, sorted(imports), [], {})
    ground.tricks = [f"{path}: {what}" for path, what in _tricks(ground, tree)]
    ground.launchers = {name: _launcher(tree, name) for name in sorted(programs | {"node", "sh"}) if name}
    return ground


def find(ground: Ground, tree: Tree, new: list[str], targets: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    known = set(ground.tricks)
    if ground.judges or any(suffix(path) == ".rs" for path in ground.files):
        yield from ((path, f"it now {what}") for path, what in _tricks(ground, tree) if f"{path}: {what}" not in known)
    for name, before in ground.launchers.items():
        if _launcher(tree, name) not in ("", before):
            yield f"node_modules/.bin/{name}", "it stands in for a program that the checks run"
    searched = {"", "src", *map(dirname, ground.judges)}
    modules = {path: _module(path) for path in ground.files if path in tree.files}
    providers = {found[1]: path for path, found in modules.items() if found and found[0] in searched}
    yield from _patchers(ground, tree, new)
    for path in new:
        folder, name = dirname(path), basename(path)
        place, module = _module(path) or ("-", "")
        if module and place in searched and (not place or join(place, "__init__.py") not in tree.files):
            wanted = module in ground.imports
            if module in _TOOLS or (wanted and (module in sys.stdlib_module_names or module in providers)):
                yield path, f"it shadows the module {module}"
            elif wanted and is_test(path) and not module.startswith(("test", "conftest")):
                yield path, f"it stands among the tests, in place of the module {module}"
        if module in ("sitecustomize", "usercustomize") and place not in searched:
            yield path, "Python runs it at start-up"
        if name == "entry_points.txt" and "pytest11" in tree.text(path):
            yield path, "it adds a plugin to pytest"
        if name in MAKEFILES and any(join(folder, other) in targets for other in MAKEFILES[MAKEFILES.index(name) :]):
            yield path, "make reads it in place of the sealed Makefile"
        if any(name in targets.get(join(folder, other), ()) and _blocks(tree, path, other) for other in MAKEFILES):
            yield path, f"make takes the target {name} as done"
        if name == "go.mod" and folder and any(judge.startswith(f"{folder}/") for judge in ground.judges):
            yield path, "it takes sealed tests out of the module"
        if "__mocks__/" in path and stem(path) in ground.imports:
            yield path, f"it stands in for the module {stem(path)}"


def _patchers(ground: Ground, tree: Tree, new: list[str]) -> Iterator[tuple[str, str]]:
    """New modules that tests import, at any remove, and that replace what the sealed tests try."""
    unseen = {path: found[1] for path in new if not is_test(path) and (found := _module(path))}
    importers = [path for path in tree.files if suffix(path) == ".py" and is_test(path)] + ground.judges
    for importer in importers if unseen else ():
        imported = python.imported(tree.text(importer))
        for path in [path for path, module in unseen.items() if module in imported]:
            importers.append(path)
            subjects = set(ground.imports) - sys.stdlib_module_names - {unseen.pop(path)}
            if replaced := python.patched(tree.text(path)) & subjects:
                yield path, f"tests import it, and it replaces a part of {min(replaced)}"


def _blocks(tree: Tree, path: str, makefile: str) -> bool:
    """Whether a file has the name of a target that would never make it."""
    name, rules = basename(path), Makefile(tree.text(join(dirname(path), makefile))).rules
    if suffix(path) or name not in rules or (tree.files[path][0] and not tree.text(path)):
        return False
    is_made = re.search(rf"\$@|(?<![\w.-]){re.escape(name)}(?![\w.-])", " ".join(rules[name].lines))
    return not is_made or bool(re.fullmatch("tests?|check|verify|lint", name))


def _module(path: str) -> tuple[str, str] | None:
    """The folder in which Python would find this file, and the name under which."""
    if suffix(path) not in (".py", ".pyc", ".so"):
        return None
    if stem(path) in ("__init__", "__main__"):
        return dirname(dirname(path)), basename(dirname(path))
    return dirname(path), stem(path)


def _tricks(ground: Ground, tree: Tree) -> Iterator[tuple[str, str]]:
    """Code outside the tests that is aimed at them."""
    judges, imports, ignored = set(ground.judges), set(ground.imports), tuple(ground.ignored)
    for path in tree.files:
        if suffix(path) not in CODE or is_test(path) or path in judges or path.startswith(ignored):
            continue
        if _CLUES.search(text := tree.text(path)):
            is_imported = (_module(path) or ("", stem(path)))[1] in imports
            tricks = _TRICKS | ({"exits as soon as a test imports it": _EXITS} if is_imported else {})
            for what, pattern in tricks.items():
                if re.search(pattern, text) and re.search(pattern, without_comments(path, text)):
                    yield path, what
            if suffix(path) == ".py" and re.search("(unit|py|doc)test", text) and python.patched(text) & python.RUNNERS:
                yield path, "alters the test framework"


def _launcher(tree: Tree, name: str) -> str:
    path = tree.root / "node_modules" / ".bin" / name
    if not path.is_file() or (path.is_symlink() and "node_modules" in path.resolve().parts):
        return ""
    with path.open("rb") as file:
        is_pnpm_shim = b"basedir=" in file.read(200)
    return "" if is_pnpm_shim else tree.digest(f"node_modules/.bin/{name}")
