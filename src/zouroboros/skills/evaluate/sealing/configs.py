"""Outlines of the settings that steer test runners, linters and coverage. Dependencies and metadata may change."""

import configparser
import json
import re
import tomllib
from collections.abc import Collection, Iterator
from os.path import basename
from typing import Any

from zouroboros.adapters.shell import word_set
from zouroboros.core.digest import digest
from zouroboros.core.strict_yaml import parse_yaml
from zouroboros.skills.evaluate.lexing import without_comments
from zouroboros.skills.evaluate.sealing import recipes
from zouroboros.skills.evaluate.sealing.outline import Node, scope
from zouroboros.skills.evaluate.tree import SCRIPTS, suffix

OWN_FILE = ".zouroboros.yaml"
SHARED = ("pyproject.toml", "setup.cfg", "tox.ini", "package.json", "Cargo.toml")
"""Files that hold much else besides the settings of tools."""

_OWN_FILES = {
    "pytest": r"\.?pytest\.(ini|toml)",
    "coverage": r"\.coveragerc(\.toml)?",
    "ruff": r"\.?ruff\.toml",
    "flake8": r"\.flake8",
    "pylint": r"\.?pylintrc",
    "mypy": r"\.?mypy\.ini",
    "pyright": r"pyrightconfig\.json",
    "nox": r"noxfile\.py",
    "just": r"\.?[Jj]ustfile",
    "npm": r"\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml",
    "jest": r"jest\.(config|setup)\..*|babel\.config\..*|\.babelrc",
    "vitest": r"vitest\.(config|setup|workspace)\..*|vite\.config\..*",
    "mocha": r"\.mocharc(\..*)?",
    "ava": r"ava\.config\..*",
    "playwright": r"playwright\.config\..*",
    "c8": r"\.c8rc(\..*)?",
    "nyc": r"\.nycrc(\..*)?",
    "eslint": r"\.eslint(rc(\..*)?|ignore)|eslint\.config\..*",
    "tsc": r"tsconfig(\..*)?\.json",
    "golangci-lint": r"\.golangci\..*",
    "cargo": r"\.?clippy\.toml",
    "zouroboros": re.escape(OWN_FILE),
}
_OWNER = re.compile("|".join(f"(?P<_{n}>{pattern})" for n, pattern in enumerate(_OWN_FILES.values())))
_PLAIN_SECTIONS = word_set("coverage ruff flake8 pylint mypy pyright poe jest mocha ava c8 nyc")
_SECTIONS = {
    "pytest": r"(tool[.:])?pytest\b|project\.entry-points\.pytest11|options\.entry_points\.pytest11",
    "cargo": r"(autotests|package\.autotests|(lib|bin)\.(\d+\.)?(test|doctest|harness|path)|test|(workspace\.)?lints"
    r"|workspace\.(default-members|exclude)|profile\.(test|dev)\.(debug-assertions|overflow-checks))\b",
    "tox": r"(tool\.)?tox\b|testenv",
    "eslint": r"eslint(Config|Ignore)",
    "npm": r"config\.",
} | {
    tool: rf"(tool\.)?{tool}\b"
    for tool in ["coverage", "ruff", "flake8", "pylint", "mypy", "pyright", "poe", "jest", "mocha", "ava", "c8", "nyc"]
}
_HARMLESS = re.compile(
    r".*\.(markers|minversion)=.*|.*\.pythonpath=(\W|src)*|.*\.testpaths=\W*tests\W*|.*ruff\.format\..*"
)


def owner(path: str) -> str | None:
    """The tool whose own settings file this is."""
    if re.search(r"(^|/)\.cargo/config(\.toml)?$", path):
        return "cargo"
    match = _OWNER.fullmatch(basename(path))
    return list(_OWN_FILES)[int(match.lastgroup[1:])] if match and match.lastgroup else None


def tools_in(path: str, text: str) -> set[str]:
    """The tools that a file sets up."""
    if tool := owner(path):
        return {tool}
    try:
        keys = [key for key, _ in _flat(read(path, text))] if basename(path) in SHARED else []
    except ValueError:
        return set()
    return {tool for tool, section in _SECTIONS.items() if any(re.match(section, key) for key in keys)}


def scripts(text: str) -> dict[str, str]:
    """Those of a package.json."""
    try:
        return {name: line for name, line in json.loads(text)["scripts"].items() if isinstance(line, str)}
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}


def outline(path: str, text: str, tools: Collection[str], targets: Collection[str]) -> Node:
    """Raises ValueError for a file that is not a table of settings."""
    parts = []
    wanted = "" if owner(path) else "|".join(_SECTIONS[tool] for tool in _SECTIONS if tool in tools) or "$^"
    for key, value in _flat(read(path, text)):
        if re.match(wanted, key):
            harmless = _HARMLESS.fullmatch(f".{key}={value}")
            head = "" if key.endswith(".markers") else digest(value)
            parts.append(Node(key, f"the setting {key}", "definition", head, "anywhere" if harmless else "apart"))
    for name, line in scripts(text).items() if basename(path) == "package.json" else ():
        if name in targets or re.sub("^(pre|post)", "", name) in targets:
            parts.append(Node(name, f"the script {name}", "definition", children=recipes.steps([line])))
    return scope(parts)


def read(path: str, text: str) -> Any:
    ending = suffix(path)
    if ending == ".toml":
        return tomllib.loads(text)
    if ending == ".json":
        return json.loads(re.sub(r",(\s*[}\]])", r"\1", without_comments("x.js", text)) if owner(path) else text)
    if ending in SCRIPTS or ending == ".py":
        raise ValueError(f"{path} is a program")
    try:
        if ending in (".yaml", ".yml"):
            return parse_yaml(text, path)
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(text)
    except Exception as error:
        raise ValueError(str(error)) from None
    return {name: {key: value.split() for key, value in section.items()} for name, section in parser.items()}


def _flat(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        yield key, json.dumps(value, default=str)
        return
    if not value and key and key != "DEFAULT":  # an empty section can still hide another file's
        yield key, "{}"
    for name, inner in value.items():
        yield from _flat(inner, f"{key}.{name}".lstrip("."))
