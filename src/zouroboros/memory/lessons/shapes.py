"""Tells the lasting part of a command (`uv run pytest`, `gh pr diff`) from the parts that vary, and what it is for."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from zouroboros.adapters.shell import CHECKERS, TASK_RUNNERS, next_operand, program, unwrapped, word_set

Words = tuple[str, ...]

READERS = word_set("""
    ls cat head tail less more grep egrep rg ag find fd tree wc sort uniq cut tr awk sed jq yq nl bat stat file du df
    diff cmp xxd od strings basename dirname realpath readlink column xargs""")
WRITERS = word_set("tee patch apply_patch mv rm perl")
_IDLE = word_set("""
    cd pushd popd pwd echo printf true false : test [ [[ sleep wait exit set unset export which whereis type command
    whoami date env printenv uname hostname ps pgrep lsof netstat ss man for case read clear open""")
_LOOKING_VERBS = word_set("""
    status log logs diff show list ls ps view get describe info help version blame grep branch remote rev-parse
    ls-files ls-tree cat-file reflog config tasks env why outdated freeze inspect images checks""")
_INTERPRETERS = word_set("python node ruby bash sh zsh php tsx ts-node source .")
_NO_VERBS = word_set("cp touch mkdir chmod ln curl wget tar kill black prettier psql ssh").union(
    READERS, WRITERS, _IDLE, CHECKERS
)
_DEPTHS = {"gh": 2, "glab": 2, "aws": 2, "az": 2, "gcloud": 3, "git": 1, "kubectl": 1, "docker": 1, "docker-compose": 1}
_GROUPS = word_set("run run-script compose mod pip workspace stash submodule worktree db services")
_VERB = re.compile(r"[a-z:][A-Za-z0-9:_-]*")
_CHATTER = re.compile(r"-(?:v+|q+|s|x|-verbose|-quiet|-silent|-(?:no-)?colou?r.*|-no-pager|-tb=.*|count=1|-nocapture)?")
_PURPOSES = {
    "types": "typecheck types tsc mypy pyright",
    "lint": "lint ruff eslint flake8 pylint clippy vet rubocop",
    "format": "fmt format prettier black gofmt",
    "test": "test tests spec unit unittest e2e pytest jest vitest mocha rspec phpunit nextest",
    "build": "build compile assemble",
    "install": "install i add sync deps bootstrap setup",
    "migrate": "migrate migration migrations",
    "generate": "generate gen codegen proto",
    "start": "start dev serve up",
}
_PURPOSE_OF = {word: purpose for purpose, words in _PURPOSES.items() for word in words.split()}


class Shape(NamedTuple):
    launcher: Words  # `uv run`, `python -m`
    head: Words  # the program with its subcommands or script
    rest: Words  # the other words, without flags that only change how much is printed
    program: str
    purpose: str  # test, lint, build and so on, or ""
    looks: bool  # it only looks around

    @property
    def name(self) -> str:
        return " ".join(self.launcher + self.head)

    @property
    def verbs(self) -> Words:
        """`npm test` and `npm run test` have the same."""
        return tuple(word for word in self.head[1:] if word not in ("run", "run-script"))

    @property
    def flags(self) -> Words:
        return tuple(word.partition("=")[0] for word in self.rest if is_flag(word))

    @property
    def operands(self) -> Words:
        return tuple(word for word in self.rest if not is_flag(word))

    @property
    def writes(self) -> bool:
        """Whether it changes files by hand."""
        return self.program in WRITERS or (self.program == "sed" and not self.looks)

    @property
    def subjects(self) -> set[str]:
        """The operands, in a form that does not depend on the working folder."""
        return {word.rstrip("/").rpartition("/")[2] for word in self.operands}


def is_flag(word: str) -> bool:
    return word[:1] == "-" and word.lstrip("-")[:1].isalpha()


@lru_cache(maxsize=2_048)
def shape_of(words: Words) -> Shape:
    inner = tuple(unwrapped(words))
    launcher = words[: len(words) - len(inner)]
    if launcher[:1] in (("timeout",), ("time",)):
        launcher = launcher[next_operand(launcher, 1) :]
    name = program(inner[0])
    places = _head_places(name, inner)
    head = tuple(inner[place] for place in places)
    rest = tuple(w for place, w in enumerate(inner) if place not in places and not _CHATTER.fullmatch(w))
    parts = re.split(r"[\W_]+", " ".join((*head[1:], name)))
    purpose = "" if name in _IDLE or name == "git" else next((_PURPOSE_OF[p] for p in parts if p in _PURPOSE_OF), "")
    looks = (
        name in _IDLE
        or (name in READERS and not (name == "sed" and any(word.startswith("-i") for word in rest)))
        or not _LOOKING_VERBS.isdisjoint(head[1:])
        or not {"--help", "-h", "--version", "--list", "--dry-run"}.isdisjoint(rest)
        or (name in TASK_RUNNERS and head[1:] == ("run",))
    )
    return Shape(launcher, head, rest, name, purpose, looks)


def _head_places(name: str, words: Words) -> list[int]:
    is_script = name.endswith((".sh", ".py", ".js")) and name != "manage.py"
    places, depth = [0], 0 if name in _NO_VERBS or is_script else _DEPTHS.get(name, 1)
    if name in _INTERPRETERS:
        if len(words) < 2 or is_flag(words[1]) or words[1] == "-":
            return places
        places, depth = [0, 1], int(words[1].endswith(("manage.py", "artisan")))
    while depth:
        skip = next_operand if name in _DEPTHS or name in TASK_RUNNERS else _after_settings
        at = skip(words, places[-1] + 1)
        if at >= len(words) or not _VERB.fullmatch(words[at]):
            break
        places.append(at)
        depth = 0 if words[at] == "api" else depth - (words[at] not in _GROUPS)
    return places


def _after_settings(words: Words, at: int) -> int:
    """Where a subcommand may stand, past options that name a file, as in `alembic -c db/alembic.ini upgrade`."""
    while at + 2 < len(words) and is_flag(words[at]) and re.search(r"[./]", words[at + 1]):
        at += 2
    return at


def alike(one: str, other: str) -> bool:
    """Whether two names are near spellings of each other, or one extends the other."""
    short, long = sorted((one.lower()[:80], other.lower()[:80]), key=lambda name: (len(name), name))
    if len(short) >= 3 and (long.startswith(short) or long.endswith(short)):
        return True
    return SequenceMatcher(None, short, long).ratio() >= 0.8
