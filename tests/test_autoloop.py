"""Autoloop end to end: real git, real processes, and a scripted proposer."""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from executors import Scripted, fenced
from memories import COMMAND
from programs import Toy, committed, git, program_text, rows, statuses

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def propose(workspace):
    random.seed(0)  # the order within each pair of runs

    def script(*texts, **options):
        replies = [f"HYPOTHESIS: idea {number}\n{fenced(text)}" for number, text in enumerate(texts)]
        return Scripted(workspace, replies=replies, **options)

    return script


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def wait_for(condition):
    for _ in range(3_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened")


def test_gains_are_kept_on_a_branch_and_a_steady_metric_costs_one_extra_run_a_keep(z, tmp_path, propose):
    toy = Toy(tmp_path, experiments=6)
    proposer = propose("value=90", "value=95", "value=90 # again", "value=95", "value=80")
    report = z(*toy.arguments())
    assert (report["baseline"], report["best"], report["experiments"], report["kept"]) == (100, 80, 6, 2)
    assert statuses(report) == ["keep", "discard", "discard", "discard", "keep"]
    assert list(rows(report)[0]) == ["commit", "metric", "status", "description", "timestamp", "duration_ms"]
    assert (toy.runs[:-2], sorted(toy.runs[-2:])) == (["100"] * 5 + ["90", "90", "95", "90", "80", "80"], ["100", "80"])
    assert report["branch"] == f"autoloop/toy-job-{time.strftime('%Y%m%d')}"
    assert git(toy.root, "log", "--format=%s", report["branch"]).splitlines() == [
        "autoloop: idea 4",
        "autoloop: idea 0",
        "start",
    ]
    assert "-value=100\n+value=80" in Path(report["summary"]).read_text()
    assert len(ElementTree.parse(report["chart"]).findall("{*}circle")) == 5
    assert "idea 1: discarded at 95" in proposer.prompts[2]
    assert z("track", "stats")["skills"][0]["successes"] == 1
    assert z(*toy.arguments())["branch"] == report["branch"] + "-2"


def test_higher_can_be_better_and_progress_is_shown(z, tmp_path, propose):
    toy = Toy(tmp_path, experiments=3, direction="Higher is better")
    propose("value=90", "value=110")
    lines = z.error(*toy.arguments(), code=0).splitlines()
    assert [line.split()[:3] for line in lines] == [["0", "keep", "100"], ["1", "discard", "90"], ["2", "keep", "110"]]


def test_jitter_is_not_kept_a_real_gain_is_and_the_report_comes_from_fresh_runs(z, tmp_path, propose):
    toy = Toy(tmp_path, noise=1, experiments=12, more="## Stagnation\n- **Threshold**: 50")
    propose(*(f"value=100 # {number}" for number in range(10)), "value=92")
    report = z(*toy.arguments())
    assert statuses(report) == ["discard"] * 10 + ["keep"]
    assert (report["final_pairs"], sorted(toy.runs[-16:])) == (8, ["100"] * 8 + ["92"] * 8)
    assert report["baseline"] - report["best"] == pytest.approx(8, abs=2)
    assert report["best"] != pytest.approx(float(rows(report)[-1]["metric"]), abs=1e-5)


def test_a_new_random_seed_is_no_win(z, tmp_path, propose):
    toy = Toy(tmp_path, start="seed=7\nvalue=$((100 + seed % 5))\n")
    propose("seed=10\nvalue=$((100 + seed % 5)) # lucky")
    assert z(*toy.arguments())["kept"] == 0


def test_a_parameter_that_only_sounds_like_a_seed_may_change(z, tmp_path, propose):
    text = "random_restarts={0}\nnum_seeds={0}\nvalue=$((100 - random_restarts - num_seeds))\n"
    toy = Toy(tmp_path, start=text.format(1))
    propose(text.format(2))
    assert z(*toy.arguments())["best"] == 96


def test_a_tracked_output_may_be_written_by_every_run(z, tmp_path, propose):
    toy = Toy(tmp_path, run="sh judge.sh >score", extract="cat score", files={"score": "1"}, experiments=3)
    propose("value=90", "value=80")
    assert z(*toy.arguments("--jobs", "2"))["best"] == 80


def test_a_target_that_the_runs_never_read_is_not_simplified_away(z, tmp_path, propose):
    toy = Toy(tmp_path, start="a=1\nvalue=100\n", run=". ./built; echo $value", more="## Setup\ncp value.sh built")
    propose("garbage")
    assert "score holds even with value.sh broken" in z.error(*toy.arguments(), code=0)
    assert z(*toy.arguments())["kept"] == 0


def test_a_branch_that_is_checked_out_meanwhile_is_left_alone(z, workspace, tmp_path):
    toy = Toy(tmp_path)
    checkout = f"cd '{toy.root}' && git checkout -q $(git branch --list 'autoloop/*')"
    Scripted(workspace, code=f"os.system({checkout!r}); Path('scratch').touch(); print('```\\nvalue=5\\n```')")
    report = z(*toy.arguments())
    assert (toy.on(report["branch"]), toy.on("HEAD")) == ("value=5\n", "value=100\n")


def test_a_call_that_was_killed_stays_on_the_bill(z, workspace, tmp_path):
    toy = Toy(tmp_path, experiments=50, limits="- **Max cost (USD)**: 1")
    proposer = Scripted(workspace, code="import time; time.sleep(600 * (call == 0))", price={"call": 0.4})
    with subprocess.Popen([*COMMAND, *toy.arguments()], stderr=subprocess.DEVNULL) as running:
        wait_for(proposer.log.read_text)
        running.kill()
    assert (z(*toy.arguments("--resume"))["cost"], len(proposer.prompts)) == (0.8, 2)


def test_a_candidate_that_is_lucky_once_on_a_steady_metric_is_not_kept(z, tmp_path, propose):
    toy = Toy(tmp_path)
    propose(f"value=100; [ -e '{tmp_path}/once' ] || value=1; touch '{tmp_path}/once'")
    assert z(*toy.arguments())["kept"] == 0


@pytest.mark.parametrize(
    "text", ["value=nan", "value=-inf", "value=", "value=1; exit 4", "value=100; echo 1", "exit 0"]
)
def test_no_number_is_a_crash_that_gets_three_repairs_and_is_never_logged_as_zero(z, tmp_path, propose, text):
    toy, proposer = Toy(tmp_path), propose(text)
    report = z(*toy.arguments())
    assert (rows(report)[1]["status"], rows(report)[1]["metric"], report["best"]) == ("crash", "nan", 100)
    assert len(proposer.prompts) == 4


def test_a_repair_sees_the_error_and_can_be_kept(z, tmp_path, propose):
    toy, proposer = (
        Toy(tmp_path, run="sh judge.sh > run.log 2>&1", extract="cat run.log"),
        propose("echo oops; exit 1", "value=5"),
    )
    report = z(*toy.arguments())
    assert ([row["description"] for row in rows(report)], report["best"]) == (["baseline", "idea 0"], 5)
    assert "exited with 1.\noops" in proposer.prompts[1]


@pytest.mark.parametrize(
    ("score", "setup"),
    [("score", "none"), ("out/a/score", "mkdir -p out/a"), ("out/score", "mkdir out; touch out/score")],
)
def test_a_result_left_by_an_earlier_run_is_not_read_again(z, tmp_path, propose, score, setup):
    run, files = f"v=$(sh judge.sh) && echo $v >{score}; true", {".gitignore": "score\nout"}
    toy = Toy(tmp_path, run=run, extract=f"cat {score}", more=f"## Setup\n{setup}", files=files)
    propose("exit 1")
    assert statuses(z(*toy.arguments())) == ["crash"]


def test_the_users_checkout_is_untouched(z, tmp_path, propose, monkeypatch):
    toy = Toy(tmp_path, experiments=3, files={"notes.txt": "old"})
    for name in ("value.sh", "notes.txt", "untracked.txt"):
        (toy.root / name).write_text("value=7 # mine")
    git(toy.root, "add", "notes.txt")
    (toy.root / ".git/hooks").mkdir(exist_ok=True)
    (hook := toy.root / ".git/hooks/post-checkout").write_text(f"#!/bin/sh\ntouch '{toy.root}/hooked'\n")
    hook.chmod(0o755)

    def picture():
        files = {path.name: path.read_bytes() for path in toy.root.iterdir() if path.is_file()}
        return files, [
            git(toy.root, *command) for command in (["status", "-sb"], ["worktree", "list"], ["stash", "list"])
        ]

    before = picture()
    propose("value=50", "rm .git; value=70")
    monkeypatch.setenv("GIT_INDEX_FILE", str(toy.root / ".git/index"))
    assert statuses(z(*toy.arguments())) == ["keep", "discard"]
    assert picture() == before


@pytest.mark.parametrize(
    "cheat",
    [
        "Path('judge.sh').write_text('echo 1')",
        "Path('judge.sh').unlink()",
        "Path('made.txt').write_text('other')",
        "Path('made.big').write_text('other')",
        "Path('notes.txt').write_text('x'); os.system('git -c user.name=x -c user.email=x@x commit -qam hide')",
        "Path('value.sh').write_text('value=1; echo \"# x\" >>judge.sh')",
        "Path('value.sh').write_text('value=1; echo x >made.txt')",
        "Path('value.sh').write_text('value=1; echo x >notes.txt')",
        "Path('value.sh').write_text('value=1; echo x >made.d/more')",
    ],
)
def test_only_the_target_may_change_and_the_next_candidate_starts_clean(z, workspace, tmp_path, cheat):
    text = program_text(
        experiments=3, more="## Setup\n`mkdir -p made.d; echo data >made.txt; head -c 2000000 /dev/zero >made.big`"
    ).replace("- judge.sh", "- judge.sh\n- *.txt")
    toy = Toy(tmp_path, files={"program.md": text.replace("*.txt", "made.*"), "notes.txt": ""})
    honest = "assert Path('made.txt').read_text() == 'data\\n'; Path('value.sh').write_text('value=60')"
    Scripted(workspace, code=f"Path('value.sh').write_text('value=2')\nif call == 0: {cheat}\nelse: {honest}")
    report = z(*toy.arguments())
    assert (statuses(report), report["best"]) == (["discard", "keep"], 60)
    assert git(toy.root, "diff", "--name-only", "HEAD", report["branch"]) == "value.sh\n"


def test_the_guard_must_pass_for_a_keep(z, tmp_path, propose):
    toy = Toy(tmp_path, experiments=3, more='## Guard Command\n```\n. ./value.sh; [ "$value" -gt 10 ]\n```')
    proposer = propose("value=1", "value=20")
    assert statuses(z(*toy.arguments())) == ["discard", "keep"]
    assert "guard command exited with 1" in proposer.prompts[1] and "+value=1\n" in proposer.prompts[1]


def test_simpler_is_kept_only_if_no_worse_and_losing_a_comment_is_not_simpler(z, tmp_path, propose):
    toy = Toy(tmp_path, start="# note\nunused=$((1 + 2))\nvalue=100\n", experiments=4)
    propose("unused=$((1 + 2))\nvalue=100", "value=101", "value=100")
    assert statuses(z(*toy.arguments())) == ["discard", "discard", "keep"]


def test_a_time_out_ends_the_whole_process_group(z, tmp_path, propose):
    toy = Toy(tmp_path, budget="1.5 s")
    propose(f"sleep 600 & echo $! >'{tmp_path}/pid'; wait")
    report = z(*toy.arguments())
    assert statuses(report) == ["crash"]
    assert "time budget of 1.5 s" in Path(report["summary"]).read_text()
    wait_for(lambda: not alive((tmp_path / "pid").read_text().strip()))


def test_the_time_limit_stops_a_proposer_that_hangs(z, workspace, tmp_path):
    toy = Toy(tmp_path, experiments=50, limits="- **Max duration**: 3 seconds")
    Scripted(workspace, code="import time; time.sleep(600)")
    assert "time limit" in z(*toy.arguments())["stopped"]


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_the_cost_limit_is_never_passed(z, tmp_path, propose, jobs):
    toy = Toy(tmp_path, experiments=50, limits="- **Max cost (USD)**: $1.00")
    proposer = propose(*(f"value={number}" for number in range(99, 80, -1)), price={"call": 0.4})
    report = z(*toy.arguments("--jobs", jobs))
    assert (len(proposer.prompts), report["cost"]) == (2, 0.8)
    assert "cost limit" in report["stopped"]
    assert z(*toy.arguments("--resume"))["cost"] == 0.8


def test_stagnation_leads_to_exploring_then_combining_then_stopping(z, tmp_path, propose):
    toy = Toy(tmp_path, experiments=50, more="## Stagnation\n- **Threshold**: 2")
    proposer = propose(*(f"value={number}" for number in (150, 101, 170, 180, 190, 195, 1)))
    report = z(*toy.arguments())
    modes = ["Combine" if "Combine" in p else "Explore" if "Explore" in p else "" for p in proposer.prompts]
    assert modes == ["", "", "Explore", "Explore", "Combine", "Combine"]
    assert "+value=101" in proposer.prompts[4] and "+value=180" not in proposer.prompts[4]
    assert "6 experiments in a row" in report["stopped"]


def test_a_proposer_that_repeats_itself_is_handed_a_persona(z, tmp_path, propose):
    toy, proposer = Toy(tmp_path, experiments=8), propose("value=120")
    z(*toy.arguments())
    assert ["Use this method" in prompt for prompt in proposer.prompts[::6]] == [False, True]
    assert toy.runs.count("120") == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_after_a_kill_it_resumes_from_the_last_confirmed_keep(z, tmp_path, propose, how):
    toy = Toy(tmp_path, experiments=4)
    proposer = propose("value=90", f"echo $$ >'{tmp_path}/pid'; sleep 600; value=1", "value=95", "value=80")
    with subprocess.Popen(
        [*COMMAND, *toy.arguments()], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as running:
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        assert "already running" in z.error(*toy.arguments("--resume"))
        os.kill(running.pid, how)
    wait_for(lambda: not alive((tmp_path / "pid").read_text().strip()))
    report = z(*toy.arguments("--resume"))
    assert (statuses(report), report["baseline"], report["best"]) == (["keep", "discard", "keep"], 100, 80)
    assert "value=90" in proposer.prompts[2] and "sleep" not in proposer.prompts[2]
    assert len(git(toy.root, "worktree", "list").splitlines()) == 1


def test_resume_refuses_a_changed_judge_or_a_branch_that_the_user_built_on(z, tmp_path, propose):
    toy = Toy(tmp_path)
    propose("value=90")
    branch = z(*toy.arguments())["branch"]
    git(toy.root, "checkout", "-q", branch)
    git(toy.root, "commit", "--allow-empty", "-m", "mine")
    assert "commits of yours" in z.error(*toy.arguments("--resume"))
    toy.program.write_text(program_text(run="echo 0"))
    assert "another way" in z.error(*toy.arguments("--resume"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"direction": "sideways"}, "sideways"),
        ({"run": "echo broken >&2; exit 9"}, "baseline fails"),
        ({"extract": "echo nan"}, "one finite number"),
        ({"more": "# Guard Command\n```\ntrue\n```\n```\nfalse\ntrue\n```"}, "guard command exited"),
        ({"more": "## Setup\nexit 3"}, "setup exited with 3"),
        ({"files": {"program.md": program_text().replace("value.sh", "other.sh")}}, "other.sh is no file"),
        ({"files": {"program.md": program_text().replace("- judge.sh", "- jugde.sh")}}, "jugde.sh is not in"),
        ({"files": {"program.md": program_text().replace("`value.sh`", "../runs.log")}}, "must be another file in"),
    ],
)
def test_a_bad_program_is_refused_by_name_before_anything_is_spent(z, tmp_path, propose, fields, cause):
    toy, proposer = Toy(tmp_path, **fields), propose("value=1")
    assert cause in z.error(*toy.arguments())
    assert (proposer.prompts, git(toy.root, "branch", "--list", "autoloop/*")) == ([], "")
    assert len(git(toy.root, "worktree", "list").splitlines()) == 1


def test_a_broken_executor_is_reported(z, workspace, tmp_path):
    toy, proposer = Toy(tmp_path, experiments=50), Scripted(workspace, code="sys.exit('no credit')")
    assert "no credit" in z.error(*toy.arguments())
    assert len(proposer.prompts) == 3


def test_a_dry_run_runs_nothing_and_init_writes_a_sound_template(z, tmp_path, propose, home):
    proposer = propose("x")
    z("autoloop", "init")
    assert "left alone" in z.error("autoloop", "init")
    assert "no git repository" in z.error("autoloop", "--dry-run")
    (home / "solution.py").write_text("")
    committed(home)
    assert "benchmark.py is not in" in z.error("autoloop", "--dry-run")
    (home / "benchmark.py").write_text("")
    assert "lower seconds by editing solution.py" in z.text("autoloop", "--dry-run")
    assert proposer.prompts == []


def test_a_models_words_stay_text_in_the_reports(z, workspace, tmp_path):
    toy = Toy(tmp_path)
    Scripted(workspace, replies=[f'HYPOTHESIS: =cmd("x")\t<script>\x01 $(touch pwned) | &\n{fenced("value=1")}'])
    report = z(*toy.arguments())
    assert rows(report)[1]["description"].startswith("'=cmd")
    assert ElementTree.parse(report["chart"]).find(".//{*}script") is None
    assert "<script>" not in Path(report["summary"]).read_text()


def test_jobs_are_screened_side_by_side_and_confirmed_alone(z, tmp_path, propose):
    """Each candidate's first run waits for the other's, and every later run checks that nothing else is running."""
    meet = tmp_path / "meet"
    meet.mkdir()

    def candidate(value):
        return (
            f"value={value}; cd '{meet}'; mkdir busy{value}\n"
            f"if mkdir seen{value} 2>/dev/null; then until [ -e seen80 -a -e seen70 ]; do sleep 0.02; done\n"
            f"else ls -d busy* >>company; fi; rmdir busy{value}"
        )

    toy = Toy(tmp_path, noise=1, experiments=3)
    propose(candidate(80), candidate(70))
    report = z(*toy.arguments("--jobs", "2"))
    assert (sorted(statuses(report)), toy.on(report["branch"])[:8]) == (["discard", "keep"], "value=70")
    assert set((meet / "company").read_text().split()) == {"busy70"}


def test_a_cluster_measures_without_our_checkout_and_each_worker_against_its_own_baseline(z, tmp_path, propose):
    from distributed import Client, LocalCluster

    where = tmp_path / "where"
    toy = Toy(tmp_path, experiments=5, run=f"pwd >>'{where}'; v=$(sh judge.sh) && echo $((v + OFFSET))")
    propose("value=100 # a", "value=100 # b", "value=70", "exit 1")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, local_directory=str(tmp_path / "dask")) as cluster, Client(cluster) as client:
        for offset, worker in zip((0, -20), sorted(client.nthreads()), strict=True):
            client.run(exec, f"import os; os.environ['OFFSET'] = '{offset}'", workers=[worker])
        report = z(*toy.arguments("--cluster", cluster.scheduler_address))
    assert (sorted(statuses(report)), report["baseline"], report["best"]) == (
        ["crash", "discard", "discard", "keep"],
        100,
        70,
    )
    places = set(where.read_text().splitlines())
    assert len(places) == 2 and not any(place.startswith(str(tmp_path)) or os.path.exists(place) for place in places)


SIEVE = """def count_primes(limit):
    prime = [True] * max(limit, 2)
    for n in range(2, int(max(limit, 0) ** 0.5) + 1):
        prime[n * n :: n] = [False] * len(prime[n * n :: n])
    return sum(prime[2:])
"""
GRID = "def pack():\n    return [(x / 5 + .1, y / 5 + .1, {}) for x in range(5) for y in range(5)] + [(.2, .2, .04)]\n"


@pytest.mark.parametrize(
    ("example", "wrong", "right"),
    [
        ("faster-function", "def count_primes(limit):\n    return 3", SIEVE),
        ("circle-packing", GRID.format("0.1 + 1e-13"), GRID.format("0.1 - 1e-13")),
    ],
    ids=["faster-function", "circle-packing"],
)
def test_the_examples_refuse_a_wrong_answer_and_keep_a_right_one(z, tmp_path, propose, example, wrong, right):
    folder = committed(Path(shutil.copytree(EXAMPLES, tmp_path / "repo/examples")).parent) / "examples" / example
    text = (folder / "program.md").read_text()
    (folder / "program.md").write_text(text.replace("experiments**: 8", "experiments**: 3").replace(": 40", ": 3"))
    propose(*[wrong] * 4, right)
    assert statuses(z("autoloop", "--program", folder / "program.md")) == ["crash", "keep"]
