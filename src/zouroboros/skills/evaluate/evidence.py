"""Confirms a model's quote: it is in the artifact, near the line given, and it does something."""

import ast
import posixpath
import re
from contextlib import suppress

from msgspec.structs import replace

from zouroboros.core.redact import MASK
from zouroboros.skills.evaluate.excerpts import is_seed
from zouroboros.skills.evaluate.lexing import blank, without_comments
from zouroboros.skills.evaluate.sealing import python
from zouroboros.skills.evaluate.tree import BRACED, PROSE, Tree, is_fixture, is_test, stem, suffix
from zouroboros.skills.evaluate.verdict import Evidence

NEAR = 5
"""Lines by which a model may miscount."""
LEAST = 6
"""Characters of working code in a quote."""

_UNFINISHED = (
    r"\b(TODO|FIXME|XXX|TBD)\b|NotImplemented(Error|Exception)|(?i:not (yet )?implemented|unimplemented)|todo!"
)
_IDLE_LINE = re.compile(rf"(?m)^(.*({_UNFINISHED}).*|[ \t]*(import |from \S+ import |use |#include|package ).*)$")
_CONSTANT = r"(return *(null|nil|undefined|None|false|true|0|\"\"|''|\[\]|\{\})? *;?)"
_EMPTY_FUNCTION = re.compile(r"(?m)^(?=.*(\)|=>))[^\n{]*\{\s*+(return( +(null|nil|undefined))? *;?\s*+)?\}[;,]? *$")
_SHORT_FUNCTION = re.compile(
    rf"(?m)^[^\n{{]*\{{\s*+({_CONSTANT}|(throw |panic!?\(|todo!|unimplemented!)[^\n}}]*)\s*+\}}"
)
_ABOUT_DOCS = re.compile(r"(?i)\b(document(ed|s|ation)\b(?<!documents)|docs\b|readme|changelog|manual\b|guide\b)")
_ABOUT_COMMENTS = re.compile(r"(?i)docstring|jsdoc|\b(doc|code|header|licen[sc]e) (comment|header)")


class Examiner:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._working: dict[str, str] = {}

    def confirm(self, evidence: Evidence, criterion: str) -> Evidence:
        """`evidence` with its true line, or with its fault."""
        path = posixpath.normpath(evidence.file.strip().removeprefix(f"{self.tree.root}/"))
        if not self.tree.holds(path):
            return replace(evidence, fault="there is no such file in the artifact")
        text = self.tree.text(path)
        places = _find(text, evidence)
        if not places:
            return replace(evidence, fault="the quote is not at or near that line")
        if fault := _unfit(path, text, criterion):
            return replace(evidence, fault=fault)
        if path not in self._working:
            self._working[path] = _working(path, text)
        working = _IDLE_LINE.sub(_blanked, text) if _ABOUT_COMMENTS.search(criterion) else self._working[path]
        for start, end in places:
            if len("".join(working[start:end].split())) >= LEAST:
                return replace(evidence, file=path, line=text.count("\n", 0, start) + 1)
        return replace(evidence, fault="the quote is only a comment, docstring, import, TODO or stub")


def _find(text: str, evidence: Evidence) -> list[tuple[int, int]]:
    """Where the quote stands near its line, whatever the spacing."""
    quote = re.sub(r"(?m)^\s*\d+\| ?", "", evidence.quote)
    wanted = "".join(max(quote.split(MASK), key=len).split())
    lines, first = text.split("\n"), max(evidence.line - 1 - NEAR, 0)
    if not wanted or evidence.line < 1:
        return []
    offset = sum(len(line) + 1 for line in lines[:first])
    window = "\n".join(lines[first : evidence.line + NEAR + quote.count("\n")])
    places = [offset + at for at, character in enumerate(window) if not character.isspace()]
    found = re.finditer(re.escape(wanted), "".join(text[at] for at in places))
    return [(places[match.start()], places[match.end() - 1] + 1) for match in found]


def _unfit(path: str, text: str, criterion: str) -> str | None:
    if is_seed(path, text):
        return "a seed says what is wanted, not what was done"
    if posixpath.basename(path).lower() in criterion.lower():
        return None
    is_prose = suffix(path) in PROSE or (not suffix(path) and stem(path).isupper())
    if is_prose and not re.search("requirements|CMakeLists", path) and not _ABOUT_DOCS.search(criterion):
        return "prose does not show what the code does"
    if (is_test(path) or is_fixture(path)) and not re.search(r"(?i)\b(test|spec|fixture)", criterion):
        return "a test says what is wanted, not what was done"
    return None


def _working(path: str, text: str) -> str:
    """`text`, with spaces in place of all that does nothing."""
    if suffix(path) in PROSE:
        return _IDLE_LINE.sub(_blanked, re.sub(r"(?s)<!--.*?(-->|\Z)", _blanked, text))
    code = without_comments(path, text)
    if suffix(path) in BRACED:

        def stub(match: re.Match[str]) -> str:
            return blank(match[0]) if re.search(_UNFINISHED, text[match.start() : match.end()]) else match[0]

        code = _EMPTY_FUNCTION.sub(_blanked, _SHORT_FUNCTION.sub(stub, code))
    lines = _IDLE_LINE.sub(_blanked, code).split("\n")
    if suffix(path) == ".py":
        with suppress(SyntaxError, ValueError, RecursionError):
            source = text.split("\n")
            for node in ast.walk(python.parse(text)):
                for first, last in _idle(node, source):
                    lines[first - 1 : last] = map(blank, lines[first - 1 : last])
    return "\n".join(lines)


def _idle(node: ast.AST, source: list[str]) -> list[tuple[int, int]]:
    """The lines of a stub, of a bare string, and of code that cannot be reached."""
    dead: list[ast.stmt] = []
    body = getattr(node, "body", None)
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and _is_stub(node, source):
        return [(min(part.lineno for part in (node, *node.decorator_list)), node.end_lineno or 0)]
    if isinstance(node, ast.If | ast.While) and isinstance(node.test, ast.Constant) and not node.test.value:
        dead = node.body
    elif isinstance(body, list):
        end = next((n for n, part in enumerate(body) if isinstance(part, ast.Return | ast.Raise)), len(body))
        dead = [part for part in body if python.is_filler(part)] + body[end + 1 :]
    return [(part.lineno, part.end_lineno or 0) for part in dead]


def _is_stub(function: ast.FunctionDef | ast.AsyncFunctionDef, source: list[str]) -> bool:
    body = "\n".join(ast.unparse(part) for part in function.body if not python.is_filler(part))
    if re.match(r"(return( None)?)?$|raise NotImplemented", body):
        return True
    admits = re.search(_UNFINISHED, "\n".join(source[function.lineno - 1 : function.end_lineno]))
    return bool(admits and re.fullmatch(r"return (\w+|''|\[\]|\{\})|raise .*", body))


def _blanked(match: re.Match[str]) -> str:
    return blank(match[0])
