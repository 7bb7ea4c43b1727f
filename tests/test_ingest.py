"""What a transcript yields, whichever host wrote it."""

import json
from functools import partial

import pytest
from histories import DECLINED, Claude, Codex

from zouroboros.memory import cases
from zouroboros.memory.ingest import ingest

HOSTS = [Claude, *(partial(Codex, shape=shape) for shape in ("legacy", "paginated", "bare"))]


@pytest.fixture
def take(db, tmp_path):
    return lambda *histories: ingest(db, [history.write(tmp_path / "logs") for history in histories])


def column(db, name, table):
    return [row[0] for row in db.execute(f"SELECT {name} FROM {table} ORDER BY rowid")]


@pytest.mark.parametrize("host", HOSTS)
def test_a_session_yields_facts_calls_an_episode_and_a_case(db, take, host):
    session = host("s1").prompt("Invoices must round tax per line").shell("pytest", "1 failed", code=1)
    session.edit("tax.py").shell("pytest", "2 passed").commit("Round tax on each invoice line")
    report = take(session.reply("Tax is now rounded for each line, in tax.py."))

    assert (report.sessions, report.tool_calls, report.failures, report.facts, report.cases) == (1, 4, 1, 2, 1)
    assert db.execute("SELECT entity, text, source, project FROM facts ORDER BY seq").fetchall() == [
        ("user", "Invoices must round tax per line", "s1", "/home/dev/shop"),
        ("agent", "Tax is now rounded for each line, in tax.py.", "s1", "/home/dev/shop"),
    ]
    assert db.execute("SELECT kind, target, outcome, output, turn, cwd FROM tool_calls LIMIT 3").fetchall() == [
        ("shell", "pytest", "failure", "1 failed", 1, "/home/dev/shop"),
        ("edit", "tax.py", "success", "", 1, "/home/dev/shop"),
        ("shell", "pytest", "success", "", 1, "/home/dev/shop"),
    ]
    assert db.execute("SELECT origin, kind, summary, outcome FROM episodes").fetchall() == [
        ("work", "turn", "Invoices must round tax per line", "resolved")
    ]
    [case] = cases.load(db)
    assert (case.query, case.need, case.session) == ("Round tax on each invoice line", 1, "s1")
    assert case.expected == (column(db, "id", "facts")[0],)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("command", "output", "code", "outcome"),
    [
        ("go test ./... | tail", "--- FAIL: TestTax (0.00s)\nFAIL", 0, "failure"),
        ("pytest -q 2>&1 | tail -1", "\x1b[31m1 failed\x1b[0m, 3 passed in 0.1s", 0, "failure"),
        ("cargo test | tail", "test result: FAILED. 1 passed; 1 failed", 0, "failure"),
        ("npx jest | tail", "Tests:       1 failed, 3 passed, 4 total", 0, "failure"),
        ("make; echo done", "make: *** [Makefile:2: all] Error 1\ndone", 0, "failure"),
        ("npx tsc | head", "src/a.ts(1,2): error TS2304: Cannot find name 'b'.", 0, "failure"),
        ("ctest | tail", "50% tests passed, 1 tests failed out of 2", 0, "failure"),
        ("swift test | tail", "Test Suite 'All tests' failed at noon", 0, "failure"),
        ("docker compose run --rm app pytest | tail", "1 failed, 2 passed in 1s", 0, "failure"),
        ("docker compose run --rm app cat log | tail", "1 failed, 2 passed in 1s", 0, "success"),
        ("yarn tests 2>&1 | tail", 'error Command "tests" not found.', 0, "failure"),
        ("mypy . | tail", "Found 2 errors in 1 file", 0, "failure"),
        ("jq . a.json | head", "bash: jq: command not found", 0, "failure"),
        ("cargo test | tail", "test result: ok. 3 passed; 0 failed", 0, "success"),
        ("go test -v | tail", "error: expected by this test\n--- PASS: TestFailure\nok  \tshop", 0, "success"),
        ("grep FAIL test.log | head", "--- FAIL: TestTax", 0, "success"),
        ("cat test.log", "FAILED tests/test_tax.py", 0, "success"),
        ("cd src && grep -rn TODO .", "", 1, "success"),
        ("git diff --quiet", "", 1, "success"),
        ("cd srcs && grep -rn TODO .", "cd: srcs: No such file or directory", 1, "failure"),
        ("grep TODO gone.txt", "grep: gone.txt: No such file or directory", 2, "failure"),
        ("npm start", "", 130, "declined"),
    ],
)
def test_the_true_outcome_of_a_command(db, take, host, command, output, code, outcome):
    take(host("s1").prompt("Run it").shell(command, output, code))
    assert column(db, "outcome", "tool_calls") == [outcome]


@pytest.mark.parametrize("host", HOSTS)
def test_a_declined_call_is_no_failure(db, take, host):
    assert take(host("s1").prompt("Clean up").declined("rm -r build")).failures == 0
    assert column(db, "outcome", "tool_calls") == ["declined"]
    assert column(db, "outcome", "episodes") == ["unknown"]


def test_a_long_failure_keeps_its_error_lines(db, take):
    noise = "\n".join(f"compiling module {n}" for n in range(500))
    take(Claude("s1").shell("make", f"{noise}\ntax.c:4:1: error: no rate\n  rate();\n{noise}", code=2))
    [output] = column(db, "output", "tool_calls")
    assert "tax.c:4:1: error: no rate\n  rate();" in output
    assert len(output) <= 2_000


def test_a_call_keeps_its_line_and_short_arguments(db, take):
    line = "cat > a.py <<'EOF'\nprint(1)\nEOF\npython a.py"
    take(Claude("s1").tool("Bash", {"command": line, "timeout": 5, "description": "x" * 500}))
    assert column(db, "target", "tool_calls") == ["cat > a.py <<'EOF'\nEOF\npython a.py"]
    assert json.loads(column(db, "arguments", "tool_calls")[0]) == {"timeout": 5, "description": "…"}


@pytest.mark.parametrize(
    ("work", "outcome"),
    [
        (lambda s: s.reply("It rounds half up."), "unknown"),
        (lambda s: s.tool("TodoWrite", {"todos": []}), "unknown"),
        (lambda s: s.edit("a.py").shell("pytest"), "success"),
        (lambda s: s.shell("pytest", code=1).edit("a.py").shell("git status"), "failure"),
        (lambda s: s.shell("pytest", code=1).shell("ruff check"), "failure"),
        (lambda s: s.shell("pytest", code=1).shell("uv run pytest -x"), "resolved"),
        (lambda s: s.shell("./deploy", code=1).read("deploy.log"), "failure"),
        (lambda s: s.read("a.yml", error="File does not exist.").read("a.yaml"), "resolved"),
        (lambda s: s.shell("pytest", code=1).prompt("[Request interrupted by user]"), "unknown"),
    ],
)
def test_the_outcome_of_a_turn(db, take, work, outcome):
    take(work(Claude("s1").prompt("Look at the tax code")))
    assert column(db, "outcome", "episodes") == [outcome]


@pytest.mark.parametrize(
    ("work", "executions"),
    [
        (lambda s: s.prompt("Ship it").skill("ship").shell("make test", code=2), [("ship", "failure")]),
        (lambda s: s.prompt("Ship it").shell("make", code=2).skill("ship").edit("a"), [("ship", "success")]),
        (lambda s: s.prompt("Ship it").skill("ship").reply("Which one?").prompt("Stop").shell("ls"), []),
        (lambda s: s.prompt("Ship it").skill("ship").declined("git push"), []),
        (lambda s: s.slash("ship", "to staging").skill("ship").shell("make"), [("ship", "success")]),
        (
            lambda s: s.slash("plan-it").edit("a").skill("ship").shell("make", code=2),
            [("plan-it", "success"), ("ship", "failure")],
        ),
        (lambda s: s.prompt("Ship it").slash("compact", builtin=True).shell("make"), []),
    ],
)
def test_a_skill_is_judged_by_the_work_that_followed(db, take, work, executions):
    take(work(Claude("s1")))
    assert db.execute("SELECT skill, outcome FROM skill_executions ORDER BY at").fetchall() == executions


@pytest.mark.parametrize(
    "text",
    [
        "use pnpm",
        "no mocks",
        "never push to main",
        "税率必须按行四舍五入",
        "本番では必ずテストを実行する",
        "Ставка налога 20%",
    ],
)
def test_a_short_statement_is_a_fact(db, take, text):
    take(Claude("s1").prompt(text))
    assert column(db, "text", "facts") == [text]


@pytest.mark.parametrize(
    "text",
    [
        "yes, go on",
        "Looks good, thanks! Please continue.",
        "ok, let's implement this",
        "2",
        "好的，请继续",
        "Warmup",
        "/exit",
        "<system-reminder>Rates live in rates.csv</system-reminder>",
        "<task-notification>The rates import has finished</task-notification>",
        "<bash-stdout>rates are loaded from disk</bash-stdout><bash-stderr></bash-stderr>",
        "Implement the following plan:\n\n# Load rates from disk",
        "Operation stopped by hook: another process holds the lock",
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    rate()\nKeyError: tax rate',
    ],
)
def test_go_aheads_and_what_nobody_typed_are_no_facts(take, text):
    assert take(Claude("s1").prompt(text)).facts == 0


def test_only_the_persons_words_and_the_conclusion_are_kept(db, take):
    log = "\n".join(f"2026-02-01 09:00:0{n} INFO worker started" for n in range(9))
    session = Claude("s1").prompt(
        f"<ide_opened_file>The user opened a.py</ide_opened_file>\nThe worker restarts forever:\n{log}\n\n"
        "```\nx = compute_rate()\ny = 2\n```<system-reminder>Mind the style guide</system-reminder>"
    )
    session.prompt("The style guide says tabs", isMeta=True).prompt("Earlier we chose tabs", isCompactSummary=True)
    session.reply("The supervisor config deserves a look first.").shell("cat conf", "restart = always, says the file")
    session.tool("Edit", {}, f"{DECLINED} To tell you how to proceed, the user said:\nleave the config alone", True)
    take(session.reply("The health check times out after 1s.\n\nWould you like me to raise the timeout value?"))
    assert column(db, "text", "facts") == [
        "The worker restarts forever:",
        "leave the config alone",
        "The health check times out after 1s.",
    ]


def test_a_session_has_one_project_and_restatements_merge(db, take):
    first = Claude("s1").prompt("Prices are in cents").cd("/tmp/scratch").shell("ls").prompt("Rates are in percent")
    second = Claude("s0", start="2026-02-02T09:00:00Z").prompt("prices are in cents").commit("Store prices as integers")
    take(second, first)
    assert db.execute("SELECT source, project FROM facts").fetchall() == [("s1", "/home/dev/shop")] * 2
    assert cases.load(db)[0].expected == (column(db, "id", "facts")[0],)


def test_cases_come_from_real_commits_and_leave_out_quotes(db, take):
    session = Claude("s1").prompt("Refunds fail for gift cards").prompt("Call it: allow gift card refunds")
    session.commit("fix: Allow gift card refunds").commit("wip").commit("Merge branch 'gift-cards' into main")
    session.shell("git commit --amend --no-edit", "[main 2b3c4d5] Keep the older ledger format")
    session.shell("git commit --amend -m 'fix: Allow gift card refunds'", "[main 3c4d5e6] fix: Allow gift card refunds")
    session.shell("git commit -m 'Rejected by the linter hook'", "lint failed", code=1)
    session.shell("git commit -m 'Staged nothing whatsoever' | tail", "nothing to commit, working tree clean")
    session.shell("git commit -qm \"$(cat <<'EOF'\nTrack voucher balances\n\nBody.\nEOF\n)\"")
    session.shell("gh pr create --title 'Refund vouchers' --body x", "https://example.org/pull/1")
    session.raw({"type": "summary", "summary": "Another conversation entirely", "leafUuid": "elsewhere"})
    session.raw({"type": "summary", "summary": "Voucher refund repair", "leafUuid": session.records[0]["uuid"]})
    take(session.prompt("Vouchers expire after a year"))

    asked, quoted, _later = column(db, "id", "facts")
    assert {case.query: (set(case.expected), case.excluded) for case in cases.load(db)} == {
        "fix: Allow gift card refunds": ({asked}, (quoted,)),
        "Track voucher balances": ({asked, quoted}, ()),
    }
    reserve = {case.origin: case.query for case in cases.load(db, active=False)}
    assert reserve == {"pull_request": "Refund vouchers", "title": "Voucher refund repair"}


def test_no_secret_reaches_the_database_file(db, take, workspace):
    key = "gh" + "p_" + "Zx9Qw7Er5Ty3Ui1Op0As2Df4Gh6Jk8LmN1b2"
    password = "hunter2" + "Xy9"
    said = f"Deploy the shop with {key} and password={password} today"
    histories = []
    for n, host in enumerate([*HOSTS, partial(Claude, agent=key)]):
        session = host(f"s{n} {key}", cwd=f"/home/{key}").prompt(said).shell(f"run {said}", said, code=1).commit(said)
        session.tool(key, {key: key, "path": key, "password": password, "env": {"a": key}}, said).edit(key, error=said)
        for length in (190, 890, 1_990, 3_990):  # a secret across each place where text is cut
            session.prompt("w " * (length // 2) + key).shell("w " * (length // 2) + key, "w " * (length // 2) + key, 1)
        histories.append(session.reply(said))
    histories[0].slash(key, said).skill(key).shell("make", said, code=1).tool("Bash", {"command": said}, None)
    histories[0].raw({"type": "ai-title", "aiTitle": said}, {"type": "summary", "summary": said, "leafUuid": key})
    histories.append(Codex("unanswered").item("message", role="user", content=said))

    assert take(*histories).facts
    stored = b"".join(path.read_bytes() for path in workspace.state.iterdir() if path.is_file()).lower()
    assert b"deploy the shop with" in stored
    assert key[:9].lower().encode() not in stored
    assert password.lower().encode() not in stored


@pytest.mark.parametrize("host", HOSTS)
def test_half_a_surrogate_pair_loses_nothing(db, tmp_path, host):
    session = host("s1").prompt("Prices are in cents \ud83d").shell("make \ud83d", "no rule \ude00", code=2)
    path = tmp_path / session.name
    path.write_text("".join(f"{json.dumps(record)}\n" for record in session.records))
    report = ingest(db, [path])
    assert (report.facts, report.failures, report.skipped_lines) == (1, 1, 0)
    assert db.execute("SELECT target, output FROM tool_calls").fetchall() == [("make ?", "no rule ?")]


def test_counters_for_uuids_do_not_make_two_sessions_one(take):
    first, second = (Claude("s").prompt(f"Prices are in {unit}").shell("ls") for unit in ("cents", "euros"))
    for id, session in (("s1", first), ("s2", second)):
        session.name = f"{id}.jsonl"
        for n, record in enumerate(session.records):
            record |= {"sessionId": id, "uuid": f"u{n}"}
    report = take(first, second)
    assert (report.tool_calls, report.facts) == (2, 2)


@pytest.mark.parametrize(("command", "code"), [("go test", 1), ("go test | tail", 0)])
def test_an_event_without_output_is_completed_by_the_item(db, take, command, code):
    session = Codex("s1").prompt("Run it").shell(command, "--- FAIL: TestTax", code, form="event")
    del session.records[-2]["payload"]["aggregated_output"]
    item = session.records.pop()
    assert take(session).failures + take(session.raw(item)).failures == 1
    assert db.execute("SELECT outcome, output FROM tool_calls").fetchall() == [("failure", "--- FAIL: TestTax")]


def test_an_event_outranks_output_that_looks_like_an_exit_code(take):
    session = Codex("s1").prompt("Show the log").shell("cat run.log", "Exit code: 3", form="event")
    del session.records[-2]["payload"]["aggregated_output"]
    assert take(session).failures == 0
