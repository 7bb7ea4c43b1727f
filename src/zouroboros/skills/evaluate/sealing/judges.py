"""Tells a file that judges the work from the work itself, by its name, its text and the way it is used."""

import posixpath
import re
import sys
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from zouroboros.adapters import shell
from zouroboros.core.seed import Seed
from zouroboros.skills.evaluate.lexing import without_comments
from zouroboros.skills.evaluate.sealing import python
from zouroboros.skills.evaluate.tree import CODE, SCRIPTS, SHELLS, Tree, is_test, stem, suffix

CHECKER = re.compile(
    r"(?i)(^|[/_.-])(checks?|checker|verify|validate|smoke|accept(ance)?|assert\w*|lint|ci|bench(mark)?|grader?|judge"
    r"|gate|harness|(run|self)?tests?|coverage|compare|eval(uate)?)($|[/_.\d-])"
)
REFERENCE = re.compile(r"(?i)(^|[/_.-])(want(ed)?|answers?|cases|thresholds?|budgets?|ref(erence)?)($|[/_.-])")
PATH = re.compile(r"[\w.*-][\w./*-]*")

_VERIFIES = re.compile(
    r"\bassert|\bFAIL|exit\(\s*(1\b|0 if|.* \? |not |len\(|bool\(|[a-z]\w*\))|SystemExit\(|\bexit [1-9]|exitCode"
    r"|\b(diff|cmp|grep|test) +[-\"$]|\[ "
)
_COMPARES = re.compile(r"\bassert (?!len\().*==|\bassert\w*[.(_]|AssertionError|\bFAIL|\bexpect\w*\(")
_EXAMPLE = re.compile(  # a call with literal arguments, whose result is held against a literal
    r"(\w+)\([\"'\d\[][^\n()]*\)\s*(?:[!=]==?\s*[\"'\d\[{-]|is (?:True|False))"
    r"|[eE]qual\((?:[\w.]*(?:\([^()]*\))?\.)?(\w+)\([\"'\d\[]"
)
_READS_OUTPUT = re.compile(r"capture_output|check_output|subprocess\.PIPE|\b(exec|execFile|spawn)Sync\(")
_WRITES = re.compile(r"open\(.*[\"']w|write_text\(|writeFile")
_LOOK_UPS = shell.word_set("get getenv getattr count find index indexOf len pop group")
_HELPER = re.compile(r"(?i)(^|[_.-])(helpers?|checks|assert\w*|testutils?|testlib|support|common|lib)[_.-]")
_ENTRY = re.compile(r"(^|/)(main|app|cli|index|server|__main__|manage|setup)\.\w+$|^(src|lib|bin|cmd|app)/")


class Use(NamedTuple):
    """How a command runs a program."""

    captured: bool  # something else judges its output
    has_arguments: bool
    has_files: bool  # one of the arguments is a file of the project


class Judges:
    def __init__(self, tree: Tree, seed: Seed) -> None:
        self.tree, self.goal = tree, seed.goal.lower()
        words = {word for criterion in seed.criteria for word in PATH.findall(criterion.check or "")}
        self._results = {word for word in words if suffix(word) not in {*CODE, ""}}  # data that the checks name
        self.by_name: dict[str, list[str]] = {}
        for path in tree.files:
            self.by_name.setdefault(posixpath.basename(path), []).append(path)

    def is_judge(self, path: str, use: Use) -> bool:
        """Of a program that a check runs."""
        if is_test(path) or self._is_named(path):
            return is_test(path)
        text, exercises = self.tree.text(path), self.exercises(path)
        if CHECKER.search(path) and not path.startswith(("src/", "lib/")):
            is_tried = use.captured and use.has_arguments and not use.has_files
            is_tested = any(map(is_test, self._users.get(path, ())))
            is_product = is_tested and not (_COMPARES.search(text) or _has_examples(text))  # a validator, perhaps
            return not is_product and (exercises or not is_tried)
        if is_shell(path, text) and any(shell.is_check(command.words) for command in shell.commands(text)):
            return True
        if _ENTRY.search(path) or not (exercises or self.named_in(text, path)):
            return False
        if _has_examples(text):
            return True
        makes_results = _WRITES.search(text) and self._results & set(PATH.findall(text))  # for a later step to judge
        if makes_results and not (use.has_files or _COMPARES.search(text)):
            return False
        if (
            exercises
            and not use.has_arguments
            and _READS_OUTPUT.search(text)
            and re.search(r"[!=]=(?! *.__main)", text)
        ):
            return not use.captured or bool(_VERIFIES.search(text))
        takes_input = use.has_arguments and "assert" not in text and "diff" not in text
        return bool(_VERIFIES.search(text) and not use.captured and not takes_input)

    def serves(self, path: str, judge: str) -> bool:
        """Of code that a judge imports, and that is no test: whether it holds that judge's cases or assertions."""
        if is_test(path) or self._is_named(path):
            return False
        text, name, folder = self.tree.text(path), posixpath.basename(path), posixpath.dirname(path)
        is_beside = bool(folder) and folder == posixpath.dirname(judge) and not is_test(judge)
        if is_beside and CHECKER.search(folder):
            return True
        if _ENTRY.search(path) or (is_test(judge) and stem(path) in re.split(r"[_.-]", posixpath.basename(judge))):
            return False
        holds_cases = REFERENCE.search(name) and not re.search(r"\b(def|class|function)\b|=>", text)
        asserts = (is_beside or _HELPER.search(name)) and _COMPARES.search(text)
        if not (holds_cases or asserts or (_has_examples(text) and self.exercises(path))):
            return False
        return all(user == judge or is_test(user) or CHECKER.search(user) for user in self._users.get(path, ()))

    def exercises(self, path: str) -> bool:
        """Whether a program uses other code of the project, which may be yet to be written."""
        text = self.tree.text(path)
        if any(suffix(other) in CODE or not suffix(other) for other in self.named_in(text, path)):
            return True
        if suffix(path) == ".py" and python.imported(text) - sys.stdlib_module_names:  # or an installed package
            return _has_examples(text) or bool(re.search(r"\bFAIL|exit\(0 if", text))
        programs = re.findall(r"(?<![\w.])\.\.?/[\w./-]+|[\w/-]+\.(?:py|sh|[cm]?js)\b", without_comments(path, text))
        return any(stem(word) != stem(path) and suffix(word) in {*CODE, ""} for word in programs)

    def named_in(self, text: str, own: str = "") -> list[str]:
        """The files of the project that a program imports or names."""
        modules = python.imported(text)
        names = [f"{module}.py" for module in modules]
        for word in {posixpath.basename(word) for word in PATH.findall(text) if "." in word}:
            names += [word, *(word + ending for ending in SCRIPTS)]
        found = {other for name in names for other in self.by_name.get(name, ())}
        packages = {f"{root}{module}/__init__.py" for module in modules for root in ("", "src/")}
        return sorted((found | (packages & self.tree.files.keys())) - {own})

    def _is_named(self, path: str) -> bool:
        """Whether the goal is about this file, other than to make it pass."""
        return posixpath.basename(path).lower() in self.goal and not re.search(r"pass|green|succe|exit", self.goal)

    @cached_property
    def _users(self) -> dict[str, Collection[str]]:
        users: dict[str, set[str]] = {}
        for path in (path for path in self.tree.files if suffix(path) in CODE):
            lines = re.findall(r"(?m)^.*(?:import|require|from |source |^\. ).*", self.tree.text(path))
            for other in self.named_in("\n".join(lines), path):
                users.setdefault(other, set()).add(path)
        return dict(users)


def is_shell(path: str, text: str) -> bool:
    return suffix(path) in SHELLS or bool(re.match(r"#!.*\b(ba|da|z)?sh\b", text))


def _has_examples(text: str) -> bool:
    """Whether it fails unless code from elsewhere gives known answers."""
    called = {"".join(names) for names in _EXAMPLE.findall(text)}
    own = set(re.findall(r"\b(?:def|function) (\w+)", text))
    return bool(called - own - _LOOK_UPS and (_VERIFIES.search(text) or re.search(r"\b(raise|throw)\b", text)))
