"""Takes a Markdown report apart: what its author wrote, what they pasted, and what the template put there."""

from typing import NamedTuple

_SECTIONS = {
    "expected": ("expect", "desired", "acceptance", "done when", "solution", "propos", "suggest", "should happen"),
    "actual": ("actual", "observed", "current behav", "what happen", "traceback", "error message"),
    "steps": ("reproduc", "steps", "mcve", "example", "sample"),
    "setup": ("version", "environment", "system", "checklist", "platform", "installation"),
    "bounds": ("constraint", "out of scope", "non-goal"),
    "": ("descri", "summary", "context", "problem", "goal", "requirement", "alternative", "note"),
}
_CODE_STARTS = (">>>", "$ ", "In [", "Out[", "Traceback (", 'File "', "import ", "def ", "class ", "at ")
_IMAGES = ("![", "<img", ".png", ".gif", "screenshot")


class Report(NamedTuple):
    prose: list[tuple[str, str]]  # a section (a key of _SECTIONS) and a paragraph or list item
    pasted: list[tuple[str, str]]  # a section and a line of code or output
    points_elsewhere: bool  # at a picture or a link, which cannot be read here


def parse(text: str) -> Report:
    prose: list[tuple[str, list[str]]] = []
    pasted, section, is_fenced, continues, elsewhere = [], "", False, False, False
    for raw in _without_comments(text).splitlines():
        line, was_open, continues = raw.strip(), continues, False
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            is_fenced = not is_fenced
        elif line and (is_fenced or _is_code(raw, line)):
            pasted.append((section, line))
        elif line:
            if (heading := _heading(line)) is not None:
                (section, line), was_open = heading, False
            if section == "setup" or (line[2:5].lower() in ("[x]", "[ ]") and line[6:8] == "I "):
                continue
            elsewhere |= any(sign in line for sign in _IMAGES) or "://github.com/" in line
            item = without_bullet(line).replace("**", "")
            if was_open and item == line and line[:1].islower():  # a wrapped line
                prose[-1][1].append(item)
            elif item and item != "_No response_":
                prose.append((section, [item]))
            continues = bool(item and prose) and heading is None
    return Report(
        [(section, " ".join(lines)) for section, lines in prose], [p for p in pasted if p[0] != "setup"], elsewhere
    )


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


def _is_code(raw: str, line: str) -> bool:
    if raw.startswith(("    ", "\t")) and without_bullet(line) == line:
        return any(sign in line for sign in "=({[")
    first, *rest = line.split(maxsplit=2)
    is_assignment = rest[:1] == ["="] and line.endswith((")", "]"))
    is_short_or_marked = len(line.split()) < 5 or not first.isalpha() or line.endswith((":", ")"))
    return (
        is_assignment
        or first.endswith(("Error:", "Exception:"))
        or (line.startswith(_CODE_STARTS) and is_short_or_marked)
    )


def _heading(line: str) -> tuple[str, str] | None:
    """The section that `line` opens, and what is left of the line."""
    is_marked = line.startswith(("# ", "##")) or (line.startswith("**") and line.endswith(("**", "**:")))
    title, colon, rest = (line, "", "") if is_marked else line.partition(":")
    size = len(title.split())
    if is_marked or (colon and size <= 3):
        for section, signs in _SECTIONS.items():
            if size <= 9 and any(sign in title.lower() for sign in signs):
                if section == "setup" and rest.strip():  # one line of versions opens no section
                    return ("", "") if len(rest.split()) <= 3 else None
                return section, rest.strip("* ")
    return ("", line.strip("#* ")) if is_marked else None


def without_bullet(line: str) -> str:
    marker, _, rest = line.partition(" ")
    is_bullet = marker in ("-", "*", "+", ">", "•") or (marker[:-1].isdigit() and marker[-1] in ".)")
    return rest.removeprefix("[ ]").removeprefix("[x]").strip() if is_bullet else line
