"""The lines in which test runners, compilers and linters say that a check failed."""

import re

# Each pattern starts with a newline, which is found many times faster than `^`.
_LINE = r"\n[ \t]{0,16}+(?:\[[\w:.-]+\]\ )?"
_RED_TEST = r"""
    ---\ FAIL | FAIL(?:ED)?\s(?!.*(?:setup|build)\ failed) | FAIL: | FAILURES! | not\ ok\b | Failed!
  | [=\ ]*+(?:(?:Tests?|Test\ (?:Suites|Files)):?\ +)?(?:\d+\ \w+,\ ){0,5}[1-9]\d*\ (?:failed|failing)
  | \d+%?\ (?:examples|tests|runs)[^\n]{0,40},\ [1-9]\d*\ (?:failures?|tests?\ failed) | [#ℹ]\ fail\ [1-9]
  | Test\ Suite\ '[^\n']*'\ failed | test\ result:\ FAILED | \S{1,300}+\ FAILED\b
"""
_BROKEN = r"""
    FAIL(?:ED|URE)?\b | panic:\ | ERROR\ (?:task\ failed|collecting) | [=\ ]*+(?:\d+\ \w+,\ ){0,5}[1-9]\d*\ errors?\b
  | g?make(?:\[\d+\])?:\ \*\*\* | npm\ (?:ERR!|error) | ELIFECYCLE | ERR_PNPM | BUILD\ FAIL | error\[E\d+\]
  | error:?\ (?:could\ not\ compile|test\ failed|[Rr]ecipe|Command) | [1-9]\d*\ issues: | Found\ [1-9]\d*\ errors?
  | ✖\ \d+\ problems?\ \([1-9] | \S{1,300}+(?:(?<=:)\ (?:fatal\ )?error|\ -\ error\ TS)
"""
RED_TEST = re.compile(rf"{_LINE}(?:{_RED_TEST})", re.VERBOSE)
"""To be sought in text with a newline before it, as is `FAILED`."""
FAILED = re.compile(rf"{_LINE}(?:{_RED_TEST}|{_BROKEN}|(?<=\n)[\w./-]{{1,300}}+(?<=\.go):\d+:\d+:\ )", re.VERBOSE)
# A passing test may print these too, so they count only when no report of a pass follows.
_TROUBLE = re.compile(
    r"\n(?:Traceback \(most|(?:error|ERROR|fatal):|\w{1,80}+(?: ERROR |(?<=Error):)|\S{1,300}+ No module named)"
)
_PASSED = re.compile(r"^(?:ok|OK|PASS)\b|\b\d+ pass(?:ed|ing)\b|test result: ok", re.MULTILINE)
_SIGNS = ("fail", "err", "panic:", "not ok", "***", "issues:", ".go:", "traceback", "fatal", "no module", "elife")


def may_report_failure(output: str) -> bool:
    """A quick test, which is never wrong when it says no."""
    return any(map(output.lower().__contains__, _SIGNS))


def reports_failure(output: str) -> bool:
    text = f"\n{output}"
    if FAILED.search(text):
        return True
    trouble = max((match.end() for match in _TROUBLE.finditer(text)), default=0)
    return bool(trouble and not _PASSED.search(text, trouble))
