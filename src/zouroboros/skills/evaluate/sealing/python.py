"""Outlines of Python tests."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator

from zouroboros.core.digest import digest
from zouroboros.skills.evaluate.sealing.outline import Kind, Node, Welcome, scope

Function = ast.FunctionDef | ast.AsyncFunctionDef

_ESCAPES = re.compile(r"\b(os\._exit|os\.kill|os\.exec\w+|pytest\.exit|atexit|_pytest|sys\.(settrace|meta_path))\b")
_ENDS_WELL = re.compile(r"\b(exit|quit|SystemExit)\((0|None)?\)|raise SystemExit$", re.M)
_SKIPS = re.compile(r"(?i)\b(skip|skiptest|skipif|importorskip|xfail|expectedfailure|_outcome|add_marker)\b")
_PATCHES = re.compile(r"\b(patch|setattr|globals|exec)\b|sys\.modules|\bself\.(assert|fail)\w* =")
_ASSERTS = re.compile(r"(await )?(assert\b|(\w+\.)*(assert|test|check|expect)\w*\(|with (\w+\.)?(raises|assertRaises))")
_HOOK = re.compile(
    r"pytest\w*|collect_ignore\w*|load_tests|__(test|unittest_\w+|getattr\w*|call|init|new)__"
    r"|run|debug|failureException|_call\w+"
)
_AROUND = re.compile(r"(?i)(async)?(set_?up|tear_?down)_?(module|class|method|function)?")
_PATCHER = re.compile(r"\b(setattr|patch(\.object|\.multiple)?)$")
RUNNERS = frozenset(("unittest", "pytest", "_pytest", "doctest"))
_FRAMEWORK = RUNNERS | {"builtins", "TestCase"}


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def outline(text: str) -> Node:
    module = parse(text)
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.ClassDef | Function):
            node.body = [part for part in node.body if not is_filler(part)] or [ast.Pass()]
        elif isinstance(node, ast.Constant):
            node.kind = None
    return _Outliner(module).scope(module.body)


def assertions(text: str) -> Node:
    """Of a program that tests itself: its tests, assertions and doctests, and nothing else."""
    found = [
        part
        for part in outline(text).children
        if (part.kind in ("test", "scope") and part.key.lower().startswith("test"))
        or (part.key == "__main__" and any(step.welcome == "anywhere" for step in part.children))
        or (part.kind == "statement" and part.welcome == "anywhere" and not part.binds)
    ]
    examples = re.findall(r"(?m)^[ \t]*(>>> .*(?:\n[ \t]*+(?!>>>|\"\"\"|''').+)*)", text)
    found += [Node(digest(example.split()), "a doctest", "definition", "", _doctest(example)) for example in examples]
    return scope(found)


def imported(text: str) -> set[str]:
    """The top-level names of the modules that `text` imports, which need not parse."""
    lists = re.findall(r"(?m)(?:^|[;\"'])[ \t]*(?:from \.*(\w+)[\w.]* import|import ([\w., ]+))", text)
    return {name for one, many in lists for name in re.findall(r"(?:^|,) *(\w+)", one or many)}


def patched(text: str) -> set[str]:
    """The top-level modules into which `text` puts code of its own, under whatever name it knows them."""
    try:
        nodes = list(ast.walk(parse(text)))
    except (SyntaxError, ValueError, RecursionError):
        return set()
    origins, targets, found = dict[str, str](), list[ast.expr](), set[str]()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                source = getattr(node, "module", None) or alias.name
                origins[(alias.asname or alias.name).partition(".")[0]] = source.partition(".")[0]
    code = {node.name for node in nodes if isinstance(node, Function | ast.ClassDef)} | origins.keys()
    for node in nodes:
        if isinstance(node, ast.Assign):
            target = node.targets[0]
            if isinstance(target, ast.Name) and _root(node.value) in origins:
                origins[target.id] = origins[_root(node.value)]
            elif isinstance(target, ast.Attribute):
                is_code = isinstance(node.value, ast.Lambda) or _root(node.value) in code
                targets += [target] if is_code or origins.get(_root(target)) in RUNNERS else []
        elif isinstance(node, ast.Call) and node.args and _PATCHER.search(ast.unparse(node.func)):
            targets.append(first := node.args[0])
            found |= {str(first.value).partition(".")[0]} if isinstance(first, ast.Constant) else set()
    return found | {origins[name] for name in map(_root, targets) if name in origins}


def is_filler(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


class _Outliner:
    def __init__(self, module: ast.Module) -> None:
        nodes = list(ast.walk(module))
        self.foreign = {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
        self.functions = {node.name for node in nodes if isinstance(node, Function)}
        looped = [node.iter for node in nodes if isinstance(node, ast.For)] + list(_parametrized(module))
        self.tables = {node.id for node in looped if isinstance(node, ast.Name)}

    def scope(self, body: list[ast.stmt], in_class: bool = False) -> Node:
        uses = {name for part in body for name in _needs(part, in_class)}
        return scope([node for part in body for node in self._parts(part, in_class)], uses)

    def _parts(self, part: ast.stmt, in_class: bool) -> Iterator[Node]:
        if isinstance(part, ast.Import | ast.ImportFrom):
            source = f"{'.' * part.level}{part.module or ''}." if isinstance(part, ast.ImportFrom) else ""
            for alias in part.names:
                # `import os.path` beside `import os` leaves the meaning of `os` as it is.
                names = [] if "." in alias.name and not alias.asname else [alias.asname or alias.name]
                welcome: Welcome = "apart" if alias.name == "*" or _HOOK.fullmatch("".join(names)) else "anywhere"
                welcome = "anywhere" if alias.name == "pytest" else welcome
                key = f"{source}{alias.name} as {names}"
                yield Node(key, f"the import of {source}{alias.name}", "import", "", welcome, binds=names)
        elif isinstance(part, ast.ClassDef):
            inner = self.scope(part.body, in_class=True)
            head = digest([ast.unparse(node) for node in (*part.decorator_list, *part.bases, *part.keywords)])
            yield Node(part.name, part.name, "scope", head, "anywhere", inner.children, [], [part.name], inner.uses)
        elif isinstance(part, Function):
            yield self._function(part, in_class)
        elif isinstance(part, ast.If) and ast.unparse(part.test) == "__name__ == '__main__'" and not part.orelse:
            steps = [self._step(step) for step in part.body]
            yield Node("__main__", "the __main__ block", "closing", "", "last", steps, uses=sorted(_needs(part)))
        elif not is_filler(part):
            yield self._statement(part)

    def _function(self, function: Function, in_class: bool) -> Node:
        name, text = function.name, ast.unparse(function)
        around = "autouse=True" in text or _AROUND.fullmatch(name)
        welcome: Welcome = "anywhere"
        lasting = not re.search("finally:|addCleanup|yield", text)
        if _ESCAPES.search(text) or self._meddles(function, lasting, may_configure=True):
            welcome = "never"
        elif around and (_SKIPS.search(text) or _PATCHES.search(text) or self._meddles(function, lasting=True)):
            welcome = "never" if re.search("scope='(session|package)'", text) else "apart"
        elif (_HOOK.fullmatch(name) and (in_class or name not in ("run", "debug"))) or _ENDS_WELL.search(text):
            welcome = "apart"
        binds = [name, *re.findall(r"fixture\(.*name='(\w+)'", text)]
        if not (name.startswith("test") or name == "main"):
            return Node(name, name, "definition", digest(text), welcome, binds=binds)
        rows = [row for mark in function.decorator_list for table in _parametrized(mark) for row in _take_rows(table)]
        marks = [ast.unparse(mark) for mark in function.decorator_list]
        head = digest(type(function).__name__, marks, [argument.arg for argument in function.args.args])
        defaults = digest([ast.unparse(value) for value in function.args.defaults])
        steps = [self._step(step) for step in function.body if not is_filler(step)]
        return Node(name, name, "test", head + defaults, welcome, steps, rows, binds, sorted(_names(function)))

    def _step(self, step: ast.stmt) -> Node:
        """A statement of a test."""
        rows = _take_rows(step.iter) if isinstance(step, ast.For) else self._rows(step)
        text = ast.unparse(step)
        leaves = any(isinstance(node, ast.Return | ast.Yield | ast.YieldFrom | ast.Global) for node in ast.walk(step))
        welcome: Welcome = "anywhere" if _ASSERTS.match(text) and ":=" not in text else "last"
        if leaves or self._meddles(step, True) or any(rule.search(text) for rule in (_SKIPS, _ESCAPES, _ENDS_WELL)):
            welcome = "apart"
        kind: Kind = "closing" if text.startswith(("print(", "return 0")) else "statement"
        return Node(digest(text), f"line {step.lineno}", kind, "", welcome, rows=rows, binds=_stored(step))

    def _statement(self, part: ast.stmt) -> Node:
        """One that runs when the file is imported, and so before any test in it."""
        node = self._step(part)
        text = ast.unparse(part)
        if text.startswith("sys.path."):
            return Node(node.key, node.title, "import", "", "anywhere")
        if _ESCAPES.search(text) or self._meddles(part, True) or re.search(r"setattr\(|patch.*\.start\(", text):
            node.welcome = "never"
        elif any(map(_HOOK.fullmatch, node.binds)) or _PATCHES.search(text) or re.search(r"\b(exit|main)\(", text):
            node.welcome = "apart"
        elif node.welcome == "last" and isinstance(part, ast.Assign | ast.AnnAssign):
            node.welcome = "anywhere"
        if not _ASSERTS.match(text):
            called = [call.func for call in ast.walk(part) if isinstance(call, ast.Call)]
            node.binds += sorted({_root(func) for func in called if isinstance(func, ast.Attribute)} - self.foreign)
        return node

    def _rows(self, step: ast.stmt) -> list[str]:
        is_table = isinstance(step, ast.Assign) and _root(step.targets[0]) in self.tables
        return _take_rows(step.value) if is_table and isinstance(step, ast.Assign) else []

    def _meddles(self, part: ast.AST, lasting: bool, may_configure: bool = False) -> bool:
        """Whether it alters the test framework, or changes something that it imported for good.

        `may_configure` lets it set a constant such as `store.PATH`, as ordinary tests do.
        """
        for node in ast.walk(part):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setattr") and node.args:
                if _root(node.args[0]) in _FRAMEWORK - {"builtins"}:
                    return True
            elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Attribute | ast.Subscript):
                is_code = isinstance(node.value, ast.Lambda) or _root(node.value) in self.functions
                if _root(target) in _FRAMEWORK or (lasting and ast.unparse(target).startswith("sys.modules")):
                    return True
                is_setting = isinstance(target, ast.Attribute) and _root(target) not in sys.stdlib_module_names
                is_setting &= not (may_configure and getattr(target, "attr", "").isupper())
                if lasting and (is_code or is_setting) and _root(target) in self.foreign:
                    return True
            elif isinstance(node, ast.Global) and self.foreign & set(node.names):
                return True
        return False


def _doctest(example: str) -> Welcome:
    return "apart" if re.search(r"lambda|def |exit", example) else "anywhere"


def _parametrized(part: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(part):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "parametrize":
            yield from node.args[1:2]


def _take_rows(table: ast.expr) -> list[str]:
    if not isinstance(table, ast.List | ast.Tuple):
        return []
    rows, table.elts = table.elts, []
    return [digest(ast.unparse(row)) for row in rows]


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _stored(part: ast.AST) -> list[str]:
    targets = [node for node in ast.walk(part) if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    defined = {node.name for node in ast.walk(part) if isinstance(node, Function | ast.ClassDef)}
    aliases = {node.asname or node.name for node in ast.walk(part) if isinstance(node, ast.alias)}
    return sorted(set(map(_root, targets)) | defined | aliases)


def _names(part: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(part) if isinstance(node, ast.Name)}


def _needs(part: ast.stmt, in_class: bool = False) -> set[str]:
    """The names of its scope that `part` defines or depends on. A test's parameters name fixtures."""
    if isinstance(part, ast.ClassDef):
        inner = {name for member in part.body for name in _needs(member)} - {getattr(m, "name", "") for m in part.body}
        return {part.name, *inner, *(name for base in (*part.bases, *part.decorator_list) for name in _names(base))}
    if not isinstance(part, Function):
        return _names(part)
    parameters = {argument.arg for argument in part.args.args}
    fixtures = parameters if part.name.startswith("test") or part.decorator_list else set()
    if in_class:
        own = {node.attr for node in ast.walk(part) if isinstance(node, ast.Attribute) and _root(node) == "self"}
        return {part.name, *own, *fixtures}
    return {part.name, *fixtures, *(_names(part) - set(_stored_names(part)) - parameters)}


def _stored_names(part: ast.AST) -> Iterator[str]:
    return (node.id for node in ast.walk(part) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
