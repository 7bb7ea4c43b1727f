"""Which project a folder belongs to. Reads git's files directly, because starting git costs more than a search."""

from pathlib import Path

WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.worktrees/")


def repository_of(folder: Path) -> str | None:
    """The main checkout of the repository around `folder`, so that all its worktrees are one project."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        marker = root / ".git"
        try:
            if marker.is_dir():
                return str(root)
            git_folder = root / marker.read_text().removeprefix("gitdir:").strip()
        except (OSError, ValueError):
            continue
        try:
            common = (git_folder / (git_folder / "commondir").read_text().strip()).resolve()
        except (OSError, ValueError):  # a submodule
            return str(root)
        return str(common.parent if common.name == ".git" else common)
    return None


def project_of(folder: str) -> str:
    """The project key of a folder that may be gone, or lie on another machine."""
    path = Path(folder)
    try:
        if path.is_absolute() and (repository := repository_of(path)):
            return repository
        folder = str(path.resolve()) if path.is_absolute() and path.is_dir() else folder
    except (OSError, ValueError):
        pass
    for marker in WORKTREE_FOLDERS:
        folder = folder.partition(marker)[0]
    return folder.rstrip("/") or "/"
