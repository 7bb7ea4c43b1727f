"""Outlines of tests in JavaScript, TypeScript, Go, Rust, C, Java and their like."""

import re
from collections.abc import Collection, Iterator

from zouroboros.core.digest import digest
from zouroboros.core.redact import redact
from zouroboros.skills.evaluate.sealing import tokens
from zouroboros.skills.evaluate.sealing.outline import Kind, Node, Welcome, scope
from zouroboros.skills.evaluate.sealing.tokens import Group, Item, code, flat, is_block, is_word, split

_CALLED = re.compile(r"(?:await )?(?:\w+\.)?[xf]?(?:(test|it|Run)|describe|suite|context)(?:\.\w+)*\(")
_DECLARED = re.compile(
    r"\b(?:function\*?|func(?:\([^()]*\))?|fn|(mod|class)|struct|enum|type|interface|const|let(?: mut)?|var|static mut)"
    r" ?\b([\w$]+)"
)
_C_FUNCTION = re.compile(r"(?:@\w+(?:\([^()]*\))? ?)*+(?:[\w<>\[\]]++[ *]+)+(\w+)\([^()]*\)[\w ,]*\{")
_IS_TEST = re.compile(r"[^{]*?(#\[(\w+::)*test\b|@Test|\b(func (Test|Example|Fuzz)\w*|test\w*|main)\()")
_IMPORT = re.compile(r"import\b(?!\(.*\).)|(pub )?use |#include|(const|let|var)\b[^=]*=require\(\"\"\)(\.\w+)*$")
_ASSERTS = re.compile(
    r"(await )?(\w+\.)?(assert|expect|require\.|ASSERT|EXPECT|CHECK|RUN_TEST|test_?\w*\()|if\b.*\{t\.(Error|Fatal)\w*\("
)
_ESCAPES = re.compile(
    r"\b(test|it|describe|suite|context)\.only\b|^f(it|describe)\(|\bonly:true|process\.(reallyExit|exit\(0?\)|exitCode=0"
    r"|exit=|on\(|removeAllListeners)|os\.Exit\(0\)|flag\.Set\(|process::exit\(0\)|require\.cache|Module\._"
    r"|\b(assert|expect|test|it|global(This)?\.(expect|assert))(\.\w+|\[[^]]*\])+=(?![=>])"
    r"|\bglobal(This)?\.(expect|assert|test|it|describe)=|func TestMain\((?!.*\.Run\(\))"
    r"|Object\.(assign|defineProperty)\((assert|expect)\b|^const [\w$]+=\([\w$.]+="
)
_LEAVES = re.compile(r"\b(return|goto|exit|recover|defer)\b|\.(skip|todo|Skip\w*)\(|\b(pending|done|assume\w+)\(")
_AMBIENT = re.compile(
    r"\b(jest|vi|mock|sinon)\.(mock|doMock|spyOn|method|module|stub)|expect\.extend|^#(?!\[)|^directive|^macro_rules"
    r"|^func init\(|^(before|after)\w*\(.*(\.skip\(|\.\w+=(function|\w+=>|\([^()]*\)=>))"
)
_TABLE = re.compile(r"(?i)for\b|[\w.]+\.each\(|(const |let |var )?\w*(cases|tests|table|tcs|examples|scenarios)\b")


def outline(path: str, text: str) -> Node:
    return _scope(path, tokens.read(path, text), False)


def rust_tests(path: str, text: str, tested: Collection[str]) -> Node:
    """Of a source file: its test modules, its doctests' assertions, and the `mod` lines that lead to other tests."""
    found = []
    for items in tokens.statements(path, tokens.read(path, text)):
        source = code(items)
        leads = re.search(r"\bmod (\w+)$", source)
        if leads and leads[1] in tested:
            gates = re.findall(r"#\[(?:cfg|path)[^]]*\]", source)
            found.append(Node(leads[0], leads[0], "definition", digest(gates), "anywhere"))
        elif re.match(r"#!\[cfg\(|[^{]*#\[(cfg\(test\)|(\w+::)*test)|(pub )?mod \w+\{.*#\[test", source):
            found += _parts(path, items, False)
    for line in re.findall(r"(?m)^\s*//[/!]\s*(assert.*|```\w*(?:ignore|no_run))", text):
        welcome: Welcome = "anywhere" if line.startswith("assert") else "apart"
        found.append(Node(digest(line.split()), "a doctest", "definition", "", welcome))
    return scope(found)


def _scope(path: str, items: list[Item], in_test: bool) -> Node:
    parts, uses = list[Node](), set[str]()
    for statement in tokens.statements(path, items):
        if not _IMPORT.match(source := code(statement)):
            local = re.findall(r"\b(?:const|let|var|mut) ([\w$]+)|([\w$]+):=", source.partition("{")[2])
            uses |= set(re.findall(r"(?<![\w$.])[A-Za-z_$][\w$]*", source)) - {a or b for a, b in local}
        parts += _parts(path, statement, in_test)
    return scope(parts, uses)


def _parts(path: str, items: list[Item], in_test: bool) -> Iterator[Node]:
    source = code(items)
    if _IMPORT.match(source):
        yield from _imports(items, [])
        return
    rows = _take_rows(items) if _TABLE.match(source) else []
    kind, name, binds = _identify(items, source)
    welcome = _welcome(kind, source, in_test)
    if kind in ("test", "scope") and (body := _body(items)):
        inner = _scope(path, body.items, kind == "test")
        body.items.clear()
        yield Node(name, name, kind, digest(flat(items)), welcome, inner.children, rows, binds, inner.uses)
    elif name:
        yield Node(name, name, kind, digest(flat(items)), welcome, rows=rows, binds=binds)
    else:
        yield Node(digest(flat(items)), f"`{redact(source)[:50]}`", kind, "", welcome, rows=rows, binds=binds)


def _identify(items: list[Item], source: str) -> tuple[Kind, str, list[str]]:
    """What a statement is, what it is called, and the names that it binds."""
    if called := _CALLED.match(source):
        arguments = [item.items for item in items if isinstance(item, Group)]
        title = next((token for token in flat(arguments[-1]) if token[0] == '"'), '"')
        return "test" if called[1] else "scope", redact(f'{title[:200]}"'), []
    start = re.sub(r"#\[[^]]*\]", " ", source[:400])
    declared = _DECLARED.search(re.split(r"[={]", start)[0]) if not re.match(r"(if|for|while)\b", start) else None
    function = None if start.startswith("else") else _C_FUNCTION.match(start)
    if name := declared[2] if declared else function and function[1]:
        if declared and declared[1]:
            return "scope", name, [name]
        if re.match(r"(const|let|var) ", source):
            return "statement", "", [name]
        return "test" if _IS_TEST.match(source) else "definition", name, [name]
    if source.startswith(("console.log(", "printf(", "puts(", "return 0")):
        return "closing", "", []
    target = re.match(r"(?:const|let|var)[{\[]([^=]*)=|([\w$,]+):?=|([\w$]+)[.\[]", source)
    names = re.findall(r"[\w$]+", target[target.lastindex or 0]) if target and not _ASSERTS.match(source) else []
    return "statement", "", names


def _welcome(kind: Kind, source: str, in_test: bool) -> Welcome:
    if _ESCAPES.search(source):
        return "never"
    if kind in ("test", "scope"):
        return "anywhere"
    if _AMBIENT.search(source) and not (in_test and not source.startswith("#")):
        return "apart"
    if kind == "definition" or (not in_test and re.match(r"(const|let|var)\b|(before|after)\w*\(", source)):
        return "anywhere"
    if _LEAVES.search(source) or (not in_test and re.match(r"[^(]*(\(\"\"\))?\.\w+=(?![=>])", source)):
        return "apart"
    return "anywhere" if _ASSERTS.match(source) else "last"


def _body(items: list[Item]) -> Group | None:
    """The block of a function, or of the callback that ends a call."""
    for item in reversed(items):
        if isinstance(item, Group):
            return item if is_block(item) else _body(item.items) if item.opener == "(" else None
    return None


def _imports(items: list[Item], around: list[str]) -> Iterator[Node]:
    """One node for each name, so that a list of them may grow or be sorted."""
    for at, item in enumerate(items):
        if isinstance(item, Group) and (is_block(item) or (at == 1 and items[0] == "import")):
            before, after = items[:at], flat(items[at + 1 :])
            if "," in before:  # a default import stands before the braces
                yield from _imports([*before[:-1], *after], around)
                before = before[:1]
            for piece in split(item.items, ",") if is_block(item) else split(item.items, "\n", ";"):
                yield from _imports([*before, *piece], [*after, *around])
            return
    words = [token for token in (*flat(items), *around) if token not in ("const", "let", "var")]
    own = words[: min((words.index(mark) for mark in ("from", "=") if mark in words), default=len(words))]
    names = [word for word in own[-2:] if is_word(word) and word not in ("import", "include")][-1:]
    if own[-1:] == ["*"] or "include" in own[:2]:
        names = []
    elif not names:  # Go names a package after the end of its path
        names = re.findall(r"\w+$", "".join(own[-1:]))
    for_effect = len(words) == 2 and words[1].startswith('".')
    title = f"the import of {redact(''.join(names or own[-1:]).lstrip(chr(34)))}"
    yield Node(digest(words), title, "import", "", "apart" if for_effect else "anywhere", binds=names)


def _take_rows(items: list[Item]) -> list[str]:
    """Empties the first list whose entries are all bracketed, and returns their hashes."""
    for item in items:
        if isinstance(item, Group):
            rows = split(item.items, ",")
            if item.opener != "(" and rows and all(_is_row(row) for row in rows):
                item.items.clear()
                return [digest(flat(row)) for row in rows]
            if item.opener == "(" and (inner := _take_rows(item.items)):
                return inner
    return []


def _is_row(row: list[Item]) -> bool:
    return isinstance(row[-1], Group) and (len(row) == 1 or (len(row) == 3 and row[1] == ":"))
