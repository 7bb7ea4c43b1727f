"""Finding the file in a reply.

A Markdown parser will not do: models nest fences of one length, and a block that is never closed must be noticed.
"""

import re
from pathlib import PurePath
from typing import NamedTuple

from zouroboros.adapters.models.base import ModelError

_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,})\s*(.*?)\s*")
_THINKING = re.compile(r"\A\s*<(think|thinking)>.*?(</\1>|\Z)", re.DOTALL)
_SHELL = ("", ".sh", ".bash", ".zsh")
_ASIDES = {
    **dict.fromkeys(("bash", "sh", "shell", "zsh"), _SHELL),
    **dict.fromkeys(("diff", "patch"), (".diff", ".patch")),
    **dict.fromkeys(("console", "output"), ()),
}
"""Languages of blocks that go beside a file, each with the endings of the files that are written in it."""
_MARKDOWN = (".md", ".markdown", ".mdx")


class Block(NamedTuple):
    info: str
    text: str
    closed: bool


def fence_for(text: str, target: str = "") -> str:
    """A fence that nothing in `text` can close, nor a code block that is added to a Markdown `target`."""
    least = 4 if target.lower().endswith(_MARKDOWN) else 3
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def without_thinking(reply: str) -> str:
    return _THINKING.sub("", reply)


def file_in(reply: str, target: str, present: str = "", cut_off: bool = False) -> str | None:
    """The new text of `target`, with LF line ends, or None if `reply` gives none. `present` is its text now."""
    path, present = PurePath(target), present.replace("\r\n", "\n")
    inner = {fence[2] for line in present.split("\n") if (fence := _FENCE.fullmatch(line)) and not fence[1]}
    inner |= {"```"} if path.suffix.lower() in _MARKDOWN else set()
    found = blocks(reply, inner)
    named = [block for block in found if {target, path.name} & set(re.split(r"[\s:=\"']+", block.info))]
    found = named or [block for block in found if not _is_aside(block.info, path.suffix.lower())]
    # Where fences can nest, one that seems to close the file may be the start of a block that was lost.
    if not all(block.closed for block in found) or (cut_off and inner):
        raise ModelError(f"The reply was cut off inside its fenced block, so {target} was left as it was.")
    texts = [block.text for block in found if block.text.strip()]
    if not texts:
        return None
    # Short blocks are examples. Of the long ones, the first may be a draft or a quotation of the file.
    longest = max(map(len, texts))
    whole = [text for text in texts if 2 * len(text) >= longest]
    changed = [text for text in whole if text.strip() != present.strip()] or whole
    known = set(filter(None, map(str.strip, present.split("\n"))))
    return max(reversed(changed), key=lambda text: not known.isdisjoint(map(str.strip, text.split("\n"))))


def blocks(reply: str, inner: set[str] | frozenset[str] = frozenset()) -> list[Block]:
    """The outermost fenced blocks. One that opens with a fence in `inner` may hold bare fences of the same kind."""
    lines = without_thinking(reply).replace("\r\n", "\n").removesuffix("\n").split("\n")
    fences = {number: fence for number, line in enumerate(lines) if (fence := _FENCE.fullmatch(line))}
    found, end = [], -1
    for start, opening in fences.items():
        if start <= end:
            continue
        indent, mark, info = opening.groups()
        peers = [
            (number, bool(fence[3]))
            for number, fence in fences.items()
            if number > start and fence[2].startswith(mark) and len(fence[1]) <= len(indent)
        ]
        closing = _last(peers) if mark in inner and not _is_aside(info, ".md") else _matching(peers)
        end = len(lines) if closing is None else closing
        text = "".join(line.removeprefix(indent) + "\n" for line in lines[start + 1 : end])
        found.append(Block(info, text, closing is not None))
    return found


def _matching(fences: list[tuple[int, bool]]) -> int | None:
    """Where a block ends if only a fence with a language opens another inside it."""
    depth = 1
    for number, labelled in fences:
        depth += 1 if labelled else -1
        if not depth:
            return number
    return None


def _last(fences: list[tuple[int, bool]]) -> int | None:
    """Where a block ends if the fences inside it come in pairs: at a bare one that no bare one follows to close it."""
    for index in range(0, len(fences), 2):
        number, labelled = fences[index]
        if not labelled and (index + 1 == len(fences) or fences[index + 1][1]):
            return number
    return None


def _is_aside(info: str, suffix: str) -> bool:
    language = info.lower().partition(" ")[0]
    return language in _ASIDES and suffix not in _ASIDES[language]
