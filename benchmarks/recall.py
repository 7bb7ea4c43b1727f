"""Measures recall in the first 10 results, beside plain FTS5 BM25, and fits the default weights.

    python benchmarks/recall.py DATA [--fit] [--ablate]

DATA holds recall/NAME.facts.jsonl and recall/NAME.cases.jsonl. Each NAME is one memory; chat-1 and chat-2 are both of
the kind "chat". Cross-validation holds out one memory of a kind that has several, and a fifth of the sources otherwise.
"""

import argparse
import json
import re
import sqlite3
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from zouroboros.core.clock import parse_time
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.engine.fitting import fit
from zouroboros.engine.recall import DEPTH, Pool
from zouroboros.memory import facts, graph
from zouroboros.memory.cases import Case
from zouroboros.memory.database import connect
from zouroboros.memory.search import ranker
from zouroboros.memory.search.query import parse

FOLDS = 5
UNFITTED = ("standout", "use", "meaning")
"""The first decides first place, which these cases do not score; and they have neither feedback nor vectors."""
TOTAL = 24.0
"""The sum of the fitted weights. Order does not depend on it, but the unfitted weights are relative to it."""


class Trial(NamedTuple):
    kind: str
    fold: int
    bm25: float
    unlinked: Pool
    linked: Pool
    keywords: Pool  # the same case, asked without stop words or punctuation
    asked: Pool  # the same case, with a question mark
    quoted: Pool  # the longest expected fact, sought by its own text


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def plain_bm25(said: Sequence[facts.Fact], cases: Sequence[Case]) -> Iterator[float]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE plain USING fts5 (id UNINDEXED, entity, text, tokenize = 'porter unicode61')")
        db.executemany("INSERT INTO plain VALUES (?,?,?)", [(fact.id, fact.entity, fact.text) for fact in said])
        for case in cases:
            match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", case.query))
            found = db.execute("SELECT id FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ?", (match, DEPTH))
            yield min(case.need, sum(id in case.expected for (id,) in found)) / case.need


def trials(folder: Path, name: str, fold: int | None) -> list[Trial]:
    said = [
        facts.Fact(**line | {"created_at": parse_time(line["created_at"])})
        for line in lines(folder / f"{name}.facts.jsonl")
    ]
    cases = [
        Case(f"{name}/{n}", line["query"], tuple(line["expected"]), line.get("need", len(line["expected"])), "user")
        for n, line in enumerate(lines(folder / f"{name}.cases.jsonl"))
    ]
    scope = ranker.Scope(max(fact.created_at for fact in said))
    with tempfile.TemporaryDirectory() as scratch, closing(connect(Path(scratch) / "memory.db")) as db:

        def pools(wording: Callable[[str], str] = str) -> list[Pool]:
            return [Pool(case, ranker.candidates(db, wording(case.query), scope)) for case in cases]

        facts.add(db, said)
        unlinked, keywords = pools(), pools(lambda query: " ".join(parse(query, scope.as_of).words))
        asked = pools("{}?".format)
        longest = [max((fact for fact in said if fact.id in c.expected), key=lambda f: len(f.text)) for c in cases]
        quoted = [
            Pool(case._replace(expected=(fact.id,), need=1), ranker.candidates(db, fact.text, scope))
            for case, fact in zip(cases, longest, strict=True)
        ]
        links = list(graph.Mentions(db, scope.as_of).links_for_orphans(set()))
        db.executemany("INSERT OR IGNORE INTO links VALUES (?,?,?,?)", links)
        linked = pools()
    sources = list(dict.fromkeys(fact.source for fact in said))
    source_folds = {fact.id: sources.index(fact.source) % FOLDS for fact in said}
    folds = [source_folds[case.expected[0]] if fold is None else fold for case in cases]
    columns = zip(folds, plain_bm25(said, cases), unlinked, linked, keywords, asked, quoted, strict=True)
    return [Trial(kind_of(name), *row) for row in columns]


def kind_of(name: str) -> str:
    return name.partition("-")[0]


def fitted(every: Sequence[Trial]) -> dict[str, float]:
    """Weights from these cases alone: the fit starts from equal ones."""
    weights = fit([trial.linked for trial in every], dict.fromkeys(DEFAULT_WEIGHTS, 1.0), spread=1.5)
    scale = TOTAL / sum(weight for name, weight in weights.items() if name not in UNFITTED)
    return {name: DEFAULT_WEIGHTS[name] if name in UNFITTED else round(weights[name] * scale, 2) for name in weights}


def report(label: str, every: Sequence[Trial], score: Callable[[Trial], float]) -> None:
    scores = defaultdict(list)
    for trial in every:
        scores[trial.kind].append(score(trial))
    print(f"{label:<36}", *(f"{fmean(values):>12.3f}" for values in scores.values()), flush=True)


def report_weights(label: str, every: Sequence[Trial], weights: Callable[[Trial], Mapping[str, float]]) -> None:
    report(label, every, lambda trial: trial.unlinked.recall(weights(trial)))
    report(f"{label}, with links", every, lambda trial: trial.linked.recall(weights(trial)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="fit the weights, and cross-validate the fit")
    parser.add_argument("--ablate", action="store_true", help="show recall, with links, without each signal")
    arguments = parser.parse_args()
    folder = arguments.data / "recall"
    names = sorted(path.name.removesuffix(".cases.jsonl") for path in folder.glob("*.cases.jsonl"))
    if not names:
        parser.error(f"{folder} has no *.cases.jsonl")
    memories = Counter(map(kind_of, names))
    every = [
        trial
        for n, name in enumerate(names)
        for trial in trials(folder, name, n % FOLDS if memories[kind_of(name)] > 1 else None)
    ]
    print(" " * 36, *(f"{f'{kind} ({count})':>12}" for kind, count in Counter(t.kind for t in every).items()))
    report("plain BM25", every, lambda trial: trial.bm25)
    report_weights("defaults", every, lambda _: DEFAULT_WEIGHTS)
    report("defaults, queries cut to keywords", every, lambda trial: trial.keywords.recall(DEFAULT_WEIGHTS))
    report("defaults, queries put as questions", every, lambda trial: trial.asked.recall(DEFAULT_WEIGHTS))
    report("a fact's own text finds it first", every, lambda trial: trial.quoted.ranks(DEFAULT_WEIGHTS) == [1])
    if arguments.ablate:
        flat = DEFAULT_WEIGHTS | {"standout": 0.0}
        report("the same, without standout", every, lambda trial: trial.quoted.ranks(flat) == [1])
        for name in DEFAULT_WEIGHTS:
            if name not in UNFITTED:
                without = DEFAULT_WEIGHTS | {name: 0.0}
                report(f"without {name}", every, lambda trial, weights=without: trial.linked.recall(weights))
    if arguments.fit:
        weights = fitted(every)
        report_weights("fitted", every, lambda _: weights)
        unseen = {fold: fitted([t for t in every if t.fold != fold]) for fold in {t.fold for t in every}}
        report_weights("cross-validated", every, lambda trial: unseen[trial.fold])
        print(json.dumps(weights, indent=4))


if __name__ == "__main__":
    main()
