"""The index stays in step with the facts."""

import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.memory import facts
from zouroboros.memory.database import connect, transaction
from zouroboros.memory.facts import Fact
from zouroboros.memory.search import index, places, ranker


def pool(db, query):
    return dict(ranker.candidates(db, query, ranker.Scope(10.0)))


def index_bytes(db):
    rows = db.execute("SELECT block FROM facts_fts_data UNION ALL SELECT CAST(term AS BLOB) FROM facts_fts_idx")
    return b"".join(block for (block,) in rows)


@pytest.mark.parametrize("others", [0, 3, index.BATCH + 1])
def test_scrub_leaves_no_trace_and_keeps_the_rest(db, others):
    facts.add(db, [Fact(f"Is note n{n} kept?", 1.0, source=f"s{n % 7}") for n in range(others)])
    facts.add(db, [Fact("quokka 密码", 1.0, "secret", "xylophone", "zeppelin")])
    traces = [word.encode() for word in ("uokka", "ylophon", "eppelin", "码")]
    facts.remove(db, ["secret"])
    before = pool(db, "Which note is n2?")
    assert all(trace in index_bytes(db) for trace in traces)
    index.scrub(db)
    assert not any(trace in index_bytes(db) for trace in traces)
    assert pool(db, "Which note is n2?") == before
    assert bool(before) == bool(others)


def test_thousands_of_scrubs_leave_the_index_sound(db):
    facts.add(db, [Fact(" ".join(f"w{n}" for n in range(600)), 1.0, "long")])
    with transaction(db):
        for _ in range(2_100):
            facts.add(db, [Fact("passing", 1.0, "passing")])
            facts.remove(db, ["passing"])
            index.scrub(db)
    assert list(pool(db, "w599 passing")) == ["long"]


def test_a_source_may_outgrow_its_run(db):
    facts.add(db, [Fact("first", 1.0, "long0", source="long"), Fact("needle", 1.0, "other", source="other")])
    facts.add(db, [Fact(f"turn{n}", 1.0, f"long{n}", source="long") for n in range(1, places.RUN + 10)])
    assert list(pool(db, "Which needle?")) == ["other"]
    assert f"long{places.RUN + 1}" in pool(db, f"Which turn{places.RUN}?")


def test_a_source_grows_after_an_old_fact_is_indexed_again(db):
    facts.add(db, [Fact(text, 1.0, text, source="s") for text in ("one", "two")])
    with transaction(db):
        index.remove(db, [1])
        db.execute("UPDATE facts SET text = 'uno' WHERE seq = 1")
        index.add(db, [1])
    facts.add(db, [Fact("three", 1.0, "three", source="s")])
    assert [list(pool(db, word)) for word in ("one", "uno", "three")] == [[], ["one"], ["three"]]


texts = st.lists(st.sampled_from(["red", "green", "blueSky", "雨天", "?"]), min_size=1, max_size=4).map(" ".join)
batches = st.lists(st.lists(st.tuples(texts, st.sampled_from([None, "a", "b"])), max_size=5), max_size=5)


@given(batches, texts)
def test_batches_and_removed_facts_leave_no_mark_on_results(tmp_path_factory, batches, query):
    folder = tmp_path_factory.mktemp("index")
    kept = [
        [Fact(text, 1.0, f"{b}.{n}", source=source) for n, (text, source) in enumerate(batch)]
        for b, batch in enumerate(batches)
    ]
    with closing(connect(folder / "once.db")) as once, closing(connect(folder / "churned.db")) as churned:
        facts.add(once, [fact for batch in kept for fact in batch])
        for batch in kept:
            facts.add(churned, batch)
            passing = [fact._replace(id=f"passing{fact.id}", text=query) for fact in batch]
            facts.remove(churned, [stored.id for stored in facts.add(churned, passing)])
        assert pool(churned, query) == pool(once, query)


def test_search_imports_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import zouroboros.memory.search.ranker;"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["zouroboros"]
