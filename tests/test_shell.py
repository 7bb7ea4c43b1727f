import re
import shlex

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from zouroboros.adapters.shell import Command, commands, is_check, only_reads, unwrapped


def shape(line):
    return [(" ".join(command.words), command.then) for command in commands(line)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", []),
        ("a && b || c | d; e", [("a", "&&"), ("b", "||"), ("c", "|"), ("d", ";"), ("e", "")]),
        ("a&&b|&c&", [("a", "&&"), ("b", "|"), ("c", "")]),
        ("make test 2>&1 >log <in | tail -5", [("make test", "|"), ("tail -5", "")]),
        ("a &>log x>y 2>>'my log'", [("a x", "")]),
        ("echo 'a && b' \"c | d\" e\\;f", [("echo a && b c | d e;f", "")]),
        ("a # b && c\nd#e", [("a", ";"), ("d#e", "")]),
        ("a \\\n  b &&\n c", [("a b", "&&"), ("c", "")]),
        ("cat <<'END' | wc\nrm -rf /; it's\nEND\nls", [("cat", "|"), ("wc", ";"), ("ls", "")]),
        ("cat <<-A <<B\n\tx\n\tA\ny\nB\nls <<< word", [("cat", ";"), ("ls", "")]),
        ("echo $(a | b $(c ')')) `d; e` ${f:-;} && g", [("echo $(a | b $(c ')')) `d; e` ${f:-;}", "&&"), ("g", "")]),
        ("diff <(a | b) c", [("diff <(a | b) c", "")]),
        ("(cd web && npm test) | tail", [("cd web", "&&"), ("npm test", "|"), ("tail", "")]),
        ("if a; then b; fi && { c; }", [("a", ";"), ("b", "&&"), ("c", "")]),
        ("echo 'never closed && b", [("echo never closed && b", "")]),
        ("&& a $(b", [("a $(b", "")]),
    ],
)
def test_commands_and_operators(line, expected):
    assert shape(line) == expected


def test_a_commit_message_in_a_heredoc_is_one_word():
    message = "$(cat <<'EOF'\nDon't run \"a && b\" :)\nEOF\n)"
    assert commands(f'git commit -m "{message}" && git push') == [
        Command(("git", "commit", "-m", message), (), "&&"),
        Command(("git", "push"), (), ""),
    ]


def test_only_leading_assignments_are_the_environment():
    assert commands("A=1 B='x y' make C=2; D=3") == [
        Command(("make", "C=2"), ("A=1", "B=x y"), ";"),
        Command((), ("D=3",), ""),
    ]


def test_a_caller_cannot_spoil_the_cache():
    commands("ls").clear()
    assert shape("ls") == [("ls", "")]


@given(st.lists(st.tuples(st.lists(st.text()), st.sampled_from(["|", "&&", "||", ";"])), max_size=5))
def test_quoted_words_come_back_as_they_were(parts):
    line = "".join(f"{shlex.join(['run', *words])} {operator} " for words, operator in parts) + "last"
    assert commands(line)[:-1] == [Command(("run", *words), (), operator) for words, operator in parts]


@given(st.text("ab=1 \t\n\r\f\u00a0\\'\"`$(){}<>|&;#-", max_size=40))
@example("$(" * 50_000)
@example('"$(' * 50_000)
@example("<<a " * 50_000 + "\n" * 50_000)
@example("1" * 200_000 + ">")
def test_broken_syntax_spoils_nothing_before_it(rest):
    found = commands("first step; " + rest)
    assert found[0].words == ("first", "step")
    assert found[-1].then == ""
    assert all(command.words or command.env for command in found)


@pytest.mark.parametrize(
    "line",
    re.split(
        "[;\n]",
        """pytest -x; python3.12 -m pytest; uv run --with x mypy .; timeout 60 go test ./...; npm test; npm run lint:fix
    pnpm --filter web test; yarn workspace api build; npx tsc; make; make -C lib clean test; mise run test:ci
    cargo +nightly clippy; ./gradlew :app:testDebug; mvn -q package; bundle exec rspec; ruff check .; dotnet build
    ruff format --check; python manage.py test; bash scripts/run_tests.sh; .venv/bin/pytest
    env A=1 just check""",
    ),
)
def test_checks(line):
    assert is_check(commands(line)[0].words)


@pytest.mark.parametrize(
    "line",
    re.split(
        "[;\n]",
        """test -f x; echo pytest; cat test.py; npm ci; npm install jest; npm run dev; make clean; make -C test install
    go run ./test; git checkout test; ruff format; pytest --version; pre-commit install; command -v pytest; A=1
    mise run fmt; pip install pytest; python -c test; docker ps; timeout""",
    ),
)
def test_other_commands(line):
    assert not is_check(commands(line)[0].words)


def test_launchers_are_taken_off():
    assert unwrapped(shlex.split("timeout 5m uv run python -m pytest -q")) == ["pytest", "-q"]
    assert unwrapped(["uv", "run"]) == ["uv", "run"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("nl -ba src/a.py | sed -n '1,80p'", True),
        ('rg "a|b; make" src 2>/dev/null && git diff', True),
        ("cat a.py; make test", False),
        ("cat a.py\nmake test", False),
        ("cat a.py > b.py", False),
        ('grep "$(make test)" log', False),
        ("sed -i s/a/b/ a.py", False),
        ("catkin build", False),
    ],
)
def test_lines_that_only_read(line, expected):
    assert only_reads(line) == expected
