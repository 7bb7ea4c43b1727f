"""Reads a shell command line without running it: which commands it holds, and which of them are checks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple


class Command(NamedTuple):
    words: tuple[str, ...]  # unquoted and without redirections; a `$(...)` stays in its word as written
    env: tuple[str, ...]  # the leading VAR=value assignments
    then: str  # the operator that follows: "|", "&&", "||", ";" or ""


ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")

_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\n)*+(?:
        (?P<word>[^\s'"`\\$<>|&;()\#]++(?![^\s|&;()]))
      | '(?P<single>[^']*+)'(?![^\s|&;()]) | "(?P<double>[^"\\$`]*+)"(?![^\s|&;()])
      | (?P<comment>\#[^\n]*)
      | (?P<redirect>\d{0,3}(?:<<<|<<-?|>>|[<>]&|>\||<>|[<>](?!\())|&>>?)
      | (?P<operator>&&|\|\||\|&|[|&;\n()])
      | (?P<end>\Z)
      | (?P<quoted>)
    )""",
    re.VERBOSE,
)
_BARE = re.compile(r"""
    (?P<opening>\$[({]|[<>]\(|`) | \$'(?P<ansi>(?:[^'\\]|\\.)*+)'? | '(?P<single>[^']*)'? | \\\n | \\(?P<escaped>.?)
    | (?P<quote>") | (?P<plain>[^ \t\r\n'"`\\$<>|&;()]+|\$)""", re.VERBOSE | re.DOTALL)  # fmt: skip
_IN_QUOTES = re.compile(r"""(?P<opening>\$[({]|`)|\\\n|\\(?P<escaped>["\\$`])|(?P<quote>")|(?P<plain>[^"\\$`]+|.)""")
_NESTING = re.compile(r"""\\.|\$[({]|<<<|<<-?[ \t]*[\\'"]?([A-Za-z_][\w-]*)['"]?|['"`()}\n]""", re.DOTALL)
_CLOSERS = {"$(": ")", "<(": ")", ">(": ")", "(": ")", "${": "}", "`": "`", '"': '"'}
_OPERATORS = {"|": "|", "|&": "|", "&&": "&&", "||": "||"}
_KEYWORDS = frozenset({"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}", "!"})
_ONLY_READS = re.compile(
    r"""(?:(?:cat|nl|sed\ -n|rg|grep|ls|head|tail|wc|sort|git\ (?:diff|log|show|status))(?![^\ ])
        (?:[^\n'"`\\$<>|&;()]++|'[^']*+'|"[^"`$]*+(?<!\\)"|(?<=\ 2)>(?:&1|/dev/null))*+
        (?:(?:&&|\|\|?|;)\ *|\Z))++""",
    re.VERBOSE,
)
_LONGEST_CACHED = 2_000


def commands(line: str) -> list[Command]:
    """The simple commands of `line`, in order. Broken syntax gives the best reading there is, never an error."""
    return list(_cached(line) if len(line) <= _LONGEST_CACHED else _parse(line))


def only_reads(line: str) -> bool:
    """Whether a line plainly does nothing but read and search. Most do, and this is far cheaper than `commands`."""
    return bool(_ONLY_READS.fullmatch(line))


@lru_cache(maxsize=2_048)
def _cached(line: str) -> tuple[Command, ...]:
    return tuple(_parse(line))


def _parse(line: str) -> list[Command]:
    found: list[Command] = []
    words: list[str] = []
    env: list[str] = []
    for is_word, text in _tokens(line):
        if is_word:
            if words or not (text in _KEYWORDS or ASSIGNMENT.match(text)):
                words.append(text)
            elif text not in _KEYWORDS:
                env.append(text)
        elif words or env:
            found.append(Command(tuple(words), tuple(env), _OPERATORS.get(text, ";")))
            words, env = [], []
        elif found and text in _OPERATORS:  # after a subshell, a group or a loop
            found[-1] = found[-1]._replace(then=_OPERATORS[text])
    if found:
        found[-1] = found[-1]._replace(then="")
    return found


def _tokens(line: str) -> Iterator[tuple[bool, str]]:
    """Words (True) and operators (False), without comments, redirections and the bodies of heredocs."""
    at, redirect = 0, ""
    heredocs: list[str] = []
    while (token := _TOKEN.match(line, at)) and (kind := token.lastgroup or "end") != "end":
        text, at = token[kind], token.end()
        if kind == "redirect":
            redirect = text
        elif kind == "operator":
            redirect = ""
            at = _after_heredocs(line, at, heredocs) if text == "\n" else at
            yield False, text
        elif kind != "comment":
            if kind == "quoted":
                text, at = _word(line, at)
            if not redirect:
                yield True, text
            elif redirect.lstrip("0123456789") in ("<<", "<<-"):
                heredocs.append(text)
            redirect = ""
    yield False, ";"


def _word(line: str, at: int) -> tuple[str, int]:
    parts, quoted = [], False
    while piece := (_IN_QUOTES if quoted else _BARE).match(line, at):
        at = piece.end()
        if piece.lastgroup == "quote":
            quoted = not quoted
        elif piece.lastgroup == "opening":
            at = _after_expansion(line, at, _CLOSERS[piece[0]])
            parts.append(line[piece.start() : at])
        elif piece.lastgroup:
            parts.append(piece[piece.lastgroup])
    return "".join(parts), at


def _after_expansion(line: str, at: int, closer: str) -> int:
    awaited = [closer]
    heredocs: list[str] = []
    while awaited:
        if not (mark := _NESTING.search(line, at)):
            return len(line)
        text, at = mark[0], mark.end()
        if text == awaited[-1]:
            awaited.pop()
        elif awaited[-1] == '"' and text not in ("$(", "${", "`"):
            at = mark.start() + 2 if mark[1] else at
        elif text in _CLOSERS:
            awaited.append(_CLOSERS[text])
        elif text == "'":
            at = line.find("'", at) + 1 or len(line)
        elif text == "\n":
            at = _after_heredocs(line, at, heredocs)
        elif mark[1]:
            heredocs.append(mark[1])
    return at


def _after_heredocs(line: str, at: int, delimiters: list[str]) -> int:
    for delimiter in delimiters:
        while at < len(line):
            start, at = at, line.find("\n", at) + 1 or len(line)
            if line[start:at].strip() == delimiter:
                break
    delimiters.clear()
    return at


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PREFIXES = word_set(
    "timeout gtimeout time nice nohup env sudo exec command stdbuf xvfb-run npx bunx pnpx uvx cross-env"
)
_LAUNCHERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "pipx", "hatch", "rye", "conda", "pixi", "coverage"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "bundle", "mise"), ("exec", "dlx", "x")),
    **dict.fromkeys(("python", "py", "pypy"), ("-m",)),
}
_TAKES_VALUE = word_set("""
    -C -f -F -u -w --cwd --dir --directory --extra --file --filter --from --group --manifest-path --package --prefix
    --project --python --with --workspace workspace -pl -p -n""")
TASK_RUNNERS = word_set("""
    make gmake just task mise npm pnpm yarn bun rake gradle gradlew mvn mvnw composer turbo nx lerna invoke poe sbt
    mage rails lein""")
"""Programs whose first argument names a script or target that the project defines."""
_TOOLCHAINS = word_set("""
    go cargo dotnet swift mix deno bazel bazelisk zig dart flutter stack cabal dune meson ng next vite astro hatch uv
    poetry terraform helm buf docker manage.py artisan""")
CHECKERS = word_set("""
    pytest py.test unittest tox nox nosetests mypy pyright basedpyright ty flake8 pylint pyflakes bandit lint-imports
    jest vitest mocha ava cypress playwright tsc vue-tsc svelte-check eslint stylelint oxlint golangci-lint staticcheck
    gotestsum ginkgo rspec rubocop phpunit pest phpstan psalm ctest ninja xcodebuild swiftlint ktlint shellcheck bats
    hadolint yamllint markdownlint actionlint pre-commit""")
_RUN_IN_CONTAINERS = (CHECKERS | TASK_RUNNERS | _TOOLCHAINS) - {"docker"}
_FORMATTERS = word_set("ruff biome black isort prettier rustfmt cmake node")
_CHECK_NAME = re.compile(
    r"(?:^|[-_:./])(?:tests?|specs?|e2e|unit|lint|build|compile|assemble|check|typecheck|types|tsc|mypy|vet|clippy"
    r"|nextest|verify|validate|analyze|ci|coverage)(?:$|[-_:.A-Z])"
)


def program(word: str) -> str:
    """The name that a program goes by, without its folder or Python's version."""
    name = word.rpartition("/")[2]
    return name.rstrip("0123456789.") if name.startswith(("python", "pypy", "pip")) else name


def unwrapped(words: Sequence[str]) -> Sequence[str]:
    """The command behind launchers such as `timeout 60`, `uv run`, `npx` and `python -m`."""
    start = 0
    while start < len(words) - 1:
        name = program(words[start])
        if name in _PREFIXES and words[start + 1] != "-v":
            inner = next_operand(words, start + 1)
        elif words[start + 1] in _LAUNCHERS.get(name, ()):
            inner = next_operand(words, start + 2)
        else:
            break
        if inner >= len(words):
            break
        start = inner
    return words[start:]


def next_operand(words: Sequence[str], at: int) -> int:
    """The place of the next word that is no option, option's value, duration or assignment."""
    while at < len(words):
        word = words[at]
        if not (word in _TAKES_VALUE or word[:1] in "-+0123456789" or ASSIGNMENT.match(word)):
            break
        at += 2 if word in _TAKES_VALUE else 1
    return at


def is_check(words: Sequence[str]) -> bool:
    """Whether a command runs tests, a build, a linter or a type checker."""
    words = unwrapped(words)
    if len(words) > 1 and program(words[0]) in ("python", "bash", "sh", "php") and words[1][:1] != "-":
        words = words[1:]
    if not words or "--help" in words or "--version" in words:
        return False
    name, first = program(words[0]), next_operand(words, 1)
    verb = words[first] if first < len(words) else ""
    if name in CHECKERS:
        return verb not in ("install", "init", "version")
    if name in _FORMATTERS:
        return not {"check", "lint", "ci", "--check", "--build", "--test"}.isdisjoint(words)
    if name in ("make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "sbt"):
        return not verb or any(w in ("all", "package") or _CHECK_NAME.search(w) for w in words[first:])
    if name in TASK_RUNNERS:
        if verb in ("run", "run-script", "r"):
            verb = "".join(words[next_operand(words, first + 1) :][:1])
        elif verb == "ci" and name in ("npm", "bun"):
            return False
        return verb == "t" or verb in CHECKERS or bool(_CHECK_NAME.search(verb))
    if name in ("docker", "podman", "docker-compose") and not {"run", "exec"}.isdisjoint(words[:6]):
        return any(is_check(words[at:]) for at, word in enumerate(words[:20]) if word in _RUN_IN_CONTAINERS)
    if name in _TOOLCHAINS:
        return bool(_CHECK_NAME.match(verb))
    is_script = name.endswith((".sh", ".py")) or words[0].startswith(("./", "bin/", "script"))
    return is_script and bool(_CHECK_NAME.search(name))
