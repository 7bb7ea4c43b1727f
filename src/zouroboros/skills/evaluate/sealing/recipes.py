"""Outlines of Makefiles, package scripts and shell scripts."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from zouroboros.adapters import shell
from zouroboros.core.digest import digest
from zouroboros.core.redact import redact
from zouroboros.skills.evaluate.sealing.outline import Node, Welcome, scope
from zouroboros.skills.evaluate.tree import is_test

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
"""In the order in which make looks for them."""

_VARIABLE = re.compile(r"(?:(export|override)\s+)?([\w.-]+)\s*([:?+!]*=)\s*(.*)")
_RULE = re.compile(r"([^:=\t][^:=]*)::?([^;]*)(?:;(.*))?")
_REFERENCE = re.compile(r"\$[({](\w+)")
_SOURCE = re.compile(r"[\w./-]+\.(c|cc|cpp|h|hpp|o)|-l\w+")
_STEERING = re.compile(r"\.?(SHELL|SHELLFLAGS|MAKEFLAGS|MAKE|PATH|DEFAULT_GOAL|RECIPEPREFIX|VPATH)")
_SHELL_CHECK = re.compile(r"(test|\[\[?|grep|diff|cmp|assert\w*|check\w*|expect\w*) |.*\| *(grep|diff|cmp) ")


class Rule(NamedTuple):
    needs: list[str]
    lines: list[str]


class Makefile:
    def __init__(self, text: str) -> None:
        self.rules: dict[str, Rule] = {}
        self.variables: dict[str, list[tuple[str, str]]] = {}
        self.directives: list[str] = []
        current: list[str] = []
        self._conditions: list[str] = []
        for line in text.replace("\\\n", " ").split("\n"):
            if line.startswith("\t") and current:
                self._add(current, [], line)
            elif line := line.partition("#")[0].strip():
                current = self._read(line) or (current if re.match("if|else|endif", line) else [])
        self.default = next((name for name in self.rules if not re.search(r"^\.|%", name)), "")

    def _read(self, line: str) -> list[str]:
        if variable := _VARIABLE.fullmatch(line):
            self.variables.setdefault(variable[2], []).append((f"{variable[3]}{self._conditions}", variable[4]))
            self.directives += [line] if variable[1] == "export" else []
        elif rule := _RULE.fullmatch(line):
            self._add(rule[1].split(), rule[2].split(), rule[3] or "")
            return rule[1].split()
        else:
            self.directives.append(line)
            self._conditions = self._conditions[:-1] if line == "endif" else self._conditions
            self._conditions += [line] if re.match("if|else", line) else []
        return []

    def _add(self, targets: list[str], needs: list[str], line: str) -> None:
        for target in targets:
            rule = self.rules.setdefault(target, Rule([], []))
            rule.needs.extend(needs)
            if (line := line.strip().lstrip("@")) and not line.startswith("#"):
                rule.lines.append(line + (f" # {self._conditions}" if self._conditions else ""))

    def expand(self, line: str) -> str:
        def value(match: re.Match[str]) -> str:
            return " ".join(text for _, text in self.variables.get(match[1], [("", match[1].lower())]))[:2_000]

        for _ in range(3):
            line = re.sub(r"\$[({](\w+)[)}]", value, line[:20_000])
        return line.replace("$$", "$")

    def _welcome(self, need: str) -> Welcome:
        """A new prerequisite is welcome if it is a test, or only runs tests."""
        rule = self.rules.get(need, Rule([], []))
        tests = [step.welcome == "anywhere" for step in steps(map(self.expand, rule.lines))]
        return "anywhere" if is_test(need) or (tests and all(tests) and not rule.needs) else "apart"

    def outline(self, targets: Collection[str]) -> Node:
        """The rules for `targets`, and all that steers them. The lists of sources that they compile may change."""
        parts, texts = [], list[str]()
        for name, rule in self.rules.items():
            if name in targets or name in (".IGNORE", ".ONESHELL", ".DEFAULT", "%"):
                texts += [*rule.needs, *rule.lines]
                needs = [
                    Node(need, f"the prerequisite {need}", "definition", "", self._welcome(need))
                    for need in _without_sources(rule.needs)
                ]
                lines = steps(" ".join(_without_sources(line.split())) for line in rule.lines)
                head = self.default if "" in targets else ""
                phony = ["phony"] if name in self.rules.get(".PHONY", Rule([], [])).needs else []
                parts.append(Node(name, f"the target {name}", "definition", head, "apart", needs + lines, phony))
        names = [name for name in self.variables if _STEERING.fullmatch(name)] + _REFERENCE.findall(" ".join(texts))
        for name in (names := list(dict.fromkeys(names))):
            values = self.variables.get(name, [])
            names += {found for _, text in values for found in _REFERENCE.findall(text)} - set(names)
            words = [(sign, word) for sign, text in values for word in _without_sources(text.split())]
            head = digest([entry for entry in words if not is_test(entry[1])])
            tests = [digest(word) for _, word in words if is_test(word)]
            parts.append(Node(f"${name}", f"the variable {name}", "definition", head, rows=tests))
        return scope(parts + [_line(line, "apart") for line in self.directives])


def steps(lines: Iterable[str]) -> list[Node]:
    """Commands that each must succeed. One more that only runs tests is welcome."""
    found = []
    for step in (step.strip() for line in lines for step in line.split("&&")):
        parsed = shell.commands(step)
        words = parsed[0].words if len(parsed) == 1 and not re.search(r"[<>`]|\$\(", step) else ()
        runs_tests = words and (shell.is_check(words) or (len(words) <= 3 and is_test(words[-1])))
        harmless = runs_tests and shell.program(words[0]) not in ("rm", "cp", "mv", "touch", "exec", "truncate")
        found.append(_line(step, "anywhere" if harmless and not re.search("-u\\b|update", step) else "apart"))
    return found


def shell_outline(text: str) -> Node:
    """Line by line. A new check is welcome where it can only add a way to fail."""
    lines = [line.strip() for line in text.replace("\\\n", " ").split("\n")]
    lines = [line for line in lines if line and (line.startswith("#!") or not line.startswith("#"))]
    strict, found = bool(re.search(r"(?m)^set -\w*e", text)), []
    functions = re.findall(r"(?m)^(?:function +)?(\w+) *\(\)", text)
    for before, line, after in zip(["", *lines], lines, [*lines[1:], "$?"], strict=False):
        check, _, fallback = line.partition("||")
        fails = (strict and not fallback) or (re.search(r"exit [1-9]", fallback) and "exit" in before)
        name = line.split()[0]  # one more call of the script's own helper, whose status nothing reads
        fails = fails or (name in functions and before.startswith(f"{name} ") and not fallback and "$?" not in after)
        harmless = fails and _SHELL_CHECK.match(check) and not re.search(r"&&|;|\bexit\b|>(?!&| */dev/null)", check)
        found.append(_line(line, "anywhere" if harmless else "apart"))
    return scope(found)


def _line(line: str, welcome: Welcome) -> Node:
    words = re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", line)
    return Node(digest(words), f"`{redact(line)[:60]}`", "statement", "", welcome)


def _without_sources(words: list[str]) -> list[str]:
    return [word for word in words if is_test(word) or not _SOURCE.fullmatch(word)]
