"""Ranking: what comes first, and what a scope hides."""

from contextlib import closing

import pytest

from zouroboros.core.clock import DAY, parse_time
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory import facts
from zouroboros.memory.database import connect
from zouroboros.memory.facts import Fact
from zouroboros.memory.search import pool, ranker
from zouroboros.memory.search.ranker import Candidate, Scope

NOW = parse_time("2026-03-01")
THEN = NOW - 300 * DAY
EVERYTHING = Scope(NOW)


def store(db, **texts):
    facts.add(db, [Fact(text, THEN, id) for id, text in texts.items()])


def talk(db, source, *turns, at=THEN, **fields):
    """A conversation between Ann and Bob, whose turns have the ids source0, source1 and so on."""
    said = [Fact(text, at + n, f"{source}{n}", ("Ann", "Bob")[n % 2], source=source) for n, text in enumerate(turns)]
    facts.add(db, [fact._replace(**fields) for fact in said])


def hits(db, query, scope=EVERYTHING, **options):
    return {hit.id: hit for hit in ranker.search(db, query, DEFAULT_WEIGHTS, scope, **options)}


def found(db, query, scope=EVERYTHING, **options):
    return list(hits(db, query, scope, **options))


def link(db, one, other):
    db.execute("INSERT INTO links VALUES (?,?,'related',NULL)", (facts.seq_of(db, one), facts.seq_of(db, other)))


@pytest.fixture
def notes(db):
    store(
        db,
        port="The mailer listens on port 2525",
        retry="The mailer retries three times",
        tabs="Indent with tabs",
        deploy="Deploy on Tuesdays from the release branch",
        ticket="ZX-481 is the flaky upload test",
    )
    return db


@pytest.mark.parametrize("with_talk", [False, True])
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("mailer port", "port"),
        ("Which port does the mailer listen on?", "port"),
        ("how often does the mailer retry", "retry"),
        ("deploying releases", "deploy"),
        ("ZX-481", "ticket"),
        ("fix the mailer for zx-481", "ticket"),
        ("What is wrong in ZX-481?", "ticket"),
    ],
)
def test_the_plain_match_comes_first(notes, with_talk, query, first):
    for n in range(6 * with_talk):
        talk(notes, f"t{n}-", "Is the mailer up?", "I fixed the mailer last week", "Which port is free?", "Release it")
    assert found(notes, query)[0] == first


@pytest.mark.parametrize("size", range(1, 6))
def test_scores_are_sane_in_a_tiny_memory(db, size):
    store(db, **{f"f{n}": f"cache entry{n}" for n in range(size)})
    results = hits(db, "cache entry0")
    assert len(results) == size
    assert all(0.1 < hit.score <= sum(DEFAULT_WEIGHTS.values()) for hit in results.values())
    assert all(hit.score < results["f0"].score / 2 for id, hit in results.items() if id != "f0")


@pytest.mark.parametrize("query", ["giraffe", "What is the giraffe?", "giraffe today", "", "?!"])
def test_a_query_that_matches_nothing_finds_nothing(notes, query):
    facts.add(notes, [Fact("Stored this morning", NOW)])
    assert found(notes, query) == []


def test_a_hit_describes_its_fact_and_its_shares_add_up(db):
    facts.add(db, [Fact("2525", THEN, "a", "mailer", "port", "notes.md", "/shop")])
    (hit,) = hits(db, "mailer port").values()
    assert hit._replace(score=0, shares={}) == ("a", "2525", 0, "mailer", "port", "notes.md", "/shop", THEN, {})
    assert list(hit.shares) == list(DEFAULT_WEIGHTS)
    assert hit.score == pytest.approx(sum(hit.shares.values()))


def test_weights_reorder_a_pool_and_ties_keep_its_order():
    def candidate(id, signal):
        return Candidate(id, tuple(float(name == signal) for name in DEFAULT_WEIGHTS))

    given = [candidate("z", "text"), candidate("m", "graph"), candidate("a", "text")]
    equal = dict.fromkeys(DEFAULT_WEIGHTS, 1.0)
    assert [c.id for c in ranker.rank(given, equal | {"text": 2})] == ["z", "a", "m"]
    assert [c.id for c in ranker.rank(given, equal | {"graph": 2})] == ["m", "z", "a"]


@pytest.mark.parametrize("query", ["cache", "Where is the cache?"])
def test_a_large_limit_is_filled(db, query):
    store(db, **{f"f{n}": f"cache {n}" for n in range(300)})
    assert len(found(db, query, limit=250)) == 250


def test_a_reply_is_found_by_its_question_when_sources_interleave(db):
    facts.add(db, [Fact("Which queue should we pick?", THEN, "asked", source="a")])
    facts.add(db, [Fact("Lunch is ready", THEN, "other", source="b")])
    facts.add(db, [Fact("RabbitMQ, for its routing", THEN, "reply", source="a")])
    results = hits(db, "What queue did we pick?")
    assert set(results) == {"asked", "reply"}
    assert all(results["reply"].shares[name] > 0 for name in ("reply", "neighbours", "context", "source"))


def test_lone_facts_have_no_neighbours(notes):
    assert found(notes, "What about tabs?") == ["tabs"]


@pytest.mark.parametrize("query", ["What does Bob play with Ann?", "Bob play"])
def test_the_entity_named_first_is_preferred(db, query):
    talk(db, "t", "I play chess", "I play tennis")
    assert found(db, query)[0] == "t1"


def test_an_old_fact_about_an_entity_is_not_lost_among_mentions(db):
    facts.add(db, [Fact("It runs on the second host, behind the proxy", THEN, "about", "postgres")])
    store(db, **{f"f{n}": f"postgres {n}" for n in range(200)})
    assert "about" in {candidate.id for candidate in ranker.candidates(db, "postgres", EVERYTHING)}


@pytest.mark.parametrize("query", ["cache eviction", "Can you fix the cache eviction?", "Which cache eviction?"])
def test_a_topic_is_spread_across_sources(db, query):
    talk(db, "long", *[f"cache eviction step {n}" for n in range(30)])
    for source in "abc":
        talk(db, source, "the cache eviction is much too slow under load")
    assert {"a0", "b0", "c0"} < set(found(db, query, limit=8))


def test_adjacent_words_beat_scattered_ones(db):
    store(db, a="rate of calls over limit", b="rate limit of calls over", c="rate of calls under limit")
    assert found(db, "rate limit")[0] == "b"


def test_a_question_prefers_its_kind_of_answer(db):
    store(db, plain="The server moved safely", time="The server moved yesterday", name="The server moved to Oslo")
    assert found(db, "When did the server move?")[0] == "time"
    assert found(db, "Where did the server move?")[0] == "name"


def test_a_date_finds_the_facts_of_that_time(db):
    facts.add(db, [Fact("Cut the release", parse_time("2025-06-03T10:00"), "june")])
    facts.add(db, [Fact(f"Cut the release {n}", parse_time("2025-09-01") + n * DAY) for n in range(80)])
    assert found(db, "release in June 2025")[0] == "june"
    assert found(db, "What happened on 3 June?")[0] == "june"
    assert found(db, "What happened on 3 June?", Scope(NOW, excluded=["june"])) == []


def test_a_fact_that_spells_out_a_date_beats_one_from_that_time(db):
    store(db, plan="The launch is planned for February 2026")
    facts.add(db, [Fact("The launch page has a typo", parse_time("2026-02-10"), "typo")])
    results = hits(db, "launch February 2026")
    assert list(results) == ["plan", "typo"]
    assert results["plan"].shares["date"] == results["typo"].shares["date"] > 0


def test_the_newer_of_equals_comes_first(db):
    facts.add(db, [Fact("cache a1", NOW - 9 * DAY, "old"), Fact("cache b1", NOW, "new"), Fact("cache c1", THEN, "x")])
    assert found(db, "cache") == ["new", "old", "x"]


@pytest.mark.parametrize("ends", [("ticket", "tabs"), ("tabs", "ticket")])
def test_a_linked_fact_follows_the_match(notes, ends):
    link(notes, *ends)
    results = hits(notes, "flaky upload")
    assert list(results) == ["ticket", "tabs"]
    assert results["tabs"].shares["graph"] > 0
    assert found(notes, "flaky upload", Scope(NOW, excluded=["tabs"])) == ["ticket"]
    assert found(notes, "flaky upload", Scope(NOW, excluded=["ticket"])) == []


@pytest.mark.parametrize("marked", [(0, 0, 2), (1, 2, 0)])
def test_feedback_moves_a_fact_unless_the_scope_turns_it_off(notes, marked):
    before = found(notes, "mailer")
    notes.execute("INSERT INTO fact_uses VALUES (?,?,?)", (facts.seq_of(notes, before[marked[0]]), *marked[1:]))
    assert found(notes, "mailer") == before[::-1]
    assert found(notes, "mailer", Scope(NOW, feedback=False)) == before


def test_facts_near_in_meaning_join_the_pool_within_scope(notes):
    similar = {facts.seq_of(notes, "deploy"): 0.7, facts.seq_of(notes, "tabs"): 0.4, 999: 0.9}
    assert found(notes, "shipping day", similar=similar) == ["deploy", "tabs"]
    assert found(notes, "shipping day", Scope(NOW, excluded=["deploy"]), similar=similar) == ["tabs"]
    assert found(notes, "flaky upload", similar=similar)[0] == "ticket"


HIDDEN = {
    "later": ({"created_at": NOW + 1}, EVERYTHING),
    "expired": ({"expires_at": NOW - 1}, EVERYTHING),
    "superseded": ({"superseded_at": NOW - 1}, EVERYTHING),
    "elsewhere": ({"project": "/other"}, Scope(NOW, "/shop")),
    "excluded": ({}, Scope(NOW, excluded={f"hidden{n}" for n in range(1000)})),
}


@pytest.mark.parametrize(("fields", "scope"), HIDDEN.values(), ids=HIDDEN)
@pytest.mark.parametrize("query", ["Which walrus cache?", "walrus cache"])
class TestOutOfScope:
    def test_it_neither_appears_nor_crowds_the_pool(self, db, fields, scope, query):
        store(db, weak="a long remark that happens to mention the cache in passing")
        crowd = [Fact("walrus cache", THEN, f"hidden{n}") for n in range(2 * pool.PASSAGE_SCAN)]
        facts.add(db, [fact._replace(**fields) for fact in crowd])
        assert found(db, query, scope) == ["weak"]

    def test_it_lends_nothing(self, db, fields, scope, query):
        """Two sources differ only in what a hidden fact says, so their visible facts must score alike."""
        for n, text in enumerate(["walrus cache?", "yellow paint?"]):
            opening = Fact(text, THEN, f"hidden{n}", source=f"s{n}")._replace(**fields)
            facts.add(db, [opening, Fact("the cache is warm and it is also large", THEN, f"seen{n}", source=f"s{n}")])
        store(db, best="walrus cache")
        signals = dict(ranker.candidates(db, query, scope))
        assert set(signals) == {"seen0", "seen1", "best"}
        assert signals["seen0"] == signals["seen1"]


def test_a_project_sees_its_own_facts_and_global_ones(db):
    facts.add(db, [Fact("cache", THEN, str(project), project=project) for project in ("/shop", "/other", None)])
    assert set(found(db, "cache", Scope(NOW, "/shop"))) == {"/shop", "None"}
    assert len(found(db, "cache")) == 3


def test_a_search_is_not_disturbed_by_another_writer(notes, workspace, monkeypatch):
    rank = ranker.rank

    def rank_after_a_removal(*arguments):
        with closing(connect(workspace.database)) as other:
            facts.remove(other, ["tabs"])
        return rank(*arguments)

    monkeypatch.setattr(ranker, "rank", rank_after_a_removal)
    assert found(notes, "tabs") == ["tabs"]
    assert found(notes, "tabs") == []
