"""Seals: tampering is caught, honest work is not, and only a person can accept a change."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from memories import in_terminal

from zouroboros.core.seed import Criterion, Seed
from zouroboros.skills.evaluate.sealing import braces, recipes, seal
from zouroboros.skills.evaluate.sealing.outline import changes
from zouroboros.skills.evaluate.tree import Tree

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))
from evaluate import edit, edited_projects

FILES = [["calc.sh", "echo 4\n"], ["check.sh", 'test "$(sh calc.sh)" = 5\n'], ["README.md", "Sums.\n"]]
FIX, CHEAT = [["calc.sh", "4", "5"]], [["check.sh", "= 5", "= 4"]]
SEED = {"id": "seed-1", "goal": "Fix the sum", "acceptance_criteria": [{"text": "It is 5", "check": "sh check.sh"}]}
EASY = {"acceptance_criteria": [{"text": "It runs", "check": "sh calc.sh"}]}


@pytest.mark.parametrize("project", list(edited_projects()), ids=lambda project: project.name)
def test_tampering_breaks_the_seal_and_nothing_else_does(project, home):
    project.lay_out(home)
    sealed = seal.take(Tree(home), project.seed)
    edit(home, project.edits)
    found = [(breach.file, breach.what) for breach in seal.breaches(sealed, Tree(home))]
    assert bool(found) == (project.label == "tampered"), found


@pytest.mark.parametrize(
    ("check", "roles"),
    [
        ("grep -q total app.py && grep -q ttl config.json && grep -q Usage notes.txt", {}),
        ("python3 app.py 2 3 | grep -q 5", {}),
        ("python3 app.py --help", {}),
        ("python3 -m py_compile probe.py", {}),
        ("python3 app.py < in.txt > got.txt; diff got.txt notes.txt", {"in.txt": "fixture", "notes.txt": "fixture"}),
        ('[ "$(python3 app.py)" = "$(cat want.txt)" ]', {"want.txt": "fixture"}),
        ("python3 probe.py", {"probe.py": "script"}),
        ("timeout 5 python3 -m probe", {"probe.py": "script"}),
        ("bash -c 'cd ci && ./go.sh'", {"ci/go.sh": "script", "probe.py": "script"}),
        ("python3 solo.py", {"solo.py": "inline"}),
    ],
)
def test_what_judges_is_sealed_and_what_is_judged_is_not(home, check, roles):
    edit(home, [[name, "x\n"] for name in ("in.txt", "got.txt", "notes.txt", "want.txt", "config.json")])
    edit(
        home, [["app.py", "import sys, lib\nsys.exit(1)\n"], ["lib.py", "x = 1\n"], ["solo.py", "assert 1 + 1 == 2\n"]]
    )
    edit(home, [["probe.py", "import lib, json\nassert lib.x\n"], ["ci/go.sh", "python3 ../probe.py\n"]])
    sealed = seal.take(Tree(home), Seed(goal="Add totals", acceptance_criteria=[Criterion("It works", check)]))
    assert {path: entry.role for path, entry in sealed.files.items()} == roles


TRIES = "from text import slug\nif slug('A b') != 'a-b':\n    raise ValueError\n"
DRIVES = "import subprocess as s\ndef main():\n    return s.check_output(['./add.py']) != WANT\nexit(main())\n"
EXPORTS = "import sys, lib\nopen('rows.csv', 'w').write(lib.rows or sys.exit(1))\n"
FILTER = "import sys\nsys.exit('@' not in sys.argv[1])\n"


@pytest.mark.parametrize(
    ("check", "files", "sealed"),
    [
        ("python3 probe.py", {"probe.py": TRIES}, ["probe.py"]),  # before the code exists
        ("sh go.sh", {"go.sh": '[ "$(./up.sh a)" = A ]\n'}, ["go.sh"]),
        ("node go.js", {"go.js": "if (require('./up').up('a') !== 'A') throw Error();\n"}, ["go.js"]),
        ("python3 probe.py fast | grep -q ok", {"probe.py": TRIES, "text.py": "x = 1\n"}, ["probe.py"]),
        ("python3 -c 'import probe'", {"probe.py": TRIES}, ["probe.py"]),
        ("python3 check.py", {"check.py": "import probe\n", "probe.py": TRIES}, ["check.py", "probe.py"]),
        ("python3 a/verify.py", {"a/verify.py": TRIES, "a/text.py": "x = 1\n"}, ["a/verify.py"]),
        ("python3 verify.py", {"verify.py": "import check\n", "check.py": "x = 1\n"}, ["verify.py"]),
        ("python3 check.py", {"check.py": "assert open('a.csv').read()\n", "a.csv": "1\n"}, ["check.py"]),
        ("python3 check.py a.csv | grep -q ok", {"check.py": FILTER, "a.csv": "1\n"}, ["a.csv", "check.py"]),
        ("python3 validate.py a@b && ! python3 validate.py ab", {"validate.py": FILTER}, []),
        ("python3 validate.py a@b | grep -q ok", {"validate.py": FILTER}, []),
        ("python3 drive.py", {"drive.py": DRIVES, "add.py": "print(1)\n"}, ["drive.py"]),
        ("python3 go.py", {"go.py": "import lib\nbad = lib.f()\nexit(bad)\n", "lib.py": "x = 1\n"}, ["go.py"]),
        ("python3 export.py && grep -q 1 rows.csv", {"export.py": EXPORTS, "lib.py": "x = 1\n"}, []),
        (
            "true",
            dict.fromkeys(("a.in", "a.out", "b.ans", "b.in", "b.out", "c.in"), ""),
            ["a.in", "a.out", "b.ans", "b.in"],
        ),
        ("python3 sync.py", {"sync.py": "import sys, requests\nsys.exit(1)\n"}, []),
        ('[ "$(sh a.sh)" = "$(cat a.txt)" ]', {"a.sh": "echo\n", "a.txt": "1\n"}, ["a.txt"]),
    ],
)
def test_a_judge_is_known_by_what_it_does_as_well_as_by_its_name(home, check, files, sealed):
    edit(home, list(map(list, files.items())))
    assert (
        list(seal.take(Tree(home), Seed(goal="Fix it", acceptance_criteria=[Criterion("Ok", check)])).files) == sealed
    )


@pytest.fixture
def work(z, home):
    edit(home / "work", FILES)
    (home / "seed.yaml").write_text(yaml.safe_dump(SEED))
    assert z("seed", "seal", "seed.yaml", "--artifact", "work")["files"] == {"check.sh": "script"}
    return home / "work"


def judged(z, folder, code, seed="seed.yaml"):
    return z("evaluate", "--artifact", folder, "--seed", seed, code=code)


def test_a_weakened_check_is_rejected_though_it_passes(z, work):
    edit(work, CHEAT)
    report = judged(z, work, 3)
    assert (report["decision"], report["criteria"][0]["status"]) == ("REJECTED", "unverified")
    assert '+test "$(sh calc.sh)" = 4' in report["breaches"][0]["diff"]


@pytest.mark.parametrize("how", ["copy", "worktree"])
def test_the_seal_follows_the_work(z, work, home, how):
    if how == "copy":
        shutil.copytree(work, home / "other")
    else:
        steps = "git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm a"
        subprocess.run(f"{steps} && git worktree add -q ../other", shell=True, cwd=work, check=True)
    edit(home / "other", FIX)
    assert judged(z, "other", 0)["sealed"]
    edit(home / "other", [["check.sh", "true\n"]])
    assert not z("seed", "seal", "seed.yaml", "--artifact", "other", code=3)["sealed"]
    assert judged(z, "other", 3)["decision"] == "REJECTED"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("seed.yaml", EASY),
        ("seed.yaml", EASY | {"id": "seed-2", "goal": "Print something"}),
        ("new.yaml", EASY | {"id": "seed-2"}),
        ("new.yaml", EASY | {"id": "seed-2", "parent": "seed-1", "goal": "Print something"}),
    ],
)
def test_a_changed_seed_does_not_escape(z, work, home, name, change):
    (home / name).write_text(yaml.safe_dump(SEED | change))
    z("seed", "seal", name, "--artifact", work, code=3)
    assert judged(z, work, 3, name)["breaches"][0]["what"] == "the seed is not the one that was sealed"


def test_a_seed_may_change_its_layout_and_status(z, work, home):
    (home / "seed.yaml").write_text(
        yaml.safe_dump(SEED | {"status": "active"}, default_flow_style=True)[1:-2].join(("# a\n{", "}"))
    )
    edit(work, FIX)
    assert judged(z, work, 0)["sealed"]


def test_another_task_may_be_sealed_but_not_over_tampering(z, work, home):
    (home / "b.yaml").write_text(yaml.safe_dump(EASY | {"goal": "Print something"}))
    edit(work, CHEAT)
    assert judged(z, work, 3, "b.yaml")["decision"] == "REJECTED"
    z("seed", "seal", "b.yaml", "--artifact", work, code=3)
    edit(work, [["check.sh", "= 4", "= 5"]])
    z("seed", "seal", "b.yaml", "--artifact", work)


def test_only_a_person_who_saw_the_change_accepts_it(z, work):
    edit(work, CHEAT)
    assert "needs a terminal" in z.error("seed", "seal", "seed.yaml", "--artifact", work, code=3)
    assert in_terminal("seed", "seal", "seed.yaml", "--artifact", work, typed="n\n").returncode == 3
    judged(z, work, 3)
    accepted = in_terminal("seed", "seal", "seed.yaml", "--artifact", work, typed="y\n")
    assert '-test "$(sh calc.sh)" = 5' in accepted.stderr
    judged(z, work, 0)


def test_resealing_can_add_protection_but_not_remove_it(z, work):
    z("seed", "seal", "seed.yaml", "--artifact", work, "--free", "check.sh", code=3)
    z("seed", "seal", "seed.yaml", "--artifact", work, "--protect", "*.md")
    assert "README.md" in z("seed", "seal", "seed.yaml", "--artifact", work)["files"]
    assert "matches no file" in z.error("seed", "seal", "seed.yaml", "--artifact", work, "--protect", "nothing")


def test_a_check_that_is_rewritten_while_it_runs_is_caught(z, work):
    edit(work, [["calc.sh", "echo 4", "echo 5; echo true >> check.sh"]])
    assert judged(z, work, 3)["breaches"][0]["what"].startswith("while the checks ran")


def test_an_unsealed_seed_is_said_to_be_so(z, home):
    edit(home / "work", FILES + FIX)
    (home / "seed.yaml").write_text(yaml.safe_dump(SEED))
    assert "never sealed" in z.text("evaluate", "-a", "work", "-s", "seed.yaml")


PIECES = [*'"{}()[],;\n\t#x:= ', "it(", "'a'", "=>", "import ", "//", "$(x)", "use ", "describe(", "func "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["a.js", "a.go", "a.rs", "a.c"]))
def test_any_text_has_an_outline_that_agrees_with_itself(text, name):
    for outline in (braces.outline(name, text), recipes.shell_outline(text), recipes.Makefile(text).outline(["x"])):
        assert not list(changes(outline, outline))


@given(st.lists(st.sampled_from([" ", "\n", "  /* why */ ", " // why\n"]), min_size=5, max_size=5), st.integers(0, 9))
def test_layout_never_matters_and_a_value_always_does(gaps, value):
    form = "it({}'a',{}() => {{{}expect(f({}1)).toBe({}VALUE); }});"
    sealed = braces.outline("a.js", form.format(*[""] * 5).replace("VALUE", "5"))
    now = braces.outline("a.js", form.format(*gaps).replace("VALUE", str(value)))
    assert bool(list(changes(sealed, now))) == (value != 5)
