"""An outline: the parts of a file, hashed without their layout, and the rule by which a sealed one may grow."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

Kind = Literal["scope", "test", "definition", "import", "statement", "closing"]
"""A scope is a file, class or suite. A closing statement, such as `print("ok")`, may have new ones put before it."""
Welcome = Literal["anywhere", "last", "apart", "never"]
"""Where a new part can stand without disarming a sealed one: anywhere, after them all, or in a file of its own."""


class Node(Struct, omit_defaults=True):
    key: str  # what makes it the same part later
    title: str
    kind: Kind = "statement"
    head: str = ""  # a hash of all that is in neither `children` nor `rows`
    welcome: Welcome = "apart"
    children: list["Node"] = []
    rows: list[str] = []  # hashes of the cases in its table, which may grow
    binds: list[str] = []  # names that it defines or alters
    uses: list[str] = []  # names that its children depend on


def scope(children: list[Node], uses: set[str] | None = None) -> Node:
    return Node("", "the file", "scope", children=children, uses=sorted(uses or ()))


def changes(old: Node, new: Node) -> Iterator[str]:
    """Each way in which `new` may prove less than `old`."""
    if old.head != new.head:
        yield f"{old.title} was changed"
        return
    if Counter(old.rows) - Counter(new.rows):
        yield f"{old.title} had cases removed or changed"
    was, now = _keyed(old), _keyed(new)
    inside = f" in {old.title}" if old.key else ""
    for key, part in was.items():
        if key in now:
            yield from changes(part, now[key])
        elif part.kind != "import":
            yield f"{part.title}{inside} was removed or changed"
    if _order(was, now) != _order(now, was):
        yield f"the statements of {old.title} were reordered"
    kept = [at for at, key in enumerate(now) if key in was and was[key].kind not in ("import", "closing")]
    end = max(kept, default=-1)
    for at, (key, part) in enumerate(now.items()):
        if key in was:
            continue
        afterwards = at > end and old.kind == "test" and part.kind == "statement"
        if not (part.welcome == "anywhere" or (part.welcome == "last" and at > end)):
            yield f"{part.title} was added{inside}"
        elif not afterwards and (taken := set(part.binds) & set(old.uses)):
            yield f"{part.title} gives a new meaning to {min(taken)}"


def intrusions(new: Node) -> Iterator[str]:
    """The parts of a new file that reach beyond it."""
    for part in new.children:
        if part.welcome == "never":
            yield f"{part.title} can alter how the sealed tests run"
        elif part.kind == "scope":
            yield from intrusions(part)


def _keyed(parent: Node) -> dict[tuple[str, int], Node]:
    seen, found = Counter[str](), {}
    for part in parent.children:
        seen[part.key] += 1
        found[part.key, seen[part.key]] = part
    return found


def _order(parts: dict[tuple[str, int], Node], others: dict[tuple[str, int], Node]) -> dict[tuple[str, int], int]:
    """How many statements run before each shared part. Tests and definitions may swap places between two of them."""
    before, found = 0, {}
    for key, part in parts.items():
        if key in others and part.kind != "import":
            found[key] = before
            before += part.kind in ("statement", "closing")
    return found
