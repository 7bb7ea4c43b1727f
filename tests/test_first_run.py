"""The first five minutes: demo, start, install.sh, and the package installed in other ways."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from histories import Claude

from zouroboros.workflows.demo import write_history

ROOT = Path(__file__).parent.parent


def improves(answer):
    measured = [line for line in answer["scorecard"]["metrics"] if line["value"] is not None]
    return len(measured) >= 4 and answer["results"][-1]["outcome"] == "kept" and len(answer["lessons"]) == 3


def test_the_demo_runs_the_real_loop_says_it_is_invented_and_leaves_nothing(z, home):
    assert improves(z("demo"))
    text = z.text("demo")
    assert "invented" in text.splitlines()[0] and "config.yaml" in text
    assert list(home.iterdir()) == []


def test_with_nothing_to_ingest_the_demo_is_named(z):
    assert "zouroboros demo" in z.text("start")
    assert "zouroboros demo" in z.text("ingest")
    assert "nowhere" in z.error("start", "nowhere")


def test_start_finds_the_usual_folder(z, home):
    (home / ".claude/projects").mkdir(parents=True)
    write_history(home / ".claude/projects/shop")
    assert improves(z("start"))
    assert z("start")["ingest"]["facts"] == 0


def test_old_history_is_shown_as_of_its_own_time(z, tmp_path):
    for number in range(2):
        session = Claude(f"s{number}", start=f"2020-03-0{number + 1}T09:00:00Z").prompt("Check the currency setting")
        session.read("/home/dev/shop/config.yml", "File does not exist.").read("/home/dev/shop/config.yaml").write(
            tmp_path / "t"
        )
    text = z.text("start", tmp_path / "t")
    assert "as of 2020-03-02" in text and "config.yaml" in text
    assert "--as-of 2020-03-02" in z.text("lessons")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def checkout(tmp_path):
    """A repository of this project's tracked files, at a path with a space in it."""
    folder = tmp_path / "my checkout"
    for name in run("git", "-c", "safe.directory=*", "ls-files", cwd=ROOT).stdout.splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    for step in (["init"], ["add", "."], ["commit", "-m", "copy"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, cwd=folder)
    return folder


@pytest.mark.packaging
def test_install_sh_installs_ingests_and_touches_nothing_else(checkout, home):
    environment = os.environ | {"PYTHON": sys.executable}
    empty = run(checkout / "install.sh", env=environment)
    assert "zouroboros demo" in empty.stdout and "export PATH" in empty.stderr
    write_history(home / "history")
    assert "KEPT" in run(checkout / "install.sh", "history", env=environment).stdout
    by_pip = {".cache", ".rustup"}  # it asks rustc for its version
    assert {path.name for path in home.iterdir()} - by_pip == {".local", ".zouroboros", "history"}
    assert run("git", "status", "--porcelain", cwd=checkout).stdout == ""
    shutil.rmtree(checkout)
    assert "config.yaml" in run(home / ".local/bin/zouroboros", "lessons").stdout


@pytest.mark.packaging
@pytest.mark.parametrize("way", ["wheel through the sdist", "git URL"])
def test_an_installed_package_runs_the_main_job(checkout, tmp_path, way):
    if way == "git URL":
        source = "git+" + checkout.as_uri()
    else:
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", checkout)
        (source,) = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", source)
    shutil.rmtree(checkout)
    assert improves(
        json.loads(run(tmp_path / "venv/bin/zouroboros", "start", write_history(tmp_path / "h"), "--json").stdout)
    )
