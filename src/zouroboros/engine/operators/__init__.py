"""Proposers. Each yields alternatives, best first; the next is asked for only if the last was not kept."""

from collections.abc import Callable, Iterator

from zouroboros.engine.bench import Bench
from zouroboros.engine.change import Proposal
from zouroboros.engine.operators.memory import add_cases, add_routines, link_facts, report_causes
from zouroboros.engine.operators.weights import tune_weights

Operator = Callable[[Bench], Iterator[Proposal]]

OPERATORS: dict[str, Operator] = {
    operator.__name__: operator for operator in (add_cases, tune_weights, link_facts, add_routines, report_causes)
}


def proposals(bench: Bench) -> Iterator[Proposal]:
    return OPERATORS[bench.playbook.operator](bench)
