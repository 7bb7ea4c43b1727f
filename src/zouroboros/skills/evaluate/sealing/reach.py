"""Follows commands to the files that they run and read, and gives a role to each that judges the work."""

import fnmatch
import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from zouroboros.adapters import shell
from zouroboros.core.seed import Seed
from zouroboros.skills.evaluate.sealing import configs, python
from zouroboros.skills.evaluate.sealing.judges import CHECKER, PATH, REFERENCE, Judges, Use, is_shell
from zouroboros.skills.evaluate.sealing.recipes import MAKEFILES, Makefile
from zouroboros.skills.evaluate.tree import CODE, Tree, is_fixture, is_test, stem, suffix

Role = Literal["test", "script", "inline", "fixture", "settings", "make"]
"""`inline` is work that holds its own tests: only those are sealed."""

_INTERPRETERS = shell.word_set("python py pypy node tsx ts-node deno bun sh bash dash zsh ruby perl php source . awk")
_COMPARERS = shell.word_set("diff cmp comm sha256sum sha1sum md5sum shasum")
_READERS = shell.word_set(
    "grep egrep rg test [ [[ ls wc cat head tail jq yq stat sed awk find git rm touch mkdir tee echo"
)
_PRODUCT = re.compile(r"(?i)\.(md|rst|html|css|sql|lock)$|(^|/)(config|settings|package|pyproject|version|out(put)?\b)")
_NEGATED = re.compile(r"(?:^|[\s;(])! +(?:(?:python[\d.]*|node|sh|bash) +)?([\w./-]+) +[^\s|&;<>]")
_REDIRECT = re.compile(r"(?<![<>])([<>])>? *[\"']?([\w./-]+)")


class Reach:
    def __init__(self, tree: Tree, seed: Seed) -> None:
        self.tree, self.goal = tree, seed.goal.lower()
        self.wishes = " ".join([seed.goal, *(criterion.text for criterion in seed.criteria)]).lower()
        self.roles: dict[str, Role] = {}
        self.targets: dict[str, set[str]] = {}  # of each Makefile and package.json
        self.programs: set[str] = set()
        self.imports: set[str] = set()
        self.missing: set[str] = set()  # what a check would run, if it existed
        self.written: set[str] = set()
        self._substituting = False  # inside `$(...)`, where `cat` gives a value to compare with
        self._judges = Judges(tree, seed)
        self._refusers: set[str] = set()  # what a check expects to fail, as it does not of a judge

    def follow(self, line: str, folder: str = "", captured: bool = False, depth: int = 0) -> None:
        """`captured` says that something else judges the output."""
        if depth > 12:
            return
        self.imports |= python.imported(line)
        redirects = [(sign, posixpath.normpath(posixpath.join(folder, to))) for sign, to in _REDIRECT.findall(line)]
        self.written |= {path for sign, path in redirects if sign == ">"}
        for path in (path for sign, path in redirects if sign == "<" and path in self.tree.files):
            self._data(path, is_input=True)
        for inner in re.findall(r"[$<]\(((?:[^()]|\([^()]*\))*)\)|`([^`]*)`", line):
            self._substituting = "|" not in "".join(inner)
            self.follow("".join(inner), folder, True, depth + 1)
            self._substituting = False
        saved = any(sign == ">" and not path.startswith("/dev/") for sign, path in redirects)
        self._refusers |= {path for word in _NEGATED.findall(line) for path in self._find(word, folder)}
        for command in shell.commands(line):
            words = list(command.words)
            while words and words[0] in ("!", "if", "then", "else", "do", "while", "{"):
                del words[0]
            if words[:1] == ["cd"] and len(words) > 1:
                moved = posixpath.normpath(posixpath.join(folder, words[1]))
                folder = moved.removeprefix(".") if moved == "." or (self.tree.root / moved).is_dir() else folder
            elif words:
                self._command(words, folder, captured or saved or command.then == "|", depth + 1)

    def _command(self, whole: Sequence[str], folder: str, captured: bool, depth: int) -> None:
        words = shell.unwrapped(whole)
        name, operands = shell.program(words[0]), [word for word in words[1:] if not word.startswith("-")]
        self.programs |= {name, shell.program(whole[0]), *(["coverage"] if "--cov" in " ".join(words) else [])}
        if name in ("make", "gmake"):
            return self._make(words, folder, depth)
        if name in ("npm", "pnpm", "yarn") or words[:2] == ["bun", "run"]:
            chosen = [word for word in operands if word not in ("run", "run-script")]
            return self._package_script("test" if chosen[:1] == ["t"] else "".join(chosen[:1]), folder, depth)
        if name in _INTERPRETERS and {"-c", "-e", "-ec", "-p", "--eval"} & set(words[1:3]) and operands:
            if name.endswith("sh"):
                return self.follow(operands[0], folder, captured, depth)
            self._helpers("", operands[0], folder, depth)
            return self._literals(operands[0], folder)
        is_module = "-m" in whole[: len(whole) - len(words)]
        operands = operands[1:] if name in ("go", "deno", "bun") and operands[:1] == ["run"] else operands
        target = words[0].replace(".", "/") + ".py" if is_module else words[0] if "/" in words[0] else ""
        if (name in _INTERPRETERS or words[:2] == ["go", "run"]) and operands:
            target, operands, words = operands[0], operands[1:], words[1:]
        if is_module:
            self.imports.add(words[0].partition(".")[0])
        ran = self._find(target, folder)
        use = Use(captured, len(words) > 1, any(self._find(word, folder) for word in operands))
        for path in ran:
            self._program(path, folder, use, name in (".", "source"), depth)
        named = [] if is_module else [target, *(operands if name in shell.CHECKERS else [])]
        self.missing |= {
            word
            for word in named
            if suffix(word) in CODE and (is_test(word) or CHECKER.search(word)) and not self._find(word, folder)
        }
        self._operands(name, words, operands, folder, bool(ran) or name not in _READERS, captured)
        return None

    def _operands(
        self, name: str, words: Sequence[str], operands: list[str], folder: str, is_run: bool, captured: bool
    ) -> None:
        values = [word.partition("=")[2] for word in words if word.startswith("--")]
        files = [path for word in (*operands, *values) for path in self._find(word, folder)]
        if name in _COMPARERS or (name == "cat" and self._substituting):
            files = [path for path in files if path not in self.written]
            known = [path for path in files if is_fixture(path) or REFERENCE.search(path)]
            for path in known or [path for path in files[-1:] if not self._wanted(path)]:
                self.roles.setdefault(path, "fixture")
        elif name in ("pytest", "unittest", "doctest"):
            for path in (path for path in files if suffix(path) == ".py"):
                self.roles.setdefault(path, "test" if is_test(path) else "inline")
        for path in files:
            patterns = name == "grep" and re.search(rf"(^| )-\w*f \S*{re.escape(stem(path))}", " ".join(words))
            self._data(path, bool(patterns) or (is_run and captured and name not in _COMPARERS))

    def follow_test(self, path: str) -> None:
        """A test's cases and assertions may be kept outside the folders of tests."""
        self._helpers(path, self.tree.text(path), "", 0)
        self._literals(self.tree.text(path), "", only_references=True)

    def _program(self, path: str, folder: str, use: Use, is_sourced: bool, depth: int) -> None:
        text = self.tree.text(path)
        if path in self.roles or not text:
            return
        is_refuser = path in self._refusers and not is_test(path) and not self._judges.exercises(path)
        if (self._judges.is_judge(path, use) and not is_refuser) or (is_sourced and self._judges.serves(path, "")):
            self._script(path, folder, depth)
        elif suffix(path) == ".py" and not use.captured and re.search(r"(?m)^\s*(assert |>>> )", text):
            self.roles[path] = "inline"

    def _script(self, path: str, folder: str, depth: int) -> None:
        text = self.tree.text(path)
        self.roles[path] = "script"
        if is_shell(path, text):
            self.follow(text, folder, False, depth)
            self._literals(text, folder, only_references=True)
            return
        self.imports |= python.imported(text)
        # With no code to try and one file to read, that file is what it judges.
        reads_the_work = not self._judges.exercises(path) and len(self._judges.named_in(text, path)) == 1
        self._literals(text, folder, only_references=reads_the_work and not re.search("stdin|argv|subprocess", text))
        self._helpers(path, text, folder, depth)

    def _helpers(self, judge: str, text: str, folder: str, depth: int) -> None:
        for path in self._judges.named_in(text, judge):
            if suffix(path) in CODE and path not in self.roles and self._judges.serves(path, judge):
                self._script(path, folder, depth)

    def _literals(self, text: str, folder: str, only_references: bool = False) -> None:
        for word in set(PATH.findall(text)):
            if "." in word and "*" not in word:
                for path in self._find(word, folder) or self._judges.by_name.get(word, [])[:3]:
                    self._data(path, is_input=not only_references)

    def _data(self, path: str, is_input: bool) -> None:
        if suffix(path) in CODE or path in self.written or posixpath.basename(path) in (*configs.SHARED, *MAKEFILES):
            return
        if REFERENCE.search(path) or (is_input and not _PRODUCT.search(path) and not self._wanted(path)):
            self.roles.setdefault(path, "fixture")

    def _wanted(self, path: str) -> bool:
        """Whether the seed asks for a change to this file, rather than for agreement with it."""
        name = re.escape(posixpath.basename(path).lower())
        return bool(re.search(rf"^{name}|\b(update|edit|fix|change|regenerate|to|in) {name}", self.goal)) or bool(
            re.search(rf"{name} (has|holds|contains|lists|sets|is|says|includes|defines)\b", self.wishes)
        )

    def _make(self, words: Sequence[str], folder: str, depth: int) -> None:
        given = dict(pairwise(words))
        folder = posixpath.normpath(posixpath.join(folder, given["-C"])) if "-C" in given else folder
        names = [given["-f"]] if "-f" in given else MAKEFILES
        found = [
            path for name in names if (path := posixpath.normpath(posixpath.join(folder, name))) in self.tree.files
        ]
        if not found:
            return
        makefile, seen = Makefile(self.tree.text(found[0])), self.targets.setdefault(found[0], set())
        self.roles[found[0]] = "make"
        goals = [word for word in words[1:] if word[:1] not in "-0123456789" and "=" not in word]
        goals = [goal for goal in goals if goal not in (given.get("-C"), given.get("-f"))] or ["", makefile.default]
        for included in re.findall(r"include (\S+)", "\n".join(makefile.directives)):
            self.roles |= dict.fromkeys(self._find(included, folder), "script")
        for goal in goals:
            is_work = "makefile" in self.goal and goal in ("", "all", "build", "install")
            if goal not in seen and not is_work and (not goal or goal in makefile.rules):
                seen.add(goal)
                needs, lines = makefile.rules.get(goal, ((), ()))
                goals += makefile.expand(" ".join(needs)).split()
                for line in lines:
                    self.follow(makefile.expand(line.lstrip("-+")), folder, False, depth)

    def _package_script(self, name: str, folder: str, depth: int) -> None:
        path = posixpath.join(folder, "package.json")
        scripts = configs.scripts(self.tree.text(path))
        for step in (f"pre{name}", name, f"post{name}"):
            if "no test specified" in scripts.get(step, "no test specified"):
                continue
            if step not in (seen := self.targets.setdefault(path, set())):
                seen.add(step)
                self.follow(scripts[step], folder, False, depth)

    def _find(self, word: str, folder: str) -> list[str]:
        word = re.sub(r"^\$(\([^)]*\)|\{?\w+\}?)/", "", word.partition("::")[0])  # "$(dirname $0)/expected.txt"
        path = posixpath.normpath(posixpath.join(folder, word.removeprefix(f"{self.tree.root}/")))
        if "*" in path:
            return fnmatch.filter(self.tree.files, path)
        return [found for found in (path, f"{path}.js") if word and found in self.tree.files][:1]
