"""Whether a process lives is read from a named pipe that it holds open: end of file means that it is gone."""

import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from zouroboros.adapters import process
from zouroboros.adapters.process import run

HANG = 60
"""No test waits this long unless it is failing."""
LINGER = "exec 3> alive; sleep 600 & echo up >&3; "


@pytest.fixture
def lifeline(tmp_path):
    os.mkfifo(tmp_path / "alive")
    descriptor = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)

    def heard():
        assert select.select([descriptor], [], [], HANG)[0]
        return os.read(descriptor, 3)

    yield heard
    os.close(descriptor)


def test_a_string_goes_through_the_shell_and_a_list_does_not(tmp_path):
    done = run('cat; echo " $ADDED $HOME $(pwd)"; echo oops >&2; exit 3', tmp_path, HANG, "héllo", {"ADDED": "yes"})
    assert done[:3] == (3, f"héllo yes {os.environ['HOME']} {tmp_path}\n", "oops\n") and not done.timed_out
    assert run(["echo", "$HOME; `id`"], tmp_path, float("inf")).stdout == "$HOME; `id`\n"


def test_a_program_that_cannot_start_gets_the_shells_code(tmp_path):
    (tmp_path / "plain").write_text("text")
    assert [run([name], tmp_path, HANG).code for name in ("./absent", "./plain")] == [127, 126]
    with pytest.raises(FileNotFoundError):
        run("true", tmp_path / "absent", HANG)


def test_large_input_does_not_deadlock_whether_or_not_it_is_read(tmp_path):
    text = "x" * 3_000_000
    assert run("cat", tmp_path, HANG, text).stdout == text
    assert run("exec <&-; echo deaf", tmp_path, HANG, text).stdout == "deaf\n"


def test_long_output_keeps_its_head_and_tail(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "KEPT", 100)
    done = run(r"printf 'first\377'; head -c 3000000 /dev/zero; printf last", tmp_path, HANG)
    assert done.cut and done.stdout.startswith("first\ufffd") and done.stdout.endswith("last")
    assert "2,999,810 bytes left out" in done.stdout and len(done.stdout) < 250
    assert not run("head -c 200 /dev/zero", tmp_path, HANG).cut


def test_a_child_left_in_the_background_is_killed_and_not_waited_for(tmp_path, lifeline):
    done = run(LINGER + "echo done", tmp_path, HANG)
    assert (done.code, done.stdout, done.timed_out) == (0, "done\n", False)
    assert (lifeline(), lifeline()) == (b"up\n", b"")


def test_a_child_that_left_the_group_does_not_hold_us_up(tmp_path):
    script = "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
    done = run([sys.executable, "-c", script], tmp_path, HANG)
    os.kill(int(done.stdout), signal.SIGKILL)
    assert not done.timed_out


@pytest.mark.parametrize("rest", ["wait", "exec >&- 2>&-; wait", "yes"])
def test_a_time_out_kills_the_group(tmp_path, lifeline, rest):
    done = run(f"trap '' TERM; {LINGER}{rest}", tmp_path, 1)
    assert (done.timed_out, done.code) == (True, -9)
    assert (lifeline(), lifeline()) == (b"up\n", b"")


def test_stop_all_reaches_other_threads(tmp_path, lifeline):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run, f"cat; {LINGER}wait", tmp_path, HANG)
        assert lifeline() == b"up\n"
        process.stop_all()
        assert (running.result().code, running.result().timed_out, lifeline()) == (-9, False, b"")
    assert run("true", tmp_path, HANG).code == 0


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_group_does_not_outlive_us(tmp_path, lifeline, blow):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"from zouroboros.adapters.process import run; run('cat; {LINGER}wait', '.', 600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.DEVNULL) as parent:
        assert lifeline() == b"up\n"
        parent.send_signal(blow)
        assert lifeline() == b""


def test_threads_get_their_own_output_and_leak_no_descriptor(tmp_path):
    run("true", tmp_path, HANG)
    before = len(os.listdir("/dev/fd"))
    with ThreadPoolExecutor(8) as pool:
        outputs = list(pool.map(lambda n: run("cat", tmp_path, HANG, str(n)).stdout, range(100)))
    assert outputs == [str(n) for n in range(100)]
    assert len(os.listdir("/dev/fd")) <= before + 8  # each thread's last waiter may still be closing one
