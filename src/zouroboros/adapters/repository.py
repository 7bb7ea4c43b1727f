"""Working in someone's repository without touching their checkout: our own worktrees, commits and branches."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from zouroboros.adapters import process
from zouroboros.core.errors import ZouroborosError

TIMEOUT = 600.0
SMALL_FILES, SMALL_BYTES = 200, 1 << 20
OUR_IDENTITY = ("-c", "user.name=Zouroboros", "-c", "user.email=zouroboros@localhost")
# A hook of git sets these variables, and they would aim our commands at the user's own index.
_GIT = ("env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", "-uGIT_COMMON_DIR")
_QUIETLY = (
    "--literal-pathspecs",
    "--no-optional-locks",
    "-c",
    "core.hooksPath=/dev/null",
    "-c",
    "core.fsmonitor=false",
)


class GitError(ZouroborosError):
    pass


def git(folder: Path, *arguments: str, stdin: str = "", index: Path | None = None) -> str:
    own_index = [f"GIT_INDEX_FILE={index}"] if index else []
    done = process.run([*_GIT, *own_index, "git", *_QUIETLY, *arguments], folder, TIMEOUT, stdin)
    if done.code:
        raise GitError(f"git failed in {folder}: {done.stderr.strip() or f'exit code {done.code}'}")
    return done.stdout


class Repository:
    def __init__(self, inside: Path) -> None:
        try:
            self.root = Path(git(inside, "rev-parse", "--show-toplevel").removesuffix("\n"))
            self.head = git(self.root, "rev-parse", "--verify", "HEAD").strip()
        except GitError as error:
            raise GitError(
                f"{inside} is in no git repository with a commit. Run: git init && git add . && git commit ({error})"
            ) from None

    def mode(self, commit: str, path: str) -> str:
        """Such as 100644; empty if the commit has no such path."""
        return git(self.root, "ls-tree", commit, "--", path).partition(" ")[0]

    def text(self, commit: str, path: str) -> str:
        """A file as it would be checked out."""
        return git(self.root, "cat-file", "--filters", f"{commit}:{path}")

    def has_uncommitted_work(self) -> bool:
        return bool(git(self.root, "status", "--porcelain"))

    def commit_file(self, parent: str, path: str, text: str, message: str, index: Path) -> str:
        """A commit on no branch that differs from `parent` in one file. `index` is a scratch file."""
        blob = git(self.root, "hash-object", "-w", "--stdin", "--path", path, stdin=text).strip()
        git(self.root, "read-tree", parent, index=index)
        git(self.root, "update-index", "--cacheinfo", self.mode(parent, path), blob, path, index=index)
        return self.commit_tree(git(self.root, "write-tree", index=index).strip(), parent, message)

    def commit_tree(self, tree: str, parent: str, message: str) -> str:
        command = (*self._identity, "commit-tree", "--no-gpg-sign", tree, "-p", parent)
        return git(self.root, *command, stdin=message + "\n").strip()

    def tip(self, branch: str) -> str | None:
        with suppress(GitError):
            return git(self.root, "rev-parse", "--verify", f"refs/heads/{branch}").strip()
        return None

    def new_branch(self, name: str, commit: str) -> str:
        """Make a branch called `name`, or on a clash `name-2` and so on."""
        chosen, number = name, 1
        while self.tip(chosen):
            number += 1
            chosen = f"{name}-{number}"
        git(self.root, "branch", "--no-track", chosen, commit)
        return chosen

    def move_branch(self, name: str, commit: str) -> None:
        """git refuses this while someone has the branch checked out."""
        git(self.root, "branch", "--force", "--no-track", name, commit)

    def remove_worktrees(self, under: Path) -> None:
        """Delete a folder of our worktrees, and their entries. No other entry is pruned."""
        shutil.rmtree(under, ignore_errors=True)
        for line in git(self.root, "worktree", "list", "--porcelain").splitlines():
            if line.startswith("worktree ") and Path(line.removeprefix("worktree ")).is_relative_to(under.resolve()):
                git(self.root, "worktree", "remove", "--force", "--force", line.removeprefix("worktree "))

    @cached_property
    def _identity(self) -> tuple[str, ...]:
        with suppress(GitError):
            git(self.root, "var", "GIT_COMMITTER_IDENT")
            git(self.root, "var", "GIT_AUTHOR_IDENT")
            return ()
        return OUR_IDENTITY


class Worktree:
    """A checkout of our own, which can be put back to a marked state whatever ran in it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # Named outright, so that losing the .git file cannot send a reset to a repository further up.
        self._place = (
            "--git-dir",
            git(root, "rev-parse", "--absolute-git-dir").removesuffix("\n"),
            "--work-tree",
            str(root),
        )
        self.mark()

    @classmethod
    def add(cls, repository: Repository, root: Path, commit: str) -> "Worktree":
        git(repository.root, "worktree", "add", "--detach", "--force", str(root), commit)
        return cls(root)

    def mark(self) -> None:
        """Take what is here now as the state that `reset` returns to. What is large and untracked is only kept."""
        small = {name for name in self._untracked() if _is_small(self.root / name)}
        self._folders = [path for name in small for path in _within(self.root / name) if _is_folder(path)]
        self._git("add", "--update")
        if small:
            self._git("add", "--force", "--", *small)
        self._tree, self._extras = self._git("write-tree").strip(), self._untracked()
        self._extras -= {f"{folder.relative_to(self.root)}/" for folder in self._folders}

    def changed(self) -> list[str]:
        """Tracked files that differ from the mark."""
        return self._git("diff", "--name-only", "--no-renames", "--ignore-submodules", "-z", self._tree).split("\0")[
            :-1
        ]

    def reset(self) -> None:
        self._git("read-tree", "--reset", "-u", self._tree)
        for name in self._untracked() - self._extras:
            path = self.root / name
            shutil.rmtree(path) if _is_folder(path) else path.unlink()
        for folder in self._folders:
            folder.mkdir(parents=True, exist_ok=True)

    def _untracked(self) -> set[str]:
        return set(self._git("ls-files", "--others", "--directory", "-z").split("\0")[:-1])

    def _git(self, *arguments: str) -> str:
        return git(self.root, *self._place, *arguments)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _within(path: Path) -> Iterator[Path]:
    yield path
    if _is_folder(path):
        yield from path.rglob("*")


def _is_small(path: Path) -> bool:
    parts = list(islice(_within(path), SMALL_FILES + 1))
    plain = all(part.name != ".git" and (part.is_file() or part.is_dir() or part.is_symlink()) for part in parts)
    return plain and len(parts) <= SMALL_FILES and sum(part.lstat().st_size for part in parts) <= SMALL_BYTES
