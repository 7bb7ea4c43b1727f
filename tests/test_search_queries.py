"""Any text is a valid query, and finds what it should."""

import math
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from zouroboros.core.clock import day, parse_time
from zouroboros.core.weights import DEFAULT_WEIGHTS
from zouroboros.memory import facts
from zouroboros.memory.database import connect
from zouroboros.memory.facts import Fact
from zouroboros.memory.search import query, ranker, words

NOW = parse_time("2026-03-18T12:00")
TEXTS = {
    "camel": "Call parseConfigFile first",
    "snake": "Set max_retry_count high",
    "acronym": "The HTTPServer binds late",
    "spaced": "We load user profile lazily",
    "path": "Don't edit src/app/main.py",
    "chinese": "我们决定使用数据库连接池",
    "japanese": "私の猫はデータベースが好きです",
    "mixed": "把Redis用作缓存",
    "korean": "데이터베이스를 백업했다",
    "thai": "ฉันชอบกินข้าว",
    "hindi": "मुझे किताब पसंद है",
    "russian": "Сервер Недоступен",
    "accents": "Café on the Straße",
    "irregular": "She bought a keyboard",
    "stop": "To be or not to be",
}
AWKWARD = ['"', "'", "*", "^", "(", ")", ":", "-", "+", "{words}", "NEAR(", " AND ", " OR ", " NOT ", "\0", "\ud800"]
DATES = ["in May", "31 February 1900", "2026-13-45", "2099-12-31", "dec 0", "in 0000", "yesterday", "last week"]
queries = st.lists(st.text() | st.sampled_from([*AWKWARD, *DATES, *TEXTS.values(), " ", "§"])).map("".join)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with closing(connect(tmp_path_factory.mktemp("search") / "memory.db")) as db:
        facts.add(db, [Fact(text, 0.0, id) for id, text in TEXTS.items()])
        yield db


def found(db, text):
    return [hit.id for hit in ranker.search(db, text, DEFAULT_WEIGHTS, ranker.Scope(NOW))]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("parse config", "camel"),
        ("parse_config_file", "camel"),
        ("parseconfigfile", "camel"),
        ("maxRetryCount", "snake"),
        ("MAX_RETRY_COUNT", "snake"),
        ("retry", "snake"),
        ("http server", "acronym"),
        ("loadUserProfile", "spaced"),
        ("load_user_profile", "spaced"),
        ("don't edit app/main.py", "path"),
        ('edit" OR * NOT (', "path"),
        ("\0edit\ud800", "path"),
        ("数据库", "chinese"),
        ("我们用什么连接池？", "chinese"),
        ("池", "chinese"),
        ("データベース", "japanese"),
        ("ﾃﾞｰﾀ", "japanese"),
        ("猫の名前", "japanese"),
        ("redis", "mixed"),
        ("缓存", "mixed"),
        ("데이터베이스", "korean"),
        ("ข้าว", "thai"),
        ("किताब", "hindi"),
        ("недоступен", "russian"),
        ("cafe", "accents"),
        ("STRASSE", "accents"),
        ("buying", "irregular"),
        ("to be or not", "stop"),
    ],
)
def test_a_query_finds_its_fact(memory, text, first):
    assert found(memory, text)[0] == first


@pytest.mark.parametrize("filler", ["lorem ipsum dolor " * 3000, " ".join(f"w{n}" for n in range(250)), "x" * 50_000])
def test_a_word_is_found_in_the_middle_of_a_huge_query(memory, filler):
    assert found(memory, f"{filler} keyboard {filler}") == ["irregular"]


def test_the_ends_of_a_query_with_too_many_words_are_read(memory):
    filler = " ".join(f"w{n}" for n in range(50_000))
    assert set(found(memory, f"keyboard {filler} redis")) == {"irregular", "mixed"}


def test_two_forms_of_a_word_count_once(memory):
    once, twice = (
        ranker.candidates(memory, text, ranker.Scope(NOW)) for text in ("edit lazily", "edit editing lazily")
    )
    assert once == twice


@given(queries)
@example("_ __ \u0301 ゙")
def test_any_text_is_a_valid_query(memory, text):
    pool = ranker.candidates(memory, text, ranker.Scope(NOW))
    assert len({candidate.id for candidate in pool}) == len(pool)
    assert all(math.isfinite(value) and -1 <= value <= 1 + 1e-9 for candidate in pool for value in candidate.signals)
    assert found(memory, text) == [candidate.id for candidate in ranker.rank(pool, DEFAULT_WEIGHTS)[:10]]


@given(st.text(min_size=1).filter(words.sought))
def test_any_text_finds_itself(memory, text):
    facts.add(memory, [Fact(text, 0.0, "itself")])
    try:
        assert "itself" in dict(ranker.candidates(memory, text, ranker.Scope(NOW)))
    finally:
        facts.remove(memory, ["itself"])


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("on 2025-06-03", "2025-06-03", "2025-06-04"),
        ("notes from 2025-12", "2025-12-01", "2026-01-01"),
        ("June 3rd, 2025", "2025-06-03", "2025-06-04"),
        ("the 21st of Sept. 2024", "2024-09-21", "2024-09-22"),
        ("May 2025", "2025-05-01", "2025-06-01"),
        ("I may do it in February", "2026-02-01", "2026-03-01"),
        ("summer 2024", "2024-01-01", "2025-01-01"),
        ("what broke yesterday", "2026-03-17", "2026-03-18"),
    ],
)
def test_a_period_is_read(text, start, end):
    assert tuple(map(day, query.parse(text, NOW).period.spans[0])) == (start, end)


@pytest.mark.parametrize("text", ["it may fail", "ask Jan", "listen on port 2025", "ES2020", "the last weekday"])
def test_other_words_name_no_period(text):
    assert query.parse(text, NOW).period is None
