"""program.md: what autoloop optimises, how it is measured, and within which limits."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from msgspec import Struct

from zouroboros.core import documents
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError, suggestion


class Program(Struct, frozen=True, kw_only=True):
    name: str
    objective: str
    metric: str
    direction: int  # 1 if higher is better, -1 if lower is
    extract: str
    target: str
    run: str
    setup: str = ""
    guard: str = ""
    read_only: list[str] = []
    run_seconds: float = 300
    max_experiments: int = 100  # the baseline is the first
    max_seconds: float = 8 * 3_600
    max_cost: float = 10
    explore_after: int = 10
    combine_after: int = 20
    stop_after: int = 30
    simplicity: str = ""
    notes: str = ""
    unenforced: list[str] = []  # constraints that are no limit of ours; they are part of the notes

    @property
    def yardstick(self) -> str:
        """A hash of everything that decides a score."""
        return digest(self.direction, self.extract, self.target, self.run, self.setup, self.guard, self.read_only)


class _Section(Struct):
    title: str
    line: int
    lines: list[tuple[int, str]] = []  # outside fences
    blocks: list[list[str]] = []

    @property
    def text(self) -> str:
        return "\n".join(
            [*(line for _, line in self.lines), *(line for block in self.blocks for line in block)]
        ).strip()


REQUIRED = ("Objective", "Metric", "Target File", "Run Command")
OPTIONAL = ("Setup", "Guard Command", "Read-Only Files", "Constraints", "Simplicity Criterion", "Stagnation", "Notes")

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_FIELD = re.compile(r"(?:\*\*|__)?([A-Za-z][^:*`]{0,60}?)(?:\*\*|__)?\s{0,9}:(?:\*\*|__)?\s*(.*)")
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d*\.?\d+)"
_UNITS = {
    "ms|milliseconds?": 0.001,
    "s|secs?|seconds?": 1,
    "m|mins?|minutes?": 60,
    "h|hrs?|hours?": 3_600,
    "d|days?": 86_400,
}
_NOTHING = re.compile(r"(?i)\W*(none|n/a|nothing|no setup( needed| required)?)?\W*")


def load(path: Path) -> Program:
    return parse(documents.read_text(path), str(path), path.resolve().parent.name)


def parse(text: str, place: str, default_name: str = "program") -> Program:
    name, sections = _sections(text, place)
    for title in REQUIRED:
        if title not in sections or not sections[title].text:
            state = "is empty" if title in sections else "is missing"
            raise ZouroborosError(f"{place}: the section `## {title}` {state}. `autoloop init` writes a template.")
    values: dict[str, Any] = {"name": name or default_name, "direction": -1, "metric": "metric"}
    for title, fields in _FIELDS.items():
        if title in sections:
            values |= _fields(sections[title], fields, place)
    if not values.get("extract"):
        raise ZouroborosError(
            f"{place}, line {sections['Metric'].line}: `## Metric` has no extract command. Add a line such as:"
            " - **extract**: `cat score.txt`"
        )
    for key, title in {"objective": "Objective", "simplicity": "Simplicity Criterion", "notes": "Notes"}.items():
        values[key] = sections[title].text if title in sections else ""
    values["notes"] = "\n".join([values["notes"], *values.get("unenforced", [])]).strip()
    for key, title in {"run": "Run Command", "setup": "Setup", "guard": "Guard Command"}.items():
        values[key] = _command(sections[title], place) if title in sections else ""
    targets = _paths(sections["Target File"], first_line=True)
    if len(targets) != 1 or not values["run"]:
        title, what = ("Run Command", "a command") if len(targets) == 1 else ("Target File", "exactly one file")
        raise ZouroborosError(f"{place}, line {sections[title].line}: `## {title}` must name {what}.")
    read_only = _paths(sections["Read-Only Files"]) if "Read-Only Files" in sections else []
    values.setdefault("combine_after", 2 * values.setdefault("explore_after", 10))
    values.setdefault("stop_after", max(3 * values["explore_after"], values["combine_after"]))
    return Program(**values, target=targets[0], read_only=read_only)


def _sections(text: str, place: str) -> tuple[str, dict[str, _Section]]:
    known = {_key(title): title for title in REQUIRED + OPTIONAL}
    sections: dict[str, _Section] = {}
    name, section, fence, comment = "", _Section("", 0), "", False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        bare = line.strip()
        if fence:
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
            else:
                section.blocks[-1].append(line)
        elif comment or bare.startswith("<!--"):
            comment = "-->" not in bare
        elif opening := re.fullmatch(r"(`{3,}|~{3,})[^`]*", bare):
            fence, opened = opening[1], number
            section.blocks.append([])
        elif (heading := re.match(r"(#+)\s*(.+)", bare)) and (heading[1] == "##" or _key(heading[2]) in known):
            title = known.get(_key(heading[2])) or _unknown(heading[2], known, f"{place}, line {number}")
            section = _Section(title, number)
            if section.title in sections and section.title != "Notes":
                raise ZouroborosError(f"{place}, line {number}: `## {section.title}` appears twice. Merge the two.")
            section = sections.setdefault(section.title, section)
        elif not section.line and bare.startswith("# "):
            name = name or re.sub(r"(?i)^program\s*:?", "", bare[2:].strip()).strip()
        else:
            section.lines.append((number, line))
    if fence:
        raise ZouroborosError(f"{place}, line {opened}: this code block never ends. Close it with {fence}.")
    return name, sections


def _unknown(title: str, known: dict[str, str], place: str) -> str:
    """A section of the user's own is a note for the model. One that looks like a misspelt limit or guard is refused."""
    close = get_close_matches(_key(title), known, n=1, cutoff=0.8) or [k for k in known if k.startswith(_key(title))]
    if close and known[close[0]] != "Notes" and len(_key(title)) > 2:
        raise ZouroborosError(f"{place}: there is no section `## {title}`. Did you mean `## {known[close[0]]}`?")
    return "Notes"


def _fields(section: _Section, fields: dict[str, tuple[str, Callable[[str], Any]]], place: str) -> dict[str, Any]:
    known = {_key(label): field for label, field in fields.items()}
    values: dict[str, Any] = {}
    for number, line in section.lines:
        match, where = _FIELD.fullmatch(_unbulleted(line)), f"{place}, line {number}"
        label, value = (match[1].strip(), match[2].strip()) if match else ("", "")
        if _key(label) not in known:
            if get_close_matches(_key(label), known, cutoff=0.75):
                raise ZouroborosError(f"{where}: there is no field {label!r}. {suggestion(label, fields)}")
            if section.title == "Constraints" and line.strip():
                values.setdefault("unenforced", []).append(_unbulleted(line))
            continue
        key, read = known[_key(label)]
        if key in values:
            raise ZouroborosError(f"{where}: {label} is given twice. Keep one.")
        unit = re.search(r"\((\w+)\)", label)  # as in "Max duration (hours): 8"
        if read is _seconds and unit and value[-1:].isdigit():
            value += unit[1]
        try:
            values[key] = read(value or "\n".join(next(iter(section.blocks), [])))
        except ValueError as mend:
            raise ZouroborosError(f"{where}: {label} is {value!r}. {mend}") from None
    return values


def _command(section: _Section, place: str) -> str:
    """Of a run command, the first block or line, as in the original. No part of a guard is ever dropped."""
    is_guard = section.title == "Guard Command"
    if section.blocks:
        return "\n".join(line for block in section.blocks[: None if is_guard else 1] for line in block).strip()
    lines = [_unbulleted(line) for _, line in section.lines if line.strip()]
    lines = lines[:1] if section.title == "Run Command" else lines
    if len(lines) > 1 and is_guard:
        raise ZouroborosError(f"{place}, line {section.line}: `## Guard Command` has several lines. Fence the command.")
    return "\n".join(_unquoted(line) for line in lines if line == ":" or not _NOTHING.fullmatch(line))


def _paths(section: _Section, first_line: bool = False) -> list[str]:
    """Each bullet's paths, without the remark that may follow them. With no bullets, each line's."""
    lines = [line for _, line in section.lines if line.strip()]
    listed = [line for line in lines if _BULLET.match(line)]
    if first_line and lines and not lines[0].rstrip().endswith(":"):  # what follows is a remark, unless it is a path
        listed = lines[:1] + [line for line in lines[1:] if line in listed and " " not in _unbulleted(line)]
    fenced = [line for block in section.blocks for line in block if line.strip()]
    paths = []
    for line in map(
        _unbulleted, (fenced or listed if first_line else fenced + listed) or lines[: 1 if first_line else None]
    ):
        head = re.split(r"\s(?:[—–#(]|--?\s)|:\s", line)[0]
        paths += re.findall(r"`([^`]+)`", head) or [part for part in head.split(", ") if not _NOTHING.fullmatch(part)]
    return [path.strip().replace("\\", "/").removeprefix("./") for path in paths]


def _seconds(value: str) -> float:
    text = _unremarked(value).lower()
    parts = re.findall(rf"({_NUMBER})\s*([a-z]+)", text)
    factors = [next((f for unit, f in _UNITS.items() if re.fullmatch(unit, name)), 0) for _, name in parts]
    total = sum(float(number.replace(",", "")) * factor for (number, _), factor in zip(parts, factors, strict=True))
    if not all(factors) or not 0 < total <= 365 * 86_400 or re.sub(rf"{_NUMBER}\s*[a-z]+|\s|and", "", text):
        raise ValueError("Give a time with its unit, such as 30 seconds, 5 minutes or 2 hours.")
    return total


def _count(value: str) -> int:
    if not (match := re.fullmatch(r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,8})(?:\s+[^\d\s].*)?", _unremarked(value))):
        raise ValueError("Give a whole number of 1 or more.")
    return int(match[1].replace(",", ""))


def _dollars(value: str) -> float:
    if not (match := re.fullmatch(rf"(?i)(?:US)?\$?\s*({_NUMBER})\s*(?:USD|dollars?|\$)?", _unremarked(value))):
        raise ValueError("Give an amount of US dollars, such as 2.50.")
    return float(match[1].replace(",", ""))


def _direction(value: str) -> int:
    directions = {"higherisbetter": 1, "lowerisbetter": -1}
    if _key(value) not in directions:
        raise ValueError("That direction is unknown. Write lower_is_better or higher_is_better.")
    return directions[_key(value)]


def _key(label: str) -> str:
    return re.sub(r"\([^()]{0,80}\)|[\W_]", "", label).lower()


def _unbulleted(line: str) -> str:
    return line[bullet.end() :].strip() if (bullet := _BULLET.match(line)) else line.strip()


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r"(`+)(?!`)(.+?)\1(?:\s+[(—–].*)?", value)
    return quoted[2].strip() if quoted else value


def _unremarked(value: str) -> str:
    return re.split(r"[(—–#]", value[:200])[0].replace("`", "").strip().rstrip(".")


_FIELDS: dict[str, dict[str, tuple[str, Callable[[str], Any]]]] = {
    "Metric": {
        "name": ("metric", _unquoted),
        "direction": ("direction", _direction),
        "extract": ("extract", _unquoted),
    },
    "Constraints": {
        "Time budget per run": ("run_seconds", _seconds),
        "Max experiments": ("max_experiments", _count),
        "Max duration": ("max_seconds", _seconds),
        "Max cost (USD)": ("max_cost", _dollars),
    },
    "Stagnation": {
        "Threshold": ("explore_after", _count),
        "Double threshold": ("combine_after", _count),
        "Triple threshold": ("stop_after", _count),
    },
}
