"""Tells code from comments and strings, in any language that Pygments knows."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from os.path import basename
from typing import Any, Literal

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, String

from zouroboros.skills.evaluate.tree import SCRIPTS, suffix

Kind = Literal["code", "comment", "string"]


def spans(path: str, text: str) -> Iterator[tuple[Kind, str]]:
    """Pieces that add up to `text` and a newline."""
    ending = suffix(path)
    name = f"x{ending}" if ending and basename(path) != "CMakeLists.txt" else basename(path)
    if ending in SCRIPTS and not ending.endswith("x"):
        name = "x.ts" if "t" in ending else "x.js"
    lexer = _lexer(name) or _lexer("x.js" if ending in SCRIPTS else "x.sh")
    for kind, tokens in groupby(lexer.get_tokens_unprocessed(text + "\n"), lambda token: _kind(token[1])):
        yield kind, "".join(token[2] for token in tokens)


def without_comments(path: str, text: str) -> str:
    """Everything else keeps its place."""
    return "".join(blank(piece) if kind == "comment" else piece for kind, piece in spans(path, text))[: len(text)]


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


@lru_cache(maxsize=64)
def _lexer(name: str) -> Any:
    found = find_lexer_class_for_filename(name)
    return found() if found else None


def _kind(token: Any) -> Kind:
    if token in String.Doc or (token in Comment and token not in (Comment.Preproc, Comment.PreprocFile)):
        return "comment"
    return "string" if token in String else "code"
