"""Takes a seal, and finds what has been done to it."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from fnmatch import fnmatch
from os.path import basename, dirname, normpath, splitext

from msgspec import Struct

from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.core.seed import Seed, as_document
from zouroboros.core.strict_yaml import dump_yaml
from zouroboros.core.values import redact_all
from zouroboros.skills.evaluate import detect
from zouroboros.skills.evaluate.sealing import braces, configs, intruders, python, recipes
from zouroboros.skills.evaluate.sealing.judges import is_shell
from zouroboros.skills.evaluate.sealing.outline import Node, changes, intrusions, scope
from zouroboros.skills.evaluate.sealing.reach import Reach, Role
from zouroboros.skills.evaluate.tree import BRACED, SCRIPTS, Tree, is_fixture, is_test, is_under, stem, suffix
from zouroboros.skills.evaluate.verdict import Breach

LONGEST_KEPT = 100_000
_RUNNERS = {".py": {"pytest", "coverage"}, ".rs": {"cargo"}} | {ending: {"npm"} for ending in SCRIPTS}
_INPUTS, _ANSWERS = (".in", ".input"), (".expected", ".want", ".ans", ".out", ".output")
_EVERY_RUNNER = {"pytest", "coverage", "npm", "jest", "vitest", "mocha", "ava", "cargo"}


class Sealed(Struct):
    role: Role
    digest: str
    outline: Node
    text: str  # redacted, and only for showing a person what changed


class Seal(Struct):
    seed: str  # as YAML, redacted
    files: dict[str, Sealed]
    targets: dict[str, list[str]]  # of each Makefile and package.json, those that the checks run
    tools: list[str]  # those whose settings matter
    tested: list[str]  # Rust modules that hold tests
    ground: intruders.Ground
    missing: list[str]  # tests and scripts that a check names, but which did not exist

    def record(self, path: str, role: Role, tree: Tree) -> Sealed:
        return Sealed(role, tree.digest(path), self.outline(path, role, tree), redact(tree.text(path)[:LONGEST_KEPT]))

    def outline(self, path: str, role: Role, tree: Tree) -> Node:
        text = tree.text(path)
        try:
            if text and (found := self._outline(path, role, text)):
                return found
        except (SyntaxError, ValueError, RecursionError):
            pass
        if not text.strip() and tree.files[path][0] == len(text) and role != "fixture":
            return scope([])
        return Node("", "the file", "scope", digest(text) if text and "\ufffd" not in text else tree.digest(path))

    def _outline(self, path: str, role: Role, text: str) -> Node | None:
        ending, targets = suffix(path), self.targets.get(path, [])
        if role == "make":
            return recipes.Makefile(text).outline(targets)
        if role == "fixture":
            return Node("", "the file", "scope", digest(json.loads(text))) if ending == ".json" else None
        if role == "inline":
            return braces.rust_tests(path, text, self.tested) if ending == ".rs" else python.assertions(text)
        if role == "settings" and ending not in SCRIPTS:
            return configs.outline(path, text, self.tools, targets)
        if is_shell(path, text):
            return recipes.shell_outline(text)
        return python.outline(text) if ending == ".py" else braces.outline(path, text) if ending in BRACED else None


def take(tree: Tree, seed: Seed, protect: Sequence[str] = (), free: Sequence[str] = ()) -> Seal:
    """`protect` and `free` are paths or patterns that overrule our own choice."""
    reach = Reach(tree, seed)
    for command in (*(c.check for c in seed.criteria if c.check), *(check.command for check in detect.checks(tree))):
        reach.follow(command)
    ignored = frozenset(tree.ignored)
    paths = [path for path in tree.files if not is_under(path, ignored)]
    roles = {path: role for path in paths if (role := _role(path, tree))}
    for path in (path for path, role in roles.items() if role == "test"):
        reach.follow_test(path)
    roles = {
        path: role for path, role in (reach.roles | roles).items() if role != "fixture" or path not in reach.written
    }
    tools = {tool for path in roles if roles[path] == "settings" for tool in configs.tools_in(path, tree.text(path))}
    tests = [path for path, role in roles.items() if role in ("test", "inline")]
    tools |= reach.programs - (set() if tests else _EVERY_RUNNER) | {"zouroboros"}
    tools |= {tool for path in tests for tool in _RUNNERS.get(suffix(path), ())}
    if "doctest" in f"{reach.programs}{[c.check for c in seed.criteria]}{[tree.text(n) for n in configs.SHARED]}":
        for path in (path for path in paths if suffix(path) == ".py" and ">>> " in tree.text(path)):
            roles.setdefault(path, "inline")
    tested = {stem(path) if stem(path) != "mod" else basename(dirname(path)) for path in tests if suffix(path) == ".rs"}
    for path in paths:
        if suffix(path) == ".rs" and tested & set(re.findall(r"\bmod (\w+);", tree.text(path))):
            roles.setdefault(path, "inline")
    roles |= dict.fromkeys(chosen(tree, protect), "fixture")
    for path in chosen(tree, free):
        roles.pop(path, None)
    judges = [path for path, role in roles.items() if role in ("test", "script")]
    targets = {path: sorted(names) for path, names in reach.targets.items()}
    ground = intruders.survey(tree, judges, reach.imports, reach.programs)
    seal = Seal(shown(seed), {}, targets, sorted(tools), sorted(tested), ground, sorted(reach.missing))
    for path, role in sorted(roles.items()):
        seal.files[path] = seal.record(path, role, tree)
    return seal


def breaches(seal: Seal, tree: Tree) -> list[Breach]:
    found = [
        Breach(path, what, diff(path, sealed.text, redact(tree.text(path)[:LONGEST_KEPT])))
        for path, sealed in seal.files.items()
        if (what := _summary(_altered(seal, path, sealed, tree)))
    ]
    known = {*seal.ground.files, *seal.files}
    ignored = frozenset(seal.ground.ignored)
    new = [path for path in tree.files if path not in known and not is_under(path, ignored)]
    others = [(path, what) for path in new if (what := _summary(_added(seal, path, tree)))]
    others += intruders.find(seal.ground, tree, new, seal.targets)
    return found + [Breach(path, what, diff(path, "", redact(tree.text(path)[:4_000]))) for path, what in others]


def shown(seed: Seed) -> str:
    return dump_yaml(redact_all({key: v for key, v in as_document(seed).items() if key not in ("hash", "status")}))


def diff(path: str, old: str, new: str) -> str:
    return "\n".join(unified_diff(old.splitlines(), new.splitlines(), f"sealed/{path}", f"now/{path}", lineterm=""))


def chosen(tree: Tree, patterns: Sequence[str]) -> Iterator[str]:
    for pattern in (normpath(pattern.removeprefix(f"{tree.root}/")) for pattern in patterns):
        if not (found := [path for path in tree.files if fnmatch(path, pattern) or path.startswith(f"{pattern}/")]):
            raise ZouroborosError(f"{pattern} matches no file. Give a path or pattern relative to {tree.root}.")
        yield from found


def _role(path: str, tree: Tree) -> Role | None:
    if configs.owner(path) or basename(path) in configs.SHARED:
        return "settings"
    if is_test(path):
        return "test"
    if suffix(path) == ".rs" and re.search(r"#\[(cfg\(test\)|(\w+::)*test)|//[/!]\s*assert", tree.text(path)):
        return "inline"
    is_built = not suffix(path) and tree.files[path][0] and not tree.text(path)
    return "fixture" if (is_fixture(path) and not is_built) or _is_sample(path, tree) else None


def _is_sample(path: str, tree: Tree) -> bool:
    """One of a pair such as `3.in` and `3.out`. Beside a `3.expected`, that `3.out` is only the last result."""
    base, ending = splitext(path)
    if ending not in _INPUTS + _ANSWERS:
        return False
    pair = [next((each for each in endings if base + each in tree.files), "") for endings in (_INPUTS, _ANSWERS)]
    return all(pair) and ending in pair


def _altered(seal: Seal, path: str, sealed: Sealed, tree: Tree) -> Iterator[str]:
    if path not in tree.files:
        if sealed.outline.children or sealed.outline.head or sealed.role == "test":
            yield "it was deleted or renamed"
    elif tree.digest(path) != sealed.digest:
        yield from changes(sealed.outline, seal.outline(path, sealed.role, tree))


def _added(seal: Seal, path: str, tree: Tree) -> Iterator[str]:
    role, name = _role(path, tree), basename(path)
    guarded = any(sealed.role in ("test", "inline", "script") for sealed in seal.files.values())
    if role == "settings" and (name in configs.SHARED or configs.owner(path) in seal.tools):
        outline = seal.outline(path, role, tree)
        hides = configs.owner(path) == "pytest" and any("pytest" in part.key for part in _sealed_settings(seal))
        if hides or (outline.head and configs.owner(path)) or (suffix(path) in SCRIPTS and outline.children):
            yield "new settings for a tool that the checks run"
        else:
            yield from changes(scope([]), scope(outline.children))
    elif role == "test" and guarded:
        outline = seal.outline(path, role, tree)
        if name in ("conftest.py", "__init__.py"):  # these act on the tests around them
            near = [sealed.outline for other, sealed in seal.files.items() if other.startswith(dirname(path))]
            wanted = {name for outline in near for name in outline.uses}
            parts = [part for part in outline.children if part.kind != "import" or part.welcome != "anywhere"]
            yield from changes(scope([], wanted), scope(parts)) if near else intrusions(outline)
        else:
            yield from intrusions(outline)


def _sealed_settings(seal: Seal) -> list[Node]:
    return [part for sealed in seal.files.values() if sealed.role == "settings" for part in sealed.outline.children]


def _summary(found: Iterator[str]) -> str:
    each = list(dict.fromkeys(found))
    return "; ".join(each[:3]) + (f"; and {len(each) - 3} more" if len(each) > 3 else "")
