"""Ambiguity is 1 - (0.4 goal + 0.3 constraints + 0.3 success), each part judged by what is pinned down."""

from collections.abc import Mapping
from typing import NamedTuple

from zouroboros.core.errors import ZouroborosError
from zouroboros.skills.interview.pins import Pins, find

READY = 0.2
MAX_REQUEST = 200_000
UNJUDGED = (
    "whether the requirements contradict each other",
    "whether what is named exists, and what is asked is possible",
    "text that is not in English",
)

# How far one pin of a kind settles each matter. Pins combine as independent chances; further ones count less.
_WORTH = {
    "change": {"change": 0.95, "exact": 0.95, "topic": 0.45, "symptom": 0.4, "reproduction": 0.25},
    "target": {"name": 0.95, "thing": 0.62, "exact": 0.7, "reproduction": 0.4},
    "bounds": {
        "exact": 0.75, "bounded": 0.75, "fence": 0.65, "quantity": 0.5, "condition": 0.45, "reproduction": 0.4,
        "list": 0.4, "contrast": 0.35, "example": 0.3, "detail": 0.3, "literal": 0.25, "outcome": 0.1,
        "change": 0.15,
    },
    "result": {
        "exact": 0.8, "observed": 0.75, "example": 0.7, "check": 0.6, "quantity": 0.55, "outcome": 0.5, "literal": 0.5,
        "contrast": 0.45, "condition": 0.4, "list": 0.35, "symptom": 0.3, "detail": 0.3, "reproduction": 0.25,
        "fence": 0.25, "suite": 0.2, "change": 0.2,
    },
}  # fmt: skip
_FURTHER = (1.0, 0.8, 0.6, 0.4)
_DECISIVE = (
    "exact", "observed", "example", "check", "quantity", "literal", "contrast", "condition", "list", "reproduction"
)  # fmt: skip
"""Without one of these, nothing could show the result to be wrong."""
DOUBT = {"open": 0.3, "doubt": 0.07, "elsewhere": 0.04}
_GAPS = {
    "change": ("goal", "No concrete change is named.", "What exactly should be different afterwards?"),
    "target": ("goal", "It does not say what is to change.", "Which page, file, command or other part is this about?"),
    "open": ("goal", "Part of it is left open-ended.", "What exactly does the open-ended part cover?"),
    "result": ("success", "No result could be observed.", "What would you see or measure that shows it is done?"),
    "bounds": ("constraints", "Nothing bounds the work.", "What must stay as it is, and which limits apply?"),
}


class Clarity(NamedTuple):
    goal: float
    constraints: float
    success: float

    @property
    def ambiguity(self) -> float:
        return round(1 - (0.4 * self.goal + 0.3 * self.constraints + 0.3 * self.success), 4)

    @property
    def ready(self) -> bool:
        return self.ambiguity <= READY


class Gap(NamedTuple):
    topic: str
    dimension: str
    missing: str
    question: str


class Score(NamedTuple):
    clarity: Clarity
    gaps: list[Gap]  # the costliest first; none if it is ready
    judge: str = "structure"
    model_error: str | None = None

    def as_data(self) -> dict[str, object]:
        return {
            "ambiguity": self.clarity.ambiguity,
            "ready": self.clarity.ready,
            "clarity": self.clarity._asdict(),
            "gaps": [gap._asdict() for gap in self.gaps],
            "judge": self.judge,
            "unjudged": UNJUDGED if self.judge == "structure" else (),
            "model_error": self.model_error,
        }


def score(request: str) -> Score:
    return weigh(find(within_limit(request)))


def within_limit(text: str) -> str:
    if len(text) > MAX_REQUEST:
        raise ZouroborosError(
            f"The text has {len(text):,} characters, and the limit is {MAX_REQUEST:,}. Leave out logs and pasted files."
        )
    return text


def weigh(pins: Pins) -> Score:
    """Targets and limits count only as far as there is a change for them to qualify."""
    settled = {matter: _combined(pins, worth) for matter, worth in _WORTH.items()}
    if pins.keys().isdisjoint(_DECISIVE):
        settled["result"] = min(settled["result"], 0.45)
    change, certainty = settled["change"], 1 - _combined(pins, DOUBT)
    hold = min(1.0, change / 0.9) * certainty
    clarity = Clarity(
        round(change * (0.35 + 0.65 * settled["target"]) * certainty, 4),
        round(settled["bounds"] * hold, 4),
        round(settled["result"] * hold, 4),
    )
    costs = {
        "change": 1.0 * (1 - change),
        "target": 0.41 * (1 - settled["target"]),
        "open": 1 - certainty,
        "result": 0.4 * (1 - settled["result"]),
        "bounds": 0.3 * (1 - settled["bounds"]),
    }
    ranked = sorted(costs, key=lambda topic: -costs[topic])
    topics = [] if clarity.ready else [topic for topic in ranked if costs[topic] > 0.1] or ranked[:1]
    return Score(clarity, [gap(topic) for topic in topics])


def gap(topic: str) -> Gap:
    return Gap(topic, *_GAPS[topic])


def _combined(pins: Pins, worth: Mapping[str, float]) -> float:
    unsettled = 1.0
    for kind, value in worth.items():
        for share in _FURTHER[: len(pins.get(kind, ()))]:
            unsettled *= 1 - value * share
    return 1 - unsettled
