"""Times search against a bare FTS5 top-100 query for the same words, as an invented memory grows.

    python benchmarks/search.py [--facts 10000 100000 1000000] [--no-sources] [--projects 1] [--queries 100]

Words follow Zipf's law, the commonest being English stop words, and each source favours a few words of its own. A query
is drawn from the words of one fact. The bare query runs on an ordinary FTS5 table of the same texts, in another file.
"""

import argparse
import random
import re
import resource
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import accumulate, count, islice, product
from pathlib import Path
from statistics import median

from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory import facts
from zouroboros.memory.database import Database, connect, transaction
from zouroboros.memory.search import index, ranker
from zouroboros.memory.search.english import STOP_WORDS

VOCABULARY, BATCH, START, PACE = 60_000, 5_000, 1.7e9, 30.0
COMMONEST = ["the", "to", "a", "and", "of", "i", "in", "it", "is", "that", "you", "for", "we", "this", "with", "on"]
BARE = "SELECT rowid FROM bare WHERE bare MATCH ? ORDER BY rank LIMIT 100"


def invented(sources: bool, projects: int, chance: random.Random) -> Iterator[facts.Fact]:
    syllables = [consonant + vowel for consonant in "bdfgkmprtvz" for vowel in "aiou"]
    coined = chance.sample(["".join(parts) for parts in product(syllables, repeat=3)], VOCABULARY)
    vocabulary = COMMONEST + sorted(STOP_WORDS - set(COMMONEST))[::3] + coined
    frequencies = list(accumulate(1 / (rank + 2.7) for rank in range(len(vocabulary))))
    numbers = count()
    for source in count():
        own = chance.choices(coined[:10_000], k=8)
        for turn in range(chance.randint(2, 40)):
            length = min(200, 3 + int(chance.lognormvariate(2.6, 0.7)))
            words = chance.choices(vocabulary, cum_weights=frequencies, k=length) + chance.choices(own, k=length // 10)
            text, number = " ".join(words) + chance.choice("...?"), next(numbers)
            fact = facts.Fact(text, START + number * PACE, f"{number:012x}", project=f"/{source % projects}")
            if sources:
                yield fact._replace(entity=("user", "agent")[turn % 2], source=f"session-{source:08}")
            else:
                yield fact._replace(entity=chance.choice(coined[:5_000]))


def content(words: list[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS] or words


SHAPES: dict[str, Callable[[list[str]], str]] = {
    "question": lambda words: f"What is the {' '.join(words[:9])}?",
    "five words": lambda words: " ".join(content(words)[:5]),
    "two words": lambda words: " ".join(content(words)[:2]),
    "one word": lambda words: content(words)[0],
}


def seconds(function: Callable[..., object], *arguments: object) -> float:
    """Processor time, which other processes disturb least: the best of three, unless the first is slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.05:
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def compare(db: Database, bare: Database, size: int, queries: int, chance: random.Random) -> None:
    scope = ranker.Scope(START + size * PACE, "/0")
    for shape, wording in SHAPES.items():
        pairs = []
        for _ in range(queries):
            (text,) = db.execute("SELECT text FROM facts WHERE seq = ?", (chance.randint(1, size),)).fetchone()
            query = wording(re.findall(r"\w+", text))
            match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
            ours = seconds(ranker.search, db, query, DEFAULT_WEIGHTS, scope)
            pairs.append((ours, seconds(lambda match=match: bare.execute(BARE, (match,)).fetchall())))
        ours, theirs = (1000 * sum(times) / queries for times in zip(*pairs, strict=True))
        ratios = [mine / other for mine, other in pairs]
        print(
            f"  {shape:<10} mean {ours:6.2f} ms, bare {theirs:7.2f} ms: ratio {ours / theirs:.2f};"
            f" median ratio {median(ratios):.2f}; {sum(ratio <= 2 for ratio in ratios) / queries:.0%} within 2",
            flush=True,
        )


def indexing(db: Database) -> float:
    """Microseconds to index a fact: the newest batch is taken out and put in again."""
    seqs = [seq for (seq,) in db.execute("SELECT seq FROM facts ORDER BY seq DESC LIMIT ?", (BATCH,))]
    with transaction(db):
        index.remove(db, seqs)
    start = time.process_time()
    with transaction(db):
        index.add(db, seqs)
    return 1e6 * (time.process_time() - start) / len(seqs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--facts", type=int, nargs="+", default=[10_000, 100_000], help="the sizes to measure at")
    parser.add_argument("--no-sources", action="store_true", help="lone facts, instead of conversations")
    parser.add_argument("--projects", type=int, default=1, help="search sees one of them; the bare query sees all")
    parser.add_argument("--queries", type=int, default=100, help="of each shape, at each size")
    arguments = parser.parse_args()
    supply, stored = invented(not arguments.no_sources, arguments.projects, random.Random(0)), 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(connect(Path(scratch) / "memory.db")) as db,
        closing(sqlite3.connect(Path(scratch) / "bare.db")) as bare,
    ):
        bare.execute("CREATE VIRTUAL TABLE bare USING fts5 (text, tokenize = 'porter unicode61')")
        for size in sorted(arguments.facts):
            while batch := list(islice(supply, min(BATCH, size - stored))):
                facts.add(db, batch)
                with bare:
                    bare.executemany("INSERT INTO bare VALUES (?)", [(fact.text,) for fact in batch])
                stored += len(batch)
            (disk,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
            print(
                f"{size:,} facts: {disk / 1e6:.0f} MB on disk, {indexing(db):.0f} microseconds to index one", flush=True
            )
            compare(db, bare, size, arguments.queries, random.Random(size))
            print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")  # KB on Linux


if __name__ == "__main__":
    main()
