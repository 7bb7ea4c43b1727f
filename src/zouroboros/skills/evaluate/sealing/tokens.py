"""Source in a language with braces, as nested tokens that a formatter would leave the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from zouroboros.adapters.shell import word_set
from zouroboros.skills.evaluate.lexing import spans
from zouroboros.skills.evaluate.tree import SCRIPTS, suffix

_PAIRS = {"(": ")", "[": "]", "{": "}"}
_TOKEN = re.compile(r"[\w$]+|=>|:=|::|\+\+|--|[=!<>]=+|\n|\S")
_DIRECTIVE = re.compile(r"//(go:build| ?\+build)\b|//\s*(Unordered o|O)utput:")
_CONTINUES = word_set("else catch finally from as in of instanceof satisfies")
_UNFINISHED = word_set("else await new async const let var")


class Group(NamedTuple):
    opener: str
    items: list["Group | str"]


Item = Group | str


def read(path: str, text: str) -> list[Item]:
    """A string is one token that starts with `"`. Comments are dropped, except those that Go acts on."""
    stack, is_output = [Group("", [])], False
    for kind, piece in spans(path, text):
        if kind == "string":
            content = piece[1:-1] if piece[0] == piece[-1] and piece[0] in "'\"" else piece
            stack[-1].items.append('"' + re.sub(r"\\(['\"])", r"\1", content))
        elif kind == "comment" and suffix(path) == ".go" and (is_output or _DIRECTIVE.match(piece)):
            stack[-1].items.extend(("directive", '"' + " ".join(piece.split()), "\n"))
            is_output = is_output or "utput:" in piece
        elif kind == "comment":
            stack[-1].items.extend("\n" if "\n" in piece else "")
        else:
            is_output = is_output and not piece.strip()
            for token in _TOKEN.findall(piece):
                if token in _PAIRS:
                    stack[-1].items.append(group := Group(token, []))
                    stack.append(group)
                elif token == _PAIRS.get(stack[-1].opener):
                    stack.pop()
                else:
                    stack[-1].items.append(token)
    return stack[0].items


def statements(path: str, items: list[Item]) -> Iterator[list[Item]]:
    current: list[Item] = []
    ending, broken = suffix(path), False
    for item in items:
        if item == "\n":
            broken = True
            continue
        in_header = ending == ".go" and current[:1] in (["if"], ["for"], ["switch"]) and not is_block(current[-1])
        if current and ((item == ";" and not in_header) or _ends(current, item, broken, ending)):
            yield current
            current = []
        if item != ";":
            current.append(item)
        broken = False
    if current:
        yield current


def flat(items: list[Item]) -> list[str]:
    """Without line breaks, semicolons, trailing commas, or brackets around an arrow function's one parameter."""
    tokens: list[str] = []
    for item in items:
        if isinstance(item, Group):
            inner = flat(item.items)
            tokens += [item.opener, *(inner[:-1] if inner[-1:] == [","] else inner), _PAIRS[item.opener]]
        elif item not in ("\n", ";"):
            if item == "=>" and tokens[-3:-2] == ["("] and tokens[-1] == ")":
                tokens[-3:] = [tokens[-2]]
            tokens.append(item)
    return tokens


def code(items: list[Item]) -> str:
    """For patterns to search: a space only between two words, and every string empty."""
    joined = " ".join('""' if token[0] == '"' else token for token in flat(items))
    return re.sub(r" (?![\w$])|(?<![\w$]) ", "", joined)


def split(items: list[Item], *marks: str) -> list[list[Item]]:
    pieces: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, str) and item in marks:
            pieces.append([])
        elif item != "\n":
            pieces[-1].append(item)
    return [piece for piece in pieces if piece]


def is_block(item: Item) -> bool:
    return isinstance(item, Group) and item.opener == "{"


def is_word(item: Item) -> bool:
    return isinstance(item, str) and (item[0].isalnum() or item[0] in "_$")


def _ends(current: list[Item], following: Item, broken: bool, ending: str) -> bool:
    last = current[-1]
    if not (is_word(following) or following in ("#", "@")) or following in _CONTINUES:
        return False
    if is_block(last) or current[:2] == ["#", "!"]:
        return isinstance(last, Group)
    if not broken or current[0] == "@":
        return False
    if current[0] == "#":
        return ending != ".rs"
    if ending not in SCRIPTS and ending != ".go":
        return False
    if isinstance(last, Group):
        return not (len(current) == 2 and current[0] in ("if", "for", "while"))
    return last not in _UNFINISHED and (is_word(last) or last[0] == '"' or last in ("++", "--"))
