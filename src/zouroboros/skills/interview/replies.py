"""What a person's reply means."""

import re

from zouroboros.core.redact import MASK
from zouroboros.skills.interview import english, markup, sentences
from zouroboros.skills.interview.record import Question, Reply

_DONE = ("done", "i'm done", "im done", "we're done", "that's all", "that's enough", "enough", "stop", "finish", "quit")
_SKIP = ("skip", "skip it", "skip this", "pass", "next")
_UNKNOWN = (
    "i don't know", "i dont know", "i do not know", "don't know", "dont know", "dunno", "idk", "no idea", "not sure",
    "i'm not sure", "you decide", "up to you", "whatever", "?",
)  # fmt: skip
_YES = ("", "y", "yes", "yes please", "yep", "ok", "okay", "sure", "accept")
_NO = ("n", "no", "nope", "none", "nothing", "n/a", "no limits", "no constraints")
_RUNNERS = (
    "pytest", "python", "python3", "uv", "tox", "nox", "make", "npm", "npx", "pnpm", "yarn", "node", "bun", "deno",
    "go", "cargo", "mvn", "gradle", "dotnet", "bundle", "rake", "sh", "bash", "grep", "test", "curl", "diff", "cmp",
    "docker", "git", "ruff", "mypy", "just", "!", "[",
)  # fmt: skip


def interpret(question: Question, text: str) -> Reply:
    """Not knowing leaves the suggestion standing as an assumption, but a command needs a yes."""
    text = text.strip()
    plain = text.lower().replace("’", "'").strip(".! ")
    if plain in _DONE:
        return Reply(question, "done")
    if plain in _SKIP:
        return Reply(question, "skipped")
    if plain in _UNKNOWN:
        is_assumable = question.suggestion and question.topic != "check"
        return Reply(question, "assumed", question.suggestion or "") if is_assumable else Reply(question, "skipped")
    if plain in _YES:
        return Reply(question, "accepted", question.suggestion) if question.suggestion else Reply(question, "skipped")
    return Reply(question, "declined") if plain in _NO else Reply(question, "answered", text)


def command(line: str) -> str | None:
    """The shell command that `line` is, if it is one. "make sure it works" is not, nor is one that lost a secret."""
    line = line.strip()
    if MASK in line or not line:
        return None
    if marked := re.fullmatch(
        r"(?i)(?:run )?`([^`]+)`(?: (?:must |should )?(?:pass(?:es)?|exits? 0))?\.?|(?:\$|check:) (.+)", line
    ):
        return (marked[1] or marked[2]).strip("` ") or None
    first, *rest = re.sub(r"\"[^\"]*\"|'[^']*'", "''", line).split()
    is_prose = any(english.CLASS_OF.get(word, "w") in "dpcmbrjv" or word in ("sure", "passes") for word in rest)
    is_prose |= first in ("test", "just", "go") and all(word.isalpha() for word in rest) and rest[:1] != ["test"]
    return line if (first in _RUNNERS or first.startswith("./")) and not is_prose else None


def statements(text: str) -> list[str]:
    """The lines, list items and sentences of a reply, each as it was typed."""
    found: list[str] = []
    for line in filter(None, (markup.without_bullet(line.strip()) for line in text.splitlines())):
        found += [line] if command(line) else re.split(r"(?<=[\w)\"`][.;])(?<!e\.g\.)(?<!i\.e\.) +", line)
    return [statement.rstrip(";") for statement in found]


def is_specific(text: str, least: int = 2) -> bool:
    """Whether some clause of `text` is about something, and is more than a wish."""
    clauses = (clause for sentence in sentences.read(text) for clause in sentence.clauses)
    return any(len(set(c.tagged()) - english.WISHES) >= least and "v" not in c.tags for c in clauses)
