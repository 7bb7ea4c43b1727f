"""Whether a call really failed, which neither a host's error flag nor an exit code says alone."""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

from zouroboros.adapters.shell import Command, commands, is_check, only_reads, program, unwrapped
from zouroboros.adapters.transcripts.verdicts import FAILED, may_report_failure, reports_failure
from zouroboros.core.redact import redact, redacted_start, spans_lines
from zouroboros.core.work import CallKind, CallOutcome

OUTPUT_LENGTH, LINE_LENGTH = 2_000, 400
SIGINT_EXIT = 130


class Result(NamedTuple):
    outcome: CallOutcome  # what the host reports
    text: str = ""
    code: int | None = None


_DECLINED = re.compile(
    r"""(?:<tool_use_error>|Error:\ |Exit\ code\ \d+\n)?\s*(?:
        The\ user\ (?:doesn't|does\ not)\ want\ to | \[Request\ interrupted | Interrupted\ by\ user
      | Sibling\ tool\ call\ errored | Cancelled:\ parallel\ tool\ call | Tool\ (?:use|call)\ was\ (?:rejected|cancel)
      | User\ (?:rejected|denied|declined|cancel) | Permission\ (?:to\ use|for\ this)\ (?s:.{0,4000}?)denied
      | Claude\ requested\ permissions | This\ (?:Bash\ )?command\ (?:requires\ approval|contains\ multiple\ op)
      | Tool\ permission\ request\ failed | PreToolUse:\S+\ hook | Hook\ PreToolUse:\S+\ denied
      | [^\n]{0,120}(?:rejected|aborted)\ by\ (?:the\ )?user | user\ (?:cancelled|rejected)\ MCP | aborted$
    )""",
    re.VERBOSE,
)
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r(?=\n)")
_COMPLAINTS = (
    "error", "fail", "fatal", "panic", "exception", "not found", "no such", "cannot", "can't", "could not", "unknown",
    "unrecognized", "invalid", "denied", "undefined", "missing", "not set", "did you mean", "usage:",
)  # fmt: skip
_POINTER = re.compile(r"\n(?:e  |[^\s:]{1,300}+:\d+:)")
_NOISE = ("=== RUN", "=== PAUSE", "=== CONT", "--- PASS", "ok ", "ok\t", "? ", "PASS")
_ANSWERS_NO = re.compile(
    r"(?:[ef]?grep|rg|ag|diff|cmp|test|\[\[?|pgrep|lsof|which|command -v)(?: |$)"
    r"|git (?:grep|check-ignore|diff .*--(?:quiet|exit-code|no-index)|merge-base --is-ancestor|config (?:--\S+ )*\S+$)"
)


def is_declined(text: str) -> bool:
    return bool(_DECLINED.match(text))


def judge(kind: CallKind, line: str, result: Result) -> CallOutcome:
    if result.outcome == "failure" and (result.code == SIGINT_EXIT or is_declined(result.text)):
        return "declined"
    if kind != "shell" or result.outcome == "declined":
        return result.outcome
    if result.outcome == "failure":
        found_nothing = result.code == 1 or (result.code is None and result.text.strip() in ("", "Error"))
        return "success" if found_nothing and _answered_no(commands(line), plain(result.text)) else "failure"
    may_hide_code = result.outcome == "unknown" or "|" in line or ";" in line or "\n" in line
    return "failure" if may_hide_code and _shows_failure(line, result.text) else result.outcome


def plain(text: str) -> str:
    text = _ESCAPES.sub("", text) if "\x1b" in text or "\r" in text else text
    return text.replace("<tool_use_error>", "").replace("</tool_use_error>", "") if "<" in text else text


def reason(text: str) -> str:
    """A failure's output, cut down by dropping repeated lines, then those furthest from any complaint."""
    text = plain(text).strip()
    if len(text) <= OUTPUT_LENGTH:
        return redact(text)[:OUTPUT_LENGTH]
    lines = [
        line if len(line) <= LINE_LENGTH else redacted_start(line, LINE_LENGTH)
        for line in dict.fromkeys((redact(text) if spans_lines(text) else text).split("\n"))
        if (bare := line.lstrip()) and not bare.startswith(_NOISE) and " PASSED" not in bare
    ]
    complaints = _complaints("\n".join(lines))
    verdicts = [n for n in complaints if FAILED.match(f"\n{lines[n]}")]
    last = len(lines) - 1
    wanted = (
        *complaints[:2], *verdicts[:4], *complaints[-2:], 0, last, *(n + 1 for n in verdicts[:4]), *complaints,
        *(n + 1 for n in complaints), *(end for n in range(min(last, 40)) for end in (n, last - n)),
    )  # fmt: skip
    kept, room = set(), OUTPUT_LENGTH
    for n in wanted:
        if 0 <= n <= last and n not in kept and len(lines[n]) < room:
            kept.add(n)
            room -= len(lines[n]) + 1
    return redact("\n".join(lines[n] for n in sorted(kept)))[:OUTPUT_LENGTH]


def _complaints(text: str) -> list[int]:
    """The numbers of the lines that complain, or point at a place in a file."""
    lower = f"\n{text.lower()}"
    places = [match.start() + 1 for match in _POINTER.finditer(lower)]
    for word in _COMPLAINTS:
        at = 0
        while (at := lower.find(word, at + 1)) > 0:
            places.append(at)
    numbers = accumulate(lower.count("\n", start, end) for start, end in pairwise((1, *sorted(places))))
    return list(dict.fromkeys(numbers))


def _shows_failure(line: str, text: str) -> bool:
    """Whether the output gives away a failure whose exit code a later command replaced."""
    if "command not found" in text[:200] and "||" not in line:
        missing = re.match(r"\S+ (?:line \d+: )?(?:command not found: (\S+)|(\S+): command not found)", text)
        if missing and any(command.words[:1] == (missing[1] or missing[2],) for command in commands(line)):
            return True
    if only_reads(line) or (len(text) < OUTPUT_LENGTH and not may_report_failure(text)):  # cheaper than parsing
        return False
    return any(is_check(command.words) for command in commands(line)) and reports_failure(plain(text))


def _answered_no(parts: list[Command], text: str) -> bool:
    """Whether exit code 1 is only the last command's way to say "no match" or "they differ"."""
    words = unwrapped(parts[-1].words) if parts else ()
    if not words:
        return False
    name = program(words[0])
    asks = bool(_ANSWERS_NO.match(" ".join((name, *words[1:]))))
    if not asks or len(parts) == 1:
        return asks and not text.startswith((f"{name}: ", "(eval)", "zsh:", "bash:"))
    return not any(map(text.lower().__contains__, _COMPLAINTS)) and not FAILED.search(f"\n{text}")
