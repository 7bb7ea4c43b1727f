"""Stage 3: a Proposer and a Devil's Advocate argue, and a Synthesizer rules on evidence that we confirm."""

from collections.abc import Sequence

from zouroboros.engine.advice import Adviser
from zouroboros.engine.models.fitting import shorten
from zouroboros.skills.evaluate.excerpts import fenced
from zouroboros.skills.evaluate.semantic import Case, record, text
from zouroboros.skills.evaluate.verdict import Decision, Finding, Semantic, Vote, decide

ROLES = ("proposer", "devils-advocate", "synthesizer")
_BALLOT = {"argument": text(1_500), "vote": {"enum": ["approve", "revise", "reject"]}}


def deliberate(
    case: Case, panel: Sequence[Adviser], findings: list[Finding], first: Semantic
) -> tuple[list[Finding], list[Vote], Decision, str]:
    """Approval needs every criterion met, the Synthesizer's vote and one other. Roles go round `panel`."""
    seats = {role: panel[n % len(panel)] for n, role in enumerate(ROLES)}
    votes, ruled, approved = list[Vote](), dict[int, Finding](), True
    for numbers in case.batches(min(adviser.room for adviser in seats.values())):
        said = [f"First verdict: score {first.score:.2f}, drift {first.drift:.2f}."]
        said += [f"{n}. {findings[n - 1].status}: {findings[n - 1].reason}" for n in numbers]
        for role, adviser in seats.items():
            is_last = role == ROLES[-1]
            schema = record(criteria=case.rulings(numbers), **_BALLOT) if is_last else record(**_BALLOT)
            request = "Rule on each criterion to judge, under its number. Then argue" if is_last else "Argue"
            so_far = fenced(shorten("\n".join(said), adviser.room // 4))
            answer = case.ask(adviser, role, numbers, f"Said so far. {so_far}\n\n{request}, and vote.", schema)
            votes.append(Vote(role, adviser.name, answer["vote"], answer["argument"]))
            said.append(f"The {role} votes {answer['vote']}: {answer['argument']}")
        ruled |= case.findings(answer["criteria"])
        approved &= votes[-1].vote == "approve" and any(vote.vote == "approve" for vote in votes[-3:-1])
    findings = [ruled.get(n, finding) for n, finding in enumerate(findings, 1)]
    if approved:
        return findings, votes, *decide(findings)
    against = [vote for vote in votes if vote.vote != "approve"]
    rejected = any(vote.role == ROLES[-1] and vote.vote == "reject" for vote in against)
    return (
        findings,
        votes,
        "REJECTED" if rejected else "NEEDS_WORK",
        f"The consensus is against it: {against[-1].argument}",
    )
