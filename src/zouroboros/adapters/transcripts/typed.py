"""Tells what a person typed from what the host put in their mouth."""

import re

from zouroboros.core.work import RECALL_TAG

_OPENING = re.compile(r"<([a-z]+(?:[-_ ][a-z]+)+|skill|INSTRUCTIONS)(?: [^<>\n]{0,300})?>")
_HOST_TEXT = re.compile(
    r"""Warmup$ | Caveat:\ The\ messages\ below | This\ session\ is\ being\ continued | Operation\ stopped\ by\ hook
      | \w+\ hook\ (?:feedback|blocking\ error) | Base\ directory\ for\ this\ skill | Unknown\ (?:slash\ command|skill):
      | Continue\ from\ where\ you\ left\ off | Your\ task\ is\ to\ create\ a\ detailed\ summary | \[SUGGESTION\ MODE
      | \#\ AGENTS\.md\ instructions | Another\ language\ model\ started | Warning:\ (?:apply_patch|The\ maximum)
      | Tool\ loaded\.$ | \[Request\ interrupted""",
    re.VERBOSE,
)
_AFTER_CONTEXT = "## My request for Codex:"


def typed(text: str) -> str:
    """The person's own part of a user message, which may be nothing."""
    text = _without(without_recall(text), "system-reminder")
    at = len(text) - len(text.lstrip())
    while opening := _OPENING.match(text, at):
        closing = f"</{opening[1]}>"
        at = text.find(closing, at)
        if at < 0:
            return ""
        at += len(closing)
        while text[at : at + 1].isspace():
            at += 1
    text = text[at:].rpartition(_AFTER_CONTEXT)[2].strip()
    return "" if _HOST_TEXT.match(text) else text


def without_recall(text: str) -> str:
    """The text without what we ourselves put before the agent."""
    return _without(text, RECALL_TAG)


def _without(text: str, tag: str) -> str:
    first, *rest = text.split(f"<{tag}>")
    return first + "".join(part.partition(f"</{tag}>")[2] for part in rest) if rest else text


def between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
