"""config.yaml: what may be set, its defaults, and reading and editing it."""

import io
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from zouroboros.core import documents
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.executors import Dollars, Executor, parse_executors
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.core.workspace import lock

Share = Annotated[float, Meta(ge=0, le=1)]
Level = Annotated[float, Meta(ge=-1, le=1)]

OPEN_SECTIONS = ("executors",)
"""Sections whose keys are the user's own names."""

DEFAULTS: dict[str, Any] = {
    "recall": {"weights": DEFAULT_WEIGHTS},
    "metrics": {
        "memory_recall": {"target": 0.85, "critical": 0.70},
        "graph_connectivity": {"target": 0.80, "critical": 0.60},
        "routing_accuracy": {"target": 0.85, "critical": 0.70},
        "eval_calibration": {"target": 0.15, "critical": 0.30},
        "procedure_freshness": {"target": 0.30, "critical": 0.60},
        "episode_velocity": {"target": 0.0, "critical": -0.20},
        "skill_effectiveness": {"target": 0.85, "critical": 0.70},
    },
    "governor": {"max_files": 3, "max_step": 0.10, "max_drop": 0.02, "approval_for": [], "approval_days": 7},
    "embeddings": {"model": "nomic-embed-text"},
    "executors": {},
    "spending": {"daily_dollars": 5.0, "daily_calls": 200},
    "routing": {
        "weights": {
            "capability": 0.25,
            "health": 0.28,
            "complexity_fit": 0.16,
            "history": 0.15,
            "procedures": 0.10,
            "recent": 0.06,
        }
    },
    "evaluation": {"drift_trigger": 0.3, "audit_share": 0.05, "timeout": 600},
    "notify": {"urls": []},
}


class Weighted(Struct, frozen=True):
    weights: dict[str, Annotated[float, Meta(ge=1e-9, le=1e9)]]


class Thresholds(Struct, frozen=True):
    target: Level
    critical: Level


class Limits(Struct, frozen=True):
    max_files: Annotated[int, Meta(ge=0)]
    max_step: Annotated[float, Meta(gt=0, lt=1)]
    max_drop: Share
    approval_for: list[Annotated[str, Meta(pattern="^([A-Za-z]|all|All|ALL)$")]]
    approval_days: Annotated[float, Meta(gt=0, le=365)]


class Embeddings(Struct, frozen=True):
    model: str | None


class Spending(Struct, frozen=True):
    """What paid executors may use in a day, all together."""

    daily_dollars: Dollars
    daily_calls: Annotated[int, Meta(ge=0)]


class Evaluation(Struct, frozen=True):
    drift_trigger: Share  # drift above this calls for stage 3
    audit_share: Share  # of the verdicts that skip stage 3, how many get it all the same
    timeout: Annotated[float, Meta(gt=0, le=86_400)]  # seconds, for each check


class Notify(Struct, frozen=True):
    urls: list[str]


class Settings(Struct, frozen=True):
    recall: Weighted
    metrics: dict[str, Thresholds]
    governor: Limits
    embeddings: Embeddings
    executors: dict[str, Executor]
    spending: Spending
    routing: Weighted
    evaluation: Evaluation
    notify: Notify
    chosen_weights: dict[str, float]  # the part of `recall.weights` that the user set
    chosen_routing_weights: dict[str, float]  # likewise, of `routing.weights`


def load(path: Path) -> Settings:
    text = documents.read_text(path) if path.exists() else ""
    return _parse(text, str(path))


def lookup(values: dict[str, Any], key: str) -> Any:
    """The value at a dotted key."""
    found: Any = values
    for part in split_key(key):
        if not isinstance(found, dict) or part not in found:
            hint = suggestion(part, found) if found and isinstance(found, dict) else "See them all with: config get"
            raise ZouroborosError(f"There is no setting {key}. {hint}")
        found = found[part]
    return found


def split_key(key: str) -> list[str]:
    first, *rest = key.strip().split(".")
    return [first.lower(), *(part if first.lower() in OPEN_SECTIONS else part.lower() for part in rest)]


def assign(path: Path, key: str, value: str) -> None:
    """Set one key from YAML text, keeping the file's comments. The file is written only if the result is valid."""
    from ruamel.yaml import YAML

    from zouroboros.core.strict_yaml import parse_yaml

    editor = YAML()
    editor.preserve_quotes = True
    with lock(path.with_suffix(".lock")):
        text = documents.read_text(path) if path.exists() else ""
        current = parse_yaml(text, str(path))
        if not isinstance(current, dict | None):
            _parse(text, str(path))  # raises, with the reason
        document = section = editor.load(text) if current else {}
        *parents, last = split_key(key)
        for part in parents:
            part = _spelling(section, part)
            if not isinstance(section.get(part), dict):
                section[part] = {}
            section = section[part]
        section[_spelling(section, last)] = parse_yaml(value, f"The value for {key}")
        edited = io.StringIO()
        if current is None:
            edited.writelines(line + "\n" for line in text.splitlines() if line.lstrip().startswith("#"))
        editor.dump(document, edited)
        _parse(edited.getvalue(), f"{path} was not changed")
        documents.write(path, edited.getvalue())


def _spelling(section: dict[Any, Any], key: str) -> Any:
    return next((name for name in section if str(name).lower() == key.lower()), key)


def _parse(text: str, place: str) -> Settings:
    given = None
    if text:
        from zouroboros.core.strict_yaml import parse_yaml

        given = parse_yaml(text, place)
    chosen: dict[str, Any] = {}
    values = _merge(DEFAULTS, given, "", place, chosen)
    values = values | {
        "chosen_weights": _chosen_weights("recall", chosen, place),
        "chosen_routing_weights": _chosen_weights("routing", chosen, place),
        "executors": parse_executors(values["executors"], place),
    }
    for name, usual in DEFAULTS["metrics"].items():
        levels = documents.convert(values["metrics"][name], Thresholds, f"{place}: metrics.{name}")
        if (levels.target - levels.critical) * (usual["target"] - usual["critical"]) <= 0:
            side = "above" if usual["target"] > usual["critical"] else "below"
            raise ZouroborosError(f"{place}: metrics.{name}.target must lie {side} its critical value. Change either.")
    return documents.convert(values, Settings, place)


def _chosen_weights(section: str, chosen: dict[str, Any], place: str) -> dict[str, float]:
    weights = {key: value for key, value in chosen.items() if key.startswith(f"{section}.weights.")}
    # msgspec does not say which key of a mapping was wrong, so these are checked one by one.
    for key, weight in weights.items():
        if isinstance(weight, bool) or not isinstance(weight, int | float) or not 1e-9 <= weight <= 1e9:
            raise ZouroborosError(f"{place}: {key} is {weight!r}. Give a positive number, such as 0.5.")
    return {key.rpartition(".")[2]: weight for key, weight in weights.items()}


def _merge(default: Any, given: Any, key: str, place: str, chosen: dict[str, Any]) -> Any:
    """`given` laid over `default`, noting each value that was set in `chosen`."""
    if given is None:
        return default
    if not isinstance(default, dict) or key in OPEN_SECTIONS:
        chosen[key] = [given] if isinstance(default, list) and isinstance(given, str) else given
        return chosen[key]
    if not isinstance(given, dict):
        raise ZouroborosError(f"{place}: {key or 'the file'} must be a mapping, with keys from: {', '.join(default)}.")
    merged = dict(default)
    for spelling, value in given.items():
        name = str(spelling).lower()
        path = f"{key}.{name}".lstrip(".")
        if name not in default:
            raise ZouroborosError(f"{place}: there is no setting {path}. {suggestion(name, default)}")
        merged[name] = _merge(default[name], value, path, place, chosen)
    return merged


def as_values(settings: Settings) -> dict[str, Any]:
    """The settings as they would be written in the file."""
    return {key: value for key, value in msgspec.to_builtins(settings).items() if key in DEFAULTS}
