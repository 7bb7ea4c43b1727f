"""What each kind of change must show, once it is within the rules and has done no harm."""

from collections.abc import Callable
from typing import NamedTuple

from zouroboros.core.clock import WINDOW
from zouroboros.engine import looks
from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Diff, Proposal
from zouroboros.engine.metrics import Readings
from zouroboros.engine.trial import Verdict
from zouroboros.engine.yardstick import Reading, movement
from zouroboros.memory.graph import Link


class Exhibit(NamedTuple):
    bench: Bench
    proposal: Proposal
    diff: Diff
    before: Readings
    after: Readings


def held_out_recall(exhibit: Exhibit) -> Verdict:
    """A step is too small to prove. So the target is proved, once, and the step must lead toward it."""
    bench, target, now = exhibit.bench, exhibit.proposal.target, exhibit.bench.subject.weights
    if not exhibit.diff.weights:
        return Verdict("discarded", "No weight in force would change.")
    target = target or now | {name: new for name, (_, new) in exhibit.diff.weights.items()}
    if any((old - new) * (target[name] - new) > 0 for name, (old, new) in exhibit.diff.weights.items()):
        return Verdict("discarded", "The step does not lead toward its target.")
    look = looks.walk(bench.looks, now)
    if look is None or look.target != target:
        look = looks.take(now, target, bench.held_out_cases(), len(bench.subject.pools), bench.looks)
        if all(earlier.id != look.id for earlier in bench.looks):
            bench.looks.append(look)
        elif look.passed:
            return Verdict("inconclusive", "This target was given up, and there are no new cases to test it on.")
    if look.passed:
        why = "The target is the defaults, which these cases favour" if look.homeward else "The target is confirmed"
        return Verdict("kept", f"{why} ({look.account()}), and this step does no harm.")
    if look.groups < looks.FEWEST_GROUPS:
        return Verdict(
            "inconclusive",
            f"Not enough evidence: {look.groups} independent held-out cases, and a test needs {looks.FEWEST_GROUPS}.",
        )
    if look.after <= look.before:
        return Verdict("discarded", f"The target is no better: {look.account()}.")
    return Verdict("inconclusive", f"The target's gain could be luck: {look.account()}.")


def evidence_and_recall(exhibit: Exhibit) -> Verdict:
    mentions = exhibit.bench.subject.mentions
    if junk := sum(not row.after or not mentions.supports(Link(**row.after)) for row in exhibit.diff.rows):
        return Verdict("discarded", f"{junk} of the links have no evidence that both facts name.")
    if (_moved(exhibit, "Graph Connectivity") or 0) <= 0:
        return Verdict("discarded", "No isolated fact would gain a link.")
    recall = _moved(exhibit, "Memory Recall")
    if recall is None:
        return Verdict("kept", "Each link has its evidence. With no recall cases, the effect on search is unverified.")
    if recall < -1e-9:
        return Verdict("reverted", f"Memory Recall fell by {-100 * recall:.1f} points.")
    return Verdict("kept", "Each link has its evidence, and recall did not fall.")


def later_episodes(exhibit: Exhibit) -> Verdict:
    """Each new procedure must have worked, recently and more often than not, in sessions after the horizon."""
    subject, confirmations = exhibit.bench.subject, []
    for row in exhibit.diff.rows:
        if row.before or not row.after:
            return Verdict("discarded", "Only a real success refreshes a procedure; editing one gains nothing.")
        worked, tried, last = subject.db.execute(
            """
            SELECT count(last), count(*), max(last) FROM (
                SELECT max(at) FILTER (WHERE outcome = 'success') AS last FROM sightings
                WHERE signature = ? AND at <= ? GROUP BY session HAVING min(at) > ?)
            """,
            (row.after["signature"], subject.as_of, exhibit.bench.horizon),
        ).fetchone()
        if 2 * worked <= tried or last <= subject.as_of - WINDOW:
            return Verdict("inconclusive", f"Recent work does not confirm it: it worked in {worked} later sessions.")
        confirmations.append(f"{worked} of {tried}")
    return Verdict("kept", f"Of later sessions, which the proposer never saw, it worked in {', '.join(confirmations)}.")


def none(exhibit: Exhibit) -> Verdict:
    baseline = " Recall starts from a new baseline." if exhibit.diff.rows else ""
    return Verdict("reported", f"No gain is claimed.{baseline}")


PROOFS: dict[str, Callable[[Exhibit], Verdict]] = {
    proof.__name__: proof for proof in (held_out_recall, evidence_and_recall, later_episodes, none)
}
DEMANDS = {
    "held_out_recall": "The target weights beat the present ones in a paired test on held-out recall cases.",
    "evidence_and_recall": "Both facts of every link name its evidence, and recall does not fall.",
    "later_episodes": "Each procedure worked in later sessions that the proposer never saw.",
    "none": "The result is reported, and no gain is claimed.",
}


def _moved(exhibit: Exhibit, metric: str) -> float | None:
    before, after = exhibit.before[metric], exhibit.after[metric]
    return movement(before, after) if isinstance(before, Reading) and isinstance(after, Reading) else None
