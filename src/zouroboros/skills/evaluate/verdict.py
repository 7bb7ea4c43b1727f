"""What an evaluation finds."""

from typing import Literal

from msgspec import Struct

Decision = Literal["APPROVED", "NEEDS_WORK", "REJECTED", "UNVERIFIED"]
Status = Literal["met", "unmet", "unverified"]


class Breach(Struct, frozen=True):
    file: str
    what: str
    diff: str = ""


class Check(Struct, frozen=True):
    name: str  # build, lint, types, tests, coverage, or a name of the project's own
    command: str
    status: Literal["passed", "failed", "not_run"] = "not_run"
    detail: str = ""
    output: str = ""
    seconds: float = 0.0
    required: bool = False  # the project asked for it by name, so it may not go unrun


class Evidence(Struct, frozen=True):
    file: str
    line: int
    quote: str
    fault: str | None = None  # why it does not count


class Finding(Struct, frozen=True):
    """About one criterion."""

    text: str
    status: Status
    reason: str
    check: str | None = None
    output: str = ""
    evidence: list[Evidence] = []


class Semantic(Struct, frozen=True):
    judge: str
    decision: Decision
    score: float
    goal_alignment: float
    drift: float
    drifts: dict[str, float]  # of the goal, the constraints and the ontology
    principles: dict[str, float]
    files: list[str]  # those that the judge saw, whole or in part


class Vote(Struct, frozen=True):
    role: str
    adviser: str
    vote: Literal["approve", "revise", "reject"]
    argument: str


class Consensus(Struct, frozen=True):
    trigger: Literal["drift", "score", "request", "audit"]
    decision: Decision
    votes: list[Vote]
    error: str | None = None


class Correction(Struct, frozen=True):
    was: Decision
    reason: str


class Report(Struct, kw_only=True):
    id: str = ""
    decision: Decision = "UNVERIFIED"
    reason: str = ""
    goal: str
    seed: str
    artifact: str
    sealed: bool
    breaches: list[Breach]
    checks: list[Check]
    criteria: list[Finding]
    semantic: Semantic | None = None
    consensus: Consensus | None = None
    correction: Correction | None = None
    model_error: str | None = None
    notes: list[str] = []

    @property
    def mechanical_fault(self) -> tuple[Decision, str] | None:
        """Why stage 1 stops the work. No model and no correction overrules it."""
        if self.breaches:
            return "REJECTED", "What was sealed has changed. Undo that, or have a person accept it with `seed seal`."
        failed = [check.name for check in self.checks if check.status == "failed"]
        failed += [f"criterion {n}" for n, c in enumerate(self.criteria, 1) if c.check and c.status == "unmet"]
        if failed:
            return "NEEDS_WORK", f"Checks failed: {', '.join(failed)}."
        unrun = [check.name for check in self.checks if check.required and check.status == "not_run"]
        unrun += [f"criterion {n}" for n, c in enumerate(self.criteria, 1) if c.check and c.status == "unverified"]
        return ("UNVERIFIED", f"Checks could not be run: {', '.join(unrun)}.") if unrun else None

    @property
    def overturned(self) -> bool | None:
        """Whether a second look went against stage 2. None unless stage 2 decided, and someone really looked."""
        if not self.semantic or self.semantic.decision == "UNVERIFIED":
            return None
        second = self.decision if self.correction else self.consensus.decision if self.consensus else "UNVERIFIED"
        return None if second == "UNVERIFIED" else (second == "APPROVED") != (self.semantic.decision == "APPROVED")


def decide(findings: list[Finding]) -> tuple[Decision, str]:
    """There is no partial credit."""
    outcomes: dict[Status, Decision] = {"unmet": "NEEDS_WORK", "unverified": "UNVERIFIED"}
    for status, decision in outcomes.items():
        if numbers := [str(n) for n, finding in enumerate(findings, 1) if finding.status == status]:
            return decision, f"{status.capitalize()} criteria: {', '.join(numbers)}."
    return "APPROVED", "Every criterion is met."
