"""How much recall the loop wins back from scrambled weights, on conversations whose cases it never had.

python benchmarks/loop.py DATA/recall [--scrambles 10] [--cycles 40]
"""

import argparse
import random
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean

from zouroboros.core import settings
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.core.workspace import Workspace
from zouroboros.engine.subject import Subject
from zouroboros.memory import cases, database
from zouroboros.memory.transfer.reading import import_file
from zouroboros.workflows.cycle import cycle


def subject(workspace, db):
    return Subject(workspace, db, settings.load(workspace.config), time.time())


def load(folder, facts_file, most=None):
    workspace = Workspace.at(Path(tempfile.mkdtemp(dir=folder)))
    db = database.connect(workspace.database)
    import_file(db, facts_file)
    cases.add(db, cases.read(facts_file.with_name(facts_file.name.replace("facts", "cases")))[:most])
    settings.assign(workspace.config, "embeddings.model", "''")
    return workspace, db


def nights(folder, facts_file, weights, count, most):
    """The weights after `count` cycles, the largest step on the way, and how many cycles moved them."""
    workspace, db = load(folder, facts_file, most)
    settings.assign(workspace.config, "recall.weights", str({name: float(f"{w:.6f}") for name, w in weights.items()}))
    steps = []
    with closing(db):
        for _ in range(count):
            before = subject(workspace, db).weights
            results = cycle(subject(workspace, db)).results
            after = subject(workspace, db).weights
            steps.append(max(abs(after[name] / before[name] - 1) for name in before))
            if not results:  # with no new data, every later cycle would be the same
                break
    return after, max(steps), sum(step > 0 for step in steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scrambles", type=int, default=10)
    parser.add_argument("--cycles", type=int, default=40)
    parser.add_argument("--cases", type=int, help="give the loop only this many cases")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = sorted(options.data.glob("chat-*.facts.jsonl"))
    with tempfile.TemporaryDirectory() as folder:
        pools = {file: subject(*load(folder, file)).pools for file in files}
        print("seed  trained on  default  scrambled  after  won back  steps  largest step")
        lost = won = 0
        for seed in range(options.seed, options.seed + options.scrambles):
            dice, trained = random.Random(seed), files[seed % len(files)]
            scrambled = {name: weight * 8 ** dice.uniform(-1, 1) for name, weight in DEFAULT_WEIGHTS.items()}
            learned, largest, steps = nights(folder, trained, scrambled, options.cycles, options.cases)
            unseen = [pool for file in files if file != trained for pool in pools[file]]
            best, start, end = (fmean(p.recall(w) for p in unseen) for w in (DEFAULT_WEIGHTS, scrambled, learned))
            lost, won = lost + best - start, won + end - start
            print(
                f"{seed:4}  {trained.name[:7]:>10}  {best:7.3f}  {start:9.3f}  {end:5.3f}"
                f"  {(end - start) / (best - start):8.0%}  {steps:5}  {largest:12.2%}",
                flush=True,
            )
        print(f"Won back over all scrambles: {won / lost:.1%}")


if __name__ == "__main__":
    main()
