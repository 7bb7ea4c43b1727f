"""Stage 2: a judge rules on the criteria that have no check, and we confirm what it quotes."""

import json
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from zouroboros.core import personas
from zouroboros.core.seed import Principle, Seed
from zouroboros.engine.advice import Adviser
from zouroboros.engine.models.fitting import size
from zouroboros.skills.evaluate.evidence import Examiner
from zouroboros.skills.evaluate.excerpts import Excerpts
from zouroboros.skills.evaluate.tree import Tree
from zouroboros.skills.evaluate.verdict import Decision, Evidence, Finding, Semantic, decide

DRIFT = {"goal": 0.5, "constraints": 0.3, "ontology": 0.2}
PASS_MARK, SAFE_MARK = 0.7, 0.8
"""A score below the first fails. One between the two needs a consensus."""
USUAL_PRINCIPLES = (
    Principle("correctness", "It does what was asked", 0.4),
    Principle("completeness", "Nothing is left unfinished", 0.3),
    Principle("quality", "The implementation is sound", 0.3),
)
MOST_ROOM, ROOM_A_CRITERION, MOST_AT_ONCE = 120_000, 4_000, 12

_SHARE = {"type": "number", "minimum": 0, "maximum": 1}


def record(**properties: Any) -> dict[str, Any]:
    """The schema of an object that has exactly these keys."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text(longest: int) -> dict[str, Any]:
    return {"type": "string", "maxLength": longest}


_RULING = record(
    evidence={
        "type": "array",
        "maxItems": 4,
        "items": record(file=text(300), line={"type": "integer"}, quote=text(600)),
    },
    reason=text(600),
    status={"enum": ["met", "unmet", "unverified"]},
)


class Case:
    """A seed and its artifact, as they are put to a model. The same work always gives the same words."""

    def __init__(self, seed: Seed, tree: Tree, left_out: set[str]) -> None:
        self.seed, self.excerpts, self.examiner = seed, Excerpts(tree, left_out), Examiner(tree)
        self.shown: set[str] = set()

    def batches(self, room: int) -> list[list[int]]:
        """The numbers of the criteria that have no check, so many at a time that each gets its share of files."""
        numbers = [n for n, criterion in enumerate(self.seed.criteria, 1) if not criterion.check]
        step = min(max(room // ROOM_A_CRITERION, 1), MOST_AT_ONCE)
        return [numbers[at : at + step] for at in range(0, len(numbers), step)] or [[]]

    def ask(self, adviser: Adviser, role: str, numbers: list[int], task: str, schema: Mapping[str, Any]) -> Any:
        persona, brief = personas.load(role).body, self._brief(numbers)
        room = min(adviser.room, MOST_ROOM) - size(persona + brief + task + json.dumps(schema)) - 300
        queries = [self.seed.criteria[n - 1].text for n in numbers] + [self.seed.goal]
        files, paths = self.excerpts.show(queries, room)
        self.shown.update(paths)
        return adviser.ask(persona, f"{brief}\n\n{files}\n\n{task}", schema)

    def rulings(self, numbers: list[int]) -> dict[str, Any]:
        return record(**{str(n): _RULING for n in numbers})

    def findings(self, rulings: Mapping[str, Any]) -> dict[int, Finding]:
        found = {}
        for number, ruling in rulings.items():
            criterion = self.seed.criteria[int(number) - 1].text
            cited = [Evidence(item["file"], int(item["line"]), item["quote"]) for item in ruling["evidence"]]
            status, reason = ruling["status"], ruling["reason"]
            if status == "met":
                cited = [self.examiner.confirm(item, criterion) for item in cited]
                if all(item.fault for item in cited):
                    fault = cited[0].fault if cited else "it quoted nothing"
                    status, reason = "unverified", f"The model called it met, but {fault}."
            found[int(number)] = Finding(criterion, status, reason, evidence=cited if ruling["status"] == "met" else [])
        return found

    def _brief(self, numbers: list[int]) -> str:
        seed, ontology = self.seed, self.seed.ontology
        concepts = [(ontology.name, ontology.description)] if ontology else []
        concepts += [(field.name, field.description) for field in ontology.fields] if ontology else []
        sections = {
            "Constraints": [f"- {line}" for line in seed.constraints],
            "Assumptions": [f"- {line}" for line in seed.assumptions],
            "Ontology": [f"- {name}: {description}" for name, description in concepts],
            "Already shown by checks": [f"- {criterion.text}" for criterion in seed.criteria if criterion.check],
            "Criteria to judge": [f"{n}. {seed.criteria[n - 1].text}" for n in numbers],
        }
        parts = ["\n".join((f"{title}:", *lines)) for title, lines in sections.items() if lines]
        return "\n\n".join((f"Goal: {seed.goal}", *parts))


def judge(case: Case, adviser: Adviser, findings: list[Finding]) -> tuple[list[Finding], Semantic, str]:
    """All the findings, the scores, and the reason for the decision."""
    seed = case.seed
    principles = [p for p in seed.evaluation_principles if p.weight] or list(USUAL_PRINCIPLES)
    task = "\n".join(
        (
            "Rule on each criterion to judge, under its number. Then rate the work from 0 (not at all) to 1 (fully):",
            "- goal_alignment: it serves the goal, and does nothing else",
            "- constraints_kept: it keeps the constraints",
            "- ontology_kept: its concepts are those of the ontology",
            *(f"- principles.{principle.name}: {principle.description}" for principle in principles),
        )
    )
    ratings = dict.fromkeys(("goal_alignment", "constraints_kept", "ontology_kept"), _SHARE)
    ratings |= {"principles": record(**{principle.name: _SHARE for principle in principles})}
    answers = [
        case.ask(adviser, "judge", numbers, task, record(criteria=case.rulings(numbers), **ratings))
        for numbers in case.batches(adviser.room)
    ]
    ruled = {n: finding for answer in answers for n, finding in case.findings(answer["criteria"]).items()}
    findings = [ruled.get(n, finding) for n, finding in enumerate(findings, 1)]
    # Each batch saw other files, and a fault that one of them saw is a fault.
    alignment = min(answer["goal_alignment"] for answer in answers)
    drifts = {
        "goal": round(1 - alignment, 6),
        "constraints": round(1 - min(a["constraints_kept"] for a in answers), 6) if seed.constraints else 0.0,
        "ontology": round(1 - min(a["ontology_kept"] for a in answers), 6) if seed.ontology else 0.0,
    }
    rated = {p.name: fmean(answer["principles"][p.name] for answer in answers) for p in principles}
    score = round(fmean([rated[p.name] for p in principles], [p.weight for p in principles]), 6)
    drift = round(sum(DRIFT[part] * drifts[part] for part in DRIFT), 6)
    decision: Decision
    decision, reason = decide(findings)
    if decision == "APPROVED" and score < PASS_MARK:
        decision, reason = "NEEDS_WORK", f"Every criterion is met, but the score {score:.2f} is under {PASS_MARK}."
    return (
        findings,
        Semantic(adviser.name, decision, score, alignment, drift, drifts, rated, sorted(case.shown)),
        reason,
    )
