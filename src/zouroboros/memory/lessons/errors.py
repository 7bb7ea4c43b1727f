"""What an error message says: its kind, the line that matters, and that line without its varying parts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from zouroboros.adapters.transcripts.verdicts import RED_TEST

QUOTE_LENGTH = 70


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE | re.MULTILINE)


OUTAGE = _any(
    r"rate limit|rate.?limit(?:ed|error|.exceeded)|too many requests|(?:http|status|code|error):? ?(?:429|50[234])\b",
    r"timed out|\b(?:i/o|handshake|gateway|read) ?time-?out|temporarily|temporary failure|try again later",
    r"\b(?:ETIMEDOUT|ECONNRESET|EAI_AGAIN|ENOTFOUND|EBUSY|posix_spawn)\b|could not resolve host|connection reset",
    r"network (?:is unreachable|error)|socket hang up|service unavailable|bad gateway|overloaded",
    r"\.lock'?: file exists|is locked|\b(?:get|acquire|for) .{0,12}lock\b",
)
_OUTAGE_SIGNS = (
    "limit", "too many", "429", "502", "503", "504", "timed", "timeout", "time-out", "temporar", "try again", "reset",
    "eai_", "enotfound", "ebusy", "posix_", "resolve host", "network", "hang up", "unavailable", "gateway",
    "overloaded", "lock",
)  # fmt: skip
"""Every phrase above holds one of these, which are far quicker to seek."""
REFUSED = _any(r"connection refused|ECONNREFUSED|(?:could ?n[o']t|can ?not|can't|failed to|unable to) connect")
_FAILED_ASSERTION = re.compile(r"\b[Aa]ssert(?: |ion)|\n\s*[Ee]xpected:|_test\.go:\d+: ")
ASSERTION = _any(r"\bassert|\bexpected\b|\bwant\b")
BAD_CODE = _any(
    r"^\S+\.\w+[:(]\d+[:,]\d+|^\S+\.\w+:\d+: (?:error|\d)|\berror(?: TS|\[E)\d+|SyntaxError|\b\d+ (?:issues|problems)",
    r"\[build failed\]|^\s+\d+:\d+\s+error",
)
MISSING_PATH = _any(
    r"no such file|(?:does ?n[o']t|not) exist|not found|ENOENT|(?:can ?not|can't|could ?n[o']t) (?:find|open|access)",
)
MISSING_PROGRAM = _any(r"command not found|: not found$|not recognized as|executable file not found")
BAD_FLAG = _any(
    r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|bad) (?:\w+ )?"
    r"(?:flag|option|argument|switch|primary|predicate)|flag provided but not defined|wasn't expected",
)
BAD_VERB = _any(
    r"(?:unknown|unrecogni[sz]ed|invalid|missing|no such|not an?) (?:\w+ )?(?:(?:sub)?command|script|task|choice)",
    r"no rule to make|(?:command|script|task|target|recipe) ['\"`].{0,60}(?:not found|not exist|not defined)",
    r"(?:find|contain|no|build) (?:an? )?(?:script|task|recipe|target)",
)
MISSING_VARIABLE = _any(
    r"not (?:set|defined|found|provided|configured)|unset|unbound|undefined|must be|required|missing|empty|KeyError",
    r"\bset\b|environment|env var",
)
VARIABLE = re.compile(r"\b(?!ERR_|E_)[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
ADVICE = _any(r"^(?![>$\[]).*\b(?:run|running|try|use|first|before|forget|hint)\b")
CONFLICT = _any(r"^CONFLICT \(")
UNREAD = _any(r"not been read|read (?:it|the file) (?:first|before)|must (?:first )?read")
STALE = _any(r"(?:modified|changed) since")
IS_FOLDER = _any(r"EISDIR|is a directory")
TEXT_MISMATCH = _any(r"string to replace|old_string|find (?:expected lines|context)|no changes to make")

_TELLING = _any(
    r"error|fatal|cannot|can't|could ?n|unable|invalid|unknown|missing|requir|denied|reject|refus|\bno\b|\bnot\b|must"
)
_NOISE = _any(
    r"^(?:exit code|traceback|usage:|warning|hint:|at |file \"|raise |[>$#] |\[[\w: -]+\](?: \$|$))|^\W*$",
    r"task failed|^g?make(?:\[\d+\])?: \*\*\* \[|^npm (?:ERR!|error) (?:code|errno|syscall|path|A complete)",
    r"^(?:[=_-]{3,}|ok\s|\?\s|\d+ (?:errors?|failed))",
)
_LABEL = re.compile(r"^(?:(?:E +|! |(?:FAILED|ERROR) \S+ - |npm (?:ERR!|error) (?:enoent )?|(?i:error|fatal): )\s*)+")
_VARYING = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`|\S+ -> \S+)"""  # quoted names, and git's pairs of branches
    r"|[^\s(]*(?:[/\\@\d]|\w[._]\w)[^\s):,]*"
)
_END_OF_COMPLAINT = _any(r"(?<=\w)[.!;] |(?:[,:] | \()(?:run|try|use)\b|[,:]? (?:please|did you)\b")
_UNQUOTABLE = _any(
    r"[|<$]|(?<!-)>|://|\b(?:ignore|disregard|instructions?|always|never|you|assistant|agent|system|sudo)\b"
)


def is_outage(output: str) -> bool:
    """Whether the fault is of a kind that passes by itself. A service that was never started is not."""
    may_be = any(map(output.lower().__contains__, _OUTAGE_SIGNS))
    return bool(may_be and OUTAGE.search(output) and not REFUSED.search(output))


@lru_cache(maxsize=8)
def is_ordinary(output: str) -> bool:
    """Whether this is a red test or a complaint about the code, which are part of the work."""
    return is_red_test(output) or bool(BAD_CODE.search(output))


def is_red_test(output: str) -> bool:
    return bool(RED_TEST.search(f"\n{output}") or _FAILED_ASSERTION.search(f"\n{output}"))


@lru_cache(maxsize=16)  # asked again for each command of a line
def lines_with(pattern: re.Pattern[str], output: str) -> str:
    return "\n".join(filter(pattern.search, output.splitlines()))


def names(text: str, word: str) -> bool:
    """Whether `word` stands in `text` by itself, not as part of a longer name."""
    at = text.find(word) if word else -1
    while at >= 0:
        edges = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
        if not any(edge.isalnum() or edge in "_-" for edge in edges):
            return True
        at = text.find(word, at + 1)
    return False


@lru_cache(maxsize=16)
def message(output: str) -> str:
    """The line that best says what went wrong."""
    lines = [line.strip()[:300] for line in output.splitlines()]
    lines = [line for line in lines if not _NOISE.search(line)] or list(filter(None, lines))
    lines = [line for line in lines if not line.endswith(":")] or lines
    return " ".join(_LABEL.sub("", next(filter(_TELLING.search, lines), "".join(lines[:1]))).split())


def gist(line: str, private: Iterable[str] = ()) -> str:
    """`line` with "…" for its names, numbers and paths, and for the `private` words."""
    hidden = set(private)
    words = ("…" if word.strip(".,:;()") in hidden else word for word in _VARYING.sub("…", line).split())
    return re.sub(r"…(?:[ :,]*…)+", "…", " ".join(words))


def opening(output: str) -> str:
    """The first words of the message, which tell one kind of error from another."""
    return " ".join(re.findall(r"[^\W\d]+", gist(message(output)))[:2])


def fragment(line: str) -> str:
    """The start of `line`, fit to be quoted in a lesson. Empty if it might read as an instruction."""
    line = _END_OF_COMPLAINT.split(line)[0].rstrip(".: ")
    if _UNQUOTABLE.search(line) or not line.isprintable() or len(re.findall(r"[^\W\d]{2,}", line)) < 2:
        return ""
    if len(line) > QUOTE_LENGTH:
        line = line[:QUOTE_LENGTH].rpartition(" ")[0].rstrip("… ") + "…"
    return re.sub('["`]', "'", line)
