"""The three stages, through the command line."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from executors import Scripted
from memories import in_terminal

from zouroboros.core import settings

CODE = "def add(a, b):\n    return a + b\n\n\ndef undo():\n    # TODO: support undo\n    pass\n"
GOOD = {"file": "calc.py", "line": 2, "quote": "return a + b"}
SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def judge(z, home, workspace, monkeypatch):
    """Evaluates these criteria on a small project."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    settings.assign(workspace.config, "evaluation.audit_share", "0")
    (home / "work").mkdir()

    def run(criteria, *flags, files=None, code=3, call=z, **fields):
        for name, text in ({"calc.py": CODE} if files is None else files).items():
            (home / "work" / name).parent.mkdir(parents=True, exist_ok=True)
            (home / "work" / name).write_text(text)
        (home / "seed.yaml").write_text(yaml.safe_dump({"goal": "Add sums", "acceptance_criteria": criteria} | fields))
        return call("evaluate", "--artifact", "work", "--seed", "seed.yaml", *flags, code=code)

    return run


def checked(*commands):
    return [{"text": f"Criterion {n}", "check": command} for n, command in enumerate(commands)]


def rulings(status="met", evidence=GOOD):
    return {"1": {"status": status, "reason": "So it reads.", "evidence": [evidence] if evidence else []}}


def verdict(status="met", evidence=GOOD, score=0.9, alignment=0.9, **others):
    principles = dict.fromkeys(("correctness", "completeness", "quality"), score)
    ratings = {"goal_alignment": alignment, "constraints_kept": 1, "ontology_kept": 1, "principles": principles}
    return {"criteria": rulings(status, evidence)} | ratings | others


def panel(*votes, **ruling):
    *arguments, last = ({"vote": vote, "argument": f"I say {vote}."} for vote in votes)
    return [*arguments, last | {"criteria": rulings(**ruling)}]


def statuses(report, part="criteria"):
    return [entry["status"] for entry in report[part]]


def calibration(z):
    metric = next(metric for metric in z("introspect")["metrics"] if metric["name"] == "Eval Calibration")
    return metric["value"], metric["samples"]


def test_checks_need_no_model(judge, workspace):
    model = Scripted(workspace)
    assert judge(checked("true", "grep -q add calc.py"), code=0)["decision"] == "APPROVED"
    assert not model.prompts


def test_four_of_five_is_not_approved_and_no_vote_is_taken(judge, workspace):
    model = Scripted(workspace, replies=[verdict(), *panel("approve", "approve", "approve")])
    report = judge(checked(*["true"] * 4, "echo wrong; false"), "--consensus")
    assert (report["decision"], statuses(report)) == ("NEEDS_WORK", ["met"] * 4 + ["unmet"])
    assert report["criteria"][4]["output"] == "wrong"
    assert not model.prompts


@pytest.mark.parametrize("check", ["no-such-tool", "! no-such-tool", "no-such-tool | cat"])
def test_a_missing_tool_is_never_a_pass(judge, check):
    assert statuses(judge(checked(check))) == ["unverified"]


def test_a_check_that_hangs_is_stopped(judge, workspace):
    settings.assign(workspace.config, "evaluation.timeout", "0.2")
    assert "stopped after" in judge(checked("sleep 60"), files={})["criteria"][0]["reason"]


def test_a_failing_test_stops_the_work_and_leaves_nothing_behind(judge, home):
    report = judge(
        checked("true"), files={"calc.py": CODE, "test_calc.py": "import calc\ndef test_a():\n    assert 0\n"}
    )
    assert (report["decision"], statuses(report, "checks")) == ("NEEDS_WORK", ["passed", "failed"])
    assert sorted(os.listdir(home / "work")) == ["calc.py", "test_calc.py"]


@pytest.mark.parametrize("said", ["Ran 0 tests in 0.000s", "# tests 0", "make: 'test' is up to date."])
def test_a_check_that_ran_no_tests_shows_nothing(judge, said):
    report = judge(checked(f'echo "{said}"', f'echo "{said}"; echo 2 passed'))
    assert statuses(report) == ["unverified", "met"]


@pytest.mark.parametrize(("total", "code"), [(3, 0), (4, 3)])
def test_a_test_that_exits_is_run_as_a_program(judge, total, code):
    files = {"calc.py": CODE, "test_a.py": f"import calc, sys\nsys.exit(calc.add(1, 2) != {total})\n"}
    report = judge(checked("true"), files=files | {"test_b.py": "def test_b():\n    assert 1\n"}, code=code)
    assert statuses(report, "checks") == ["passed", "failed" if code else "passed", "passed"]


@pytest.mark.parametrize(("least", "code", "detail"), [(50, 0, "75% covered"), (90, 3, "exit code 2")])
def test_coverage_is_measured_and_held_to_its_threshold(judge, home, least, code, detail):
    files = {"calc.py": CODE, "test_calc.py": "import calc\ndef test_a():\n    assert calc.add(1, 2) == 3\n"}
    files[".coveragerc"] = f"[report]\ninclude = calc.py\nfail_under = {least}\n"
    assert judge(checked("true"), files=files, code=code)["checks"][-1]["detail"] == detail
    assert sorted(os.listdir(home / "work")) == sorted(files)


TOOLCHAINS = {  # these do not work, or are slow, from an empty HOME
    "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    "GOCACHE": f"{tempfile.gettempdir()}/zouroboros-go-cache-{os.getuid()}",
}
GO_TEST = 'package a\nimport "testing"\nfunc TestA(t *testing.T) { t.Fatal() }\n'


@pytest.mark.parametrize(
    ("tool", "files", "failed"),
    [
        ("python3 -V", {"a.py": "def f(:\n"}, "build"),
        ("ruff -V", {"a.py": "import os\n", "pyproject.toml": "[tool.ruff.lint]\nselect = ['F']\n"}, "lint"),
        ("make -v", {"Makefile": "lint:\n\ttrue\ntest:\n\tfalse\n"}, "tests"),
        ("npm -v", {"package.json": '{"scripts": {"typecheck": "exit 1"}}'}, "types"),
        ("go version", {"go.mod": "module a\n", "a.go": "package a\n", "a_test.go": GO_TEST}, "tests"),
        ("cargo -V", {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "#[test]\nfn a() { panic!() }"}, "tests"),
        ("true", {".zouroboros.yaml": "checks: {tests: null, docs: 'false'}", "Makefile": "test:\n\tfalse\n"}, "docs"),
    ],
)
def test_each_ecosystem_has_its_checks_run(judge, monkeypatch, tool, files, failed):
    for name, folder in TOOLCHAINS.items():
        monkeypatch.setenv(name, folder)
    if subprocess.run(tool, shell=True, capture_output=True).returncode:
        pytest.skip(f"needs {tool}")
    report = judge(checked("true"), files=files)
    assert [check["name"] for check in report["checks"] if check["status"] == "failed"] == [failed]


def test_a_project_check_without_its_tool_is_not_run(judge):
    report = judge(checked("true"), files={"Makefile": "lint:\n\tno-such-tool src\n"}, code=0)
    assert (statuses(report, "checks"), report["checks"][0]["detail"]) == (["not_run"], "no-such-tool is not installed")
    assert judge(checked("true"), files={".zouroboros.yaml": "checks: {lint: make lint}"})["decision"] == "UNVERIFIED"


def test_no_model_is_no_verdict(judge, workspace):
    assert judge(["It adds"])["decision"] == "UNVERIFIED"
    model = Scripted(workspace, replies=[verdict()])
    assert statuses(judge(["It adds"], "--no-model")) == ["unverified"]
    assert not model.prompts
    assert statuses(judge(["It adds"], code=0)) == ["met"]


@pytest.mark.parametrize(
    "behaviour",
    [
        {"replies": ["PASS, looks good"]},
        {"replies": [verdict(criteria={})]},
        {"code": "sys.exit(1)"},
        {"replies": [verdict(evidence=None)]},
        {"replies": [verdict(evidence={"file": "calc.py", "line": 6, "quote": "# TODO: support undo"})]},
    ],
)
def test_an_unreadable_or_unfounded_verdict_is_unverified(judge, workspace, behaviour):
    Scripted(workspace, **behaviour)
    report = judge(["It supports undo"])
    assert (report["decision"], statuses(report)) == ("UNVERIFIED", ["unverified"])


def test_score_and_drift_are_weighted(judge, workspace):
    ratings = {"constraints_kept": 0.9, "ontology_kept": 0.5, "principles": {"speed": 1, "style": 0.6}}
    Scripted(workspace, replies=[verdict(alignment=0.8, **ratings)])
    principles = [{"name": "speed", "weight": 3}, {"name": "style", "weight": 1}]
    fields = {"constraints": ["Small"], "ontology": {"name": "Sum"}, "evaluation_principles": principles}
    report = judge(["It adds"], code=0, **fields)
    assert (report["semantic"]["score"], report["semantic"]["drift"], report["consensus"]) == (0.9, 0.23, None)


@pytest.mark.parametrize(
    ("first", "trigger", "decision"),
    [
        (verdict(score=0.69), None, "NEEDS_WORK"),
        (verdict(score=0.7), "score", "APPROVED"),
        (verdict(score=0.8), "score", "APPROVED"),
        (verdict(alignment=0.4), None, "APPROVED"),
        (verdict(alignment=0.38), "drift", "APPROVED"),
        (verdict("unmet", score=0.75), None, "NEEDS_WORK"),
    ],
)
def test_what_calls_for_a_consensus(judge, workspace, first, trigger, decision):
    Scripted(workspace, replies=[first, *panel("approve", "revise", "approve")])
    report = judge(["It adds"], code=0 if decision == "APPROVED" else 3)
    assert ((report["consensus"] or {}).get("trigger"), report["decision"]) == (trigger, decision)


@pytest.mark.parametrize(
    ("replies", "decision", "metric"),
    [
        (panel("approve", "approve", "reject"), "REJECTED", (1, 1)),
        (panel("revise", "revise", "approve"), "NEEDS_WORK", (1, 1)),
        (panel("approve", "approve", "approve", status="unmet"), "NEEDS_WORK", (1, 1)),
        (panel("approve", "approve", "approve", evidence=GOOD | {"quote": "a * b"}), "UNVERIFIED", (None, 0)),
        (["no idea"], "UNVERIFIED", (None, 0)),
    ],
)
def test_a_consensus_is_a_gate(judge, z, workspace, replies, decision, metric):
    settings.assign(workspace.config, "evaluation.drift_trigger", "0.01")
    Scripted(workspace, replies=[verdict(), *replies])
    assert judge(["It adds"])["decision"] == decision
    assert calibration(z) == metric


def test_roles_go_to_different_executors_and_a_free_judge_spends_nothing(judge, workspace):
    proposer, devil, synthesizer = panel("approve", "approve", "approve")
    Scripted(workspace, "one", replies=[verdict(), synthesizer])
    paid = Scripted(workspace, "paid", price={"call": 0.5})
    Scripted(workspace, "two", replies=[proposer])
    Scripted(workspace, "three", replies=[devil])
    report = judge(["It adds"], "--consensus", code=0)
    assert [vote["adviser"] for vote in report["consensus"]["votes"]] == ["two", "three", "one"]
    assert not paid.prompts


@pytest.mark.parametrize(("first", "vote"), [("met", "revise"), ("unmet", "approve")])
def test_an_audit_can_stop_work_but_never_pass_it(judge, z, workspace, first, vote):
    settings.assign(workspace.config, "evaluation.audit_share", "1")
    Scripted(workspace, replies=[verdict(first), *panel(vote, vote, vote)])
    report = judge(["It adds"])
    assert (report["consensus"]["trigger"], report["decision"], calibration(z)) == ("audit", "NEEDS_WORK", (1, 1))


def test_the_host_answers_each_question_once_and_one_verdict_is_kept(judge, z, home, db):
    criteria, files = ["It adds", *checked("date +%N > stamp.txt")], {"calc.py": CODE}
    report, personas = judge(criteria, "--host", files=files), []
    for answer in (verdict(score=0.75), *panel("approve", "revise", "approve")):
        assert not db.execute("SELECT * FROM episodes WHERE kind = 'verdict'").fetchall()
        personas.append(report["persona"].split(".")[0].removeprefix("You are the "))
        (home / "answer.json").write_text(json.dumps(answer))
        report = judge(criteria, "--answer", "answer.json", files={}, code=0 if len(personas) == 4 else 3)
    assert personas == ["Judge", "Proposer", "Devil's Advocate", "Synthesizer"]
    assert (calibration(z), len(z("verdict", "list")["verdicts"])) == ((0, 1), 1)


def test_a_person_corrects_a_verdict_and_it_stands(judge, z, workspace):
    Scripted(workspace, replies=[verdict()])
    id = judge(["It adds"], code=0)["id"]
    z("verdict", "correct", id, "needs_work", code=3)
    assert calibration(z) == (None, 0)
    assert in_terminal("verdict", "correct", id, "needs_work", "--reason", "No floats", typed="y\n").returncode == 0
    assert judge(["It adds"], files={})["correction"] == {"was": "APPROVED", "reason": "No floats"}
    assert calibration(z) == (1, 1)


def test_no_correction_outweighs_a_failed_check(judge, z):
    assert "outweighs" in z.error("verdict", "correct", judge(checked("false"))["id"], "approved")


def test_text_stays_text_in_every_report(judge, z, home, db):
    text = "<script>alert(1)</script> [red]a[/red] ]]> \x1b[2J"
    criteria = [{"text": text, "check": rf"printf '```\n\001 {SECRET}'; false"}, "It adds"]
    shown = judge(criteria, "-o", "r.md", "-o", "r.xml", "-o", "r.json", call=z.text)
    assert "[red]a[/red]" in shown
    assert "\x1b" not in shown
    markdown, suite = (home / "r.md").read_text(), ElementTree.parse(home / "r.xml").find("testsuite")
    assert "\\<script\\>" in markdown
    assert "````\n```\n" in markdown
    assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == ("4", "2", "1")
    assert json.loads((home / "r.json").read_text())["criteria"][0]["text"] == text
    (stored,) = db.execute("SELECT report FROM evaluations").fetchone()
    assert SECRET not in "".join((shown, *(path.read_text() for path in home.glob("r.*")), stored))
