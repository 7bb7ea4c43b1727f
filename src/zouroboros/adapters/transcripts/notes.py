"""Splits a Markdown note into passages that can each be understood alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

HEADING_LENGTH = 200

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]*(\S.*)", re.MULTILINE)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"(=+|-+|\*{3,}|_{3,})[ \t]*")
_BULLET = re.compile(r" ?(?:[-*+]|\d{1,3}[.)])[ \t]+(?=\S)")
_FENCES = ("```", "~~~")


def front_matter(note: str) -> tuple[dict[str, str], str]:
    """The one-line fields at the top of a note, and the rest of it."""
    block = _FRONT_MATTER.match(note)
    if not block:
        return {}, note
    return {name: value.strip().strip("\"'") for name, value in _FIELD.findall(block[1] or "")}, note[block.end() :]


def passages(body: str, title: str = "") -> Iterator[tuple[str, str]]:
    """Each paragraph and top-level bullet, after the headings that it stands under. Code stays with its lead-in."""
    headings = {0: title}
    lead_in = ""
    for (level, is_bullet, text), (_, bullet_follows, _) in pairwise((*_blocks(body), (0, False, ""))):
        if level:
            headings = {above: heading for above, heading in headings.items() if above < level} | {level: text}
            lead_in = ""
            continue
        if not is_bullet:
            lead_in = text[:-1] if bullet_follows and text.endswith((":", "：")) and len(text) < 120 else ""
        if is_bullet or not lead_in:
            yield " > ".join(dict.fromkeys(filter(None, (*headings.values(), lead_in)))), text


def _blocks(body: str) -> Iterator[tuple[int, bool, str]]:
    """The heading level (0 for none), whether it is a bullet, and the text."""
    lines: list[str] = []
    fence, is_bullet, after_gap = "", False, False
    for line in (*_without_comments(body).split("\n"), None):
        bare = (line or "").strip()
        if line is not None and (fence or bare.startswith(_FENCES)):
            fence = ("" if bare.startswith(fence) else fence) if fence else bare[:3]
            lines.append(line)
            continue
        if line is not None and not bare:
            after_gap = True
            continue
        heading, bullet, rule = (pattern.match(line or "") for pattern in (_HEADING, _BULLET, _UNDERLINE))
        is_rule = bool(rule and rule.end() == len(line or ""))
        if is_rule and len(lines) == 1 and not (after_gap or is_bullet) and bare[0] in "=-":
            yield 1 + (bare[0] == "-"), False, lines.pop().strip()[:HEADING_LENGTH]
        elif line is None or heading or bullet or is_rule or (after_gap and not line.startswith(("  ", "\t"))):
            if lines:
                yield 0, is_bullet, "\n".join(lines).strip()
            lines, is_bullet = [], bool(bullet)
        if heading:
            yield len(heading[1]), False, heading[2].strip().removesuffix(" " + heading[1])[:HEADING_LENGTH]
        elif line and not is_rule:
            lines.append(line[bullet.end() :] if bullet else line)
        after_gap = False


def _without_comments(body: str) -> str:
    first, *rest = body.split("<!--")
    return first + "".join(part.split("-->", 1)[-1] for part in rest)
