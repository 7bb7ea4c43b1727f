"""The one way to run another program: with a deadline, bounded output, and no process left behind."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

KEPT = 4 << 20
"""Bytes kept from the start of each stream, and as many from its end."""
NOT_EXECUTABLE, NOT_FOUND = 126, 127
"""The shell's exit codes for a program that could not be started. `run` gives them for an argument list too."""

_PIPEFUL = 1 << 20
_WARDEN = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done'


class Finished(NamedTuple):
    code: int  # minus the signal's number, if one ended it
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool
    cut: bool = False  # the middle of stdout was left out


def run(
    command: str | Sequence[str], cwd: Path, timeout: float, stdin: str = "", env: Mapping[str, str] | None = None
) -> Finished:
    """Run `command`, a string through the shell, and kill its whole process group when it ends or time is up."""
    arguments = ["/bin/sh", "-c", command] if isinstance(command, str) else list(command)
    environment = {**os.environ, "PWD": os.path.abspath(cwd), **(env or {})}
    _groups.prepare()
    started = time.perf_counter()
    try:
        child = subprocess.Popen(
            arguments,
            bufsize=0,
            cwd=cwd,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        if error.filename != arguments[0]:
            raise
        code = NOT_FOUND if isinstance(error, FileNotFoundError) else NOT_EXECUTABLE
        return Finished(code, "", f"{arguments[0]}: {error.strerror}\n", time.perf_counter() - started, False)
    with child:
        try:
            _groups.add(child.pid)
            return _attend(child, stdin.encode(errors="replace"), started, started + timeout)
        finally:
            _groups.end(child.pid)


def stop_all() -> None:
    """Kill every command that is running, in any thread. Each `run` then returns with the code -9."""
    _groups.kill_all()


def _attend(child: "subprocess.Popen[bytes]", given: bytes, started: float, deadline: float) -> Finished:
    """Feed and read `child` until it exits. Its pipes cannot tell us that, as its own children may hold them open."""
    assert child.stdin and child.stdout and child.stderr
    unsent, out, err, timed_out = memoryview(given), _Capture(), _Capture(), False
    captures = {child.stdout.fileno(): out, child.stderr.fileno(): err}
    exited, signal_exit = os.pipe()
    ended: list[float] = []

    def wait() -> None:
        child.wait()
        ended.append(time.perf_counter())
        os.close(signal_exit)

    threading.Thread(target=wait, daemon=True).start()
    with open(exited, "rb"), selectors.DefaultSelector() as selector:
        for descriptor in (*captures, exited):
            os.set_blocking(descriptor, False)
            selector.register(descriptor, selectors.EVENT_READ)
        os.set_blocking(child.stdin.fileno(), False)
        selector.register(child.stdin, selectors.EVENT_WRITE)
        while not ended:
            left = deadline - time.perf_counter()
            if left <= 0 and not timed_out:
                timed_out = True
                _kill(child.pid)
            for key, _ in selector.select(None if timed_out else min(left, 3_600)):
                if key.fd in captures and not captures[key.fd].read(key.fd):
                    selector.unregister(key.fd)
                elif key.fileobj is child.stdin and not (unsent := _feed(key.fd, unsent)):
                    selector.unregister(child.stdin)
                    child.stdin.close()
    for descriptor, capture in captures.items():
        capture.read(descriptor)
    return Finished(child.returncode, out.text(), err.text(), ended[0] - started, timed_out, out.dropped > 0)


def _feed(descriptor: int, unsent: memoryview) -> memoryview:
    """Write what the pipe takes, and return the rest."""
    try:
        return unsent[os.write(descriptor, unsent) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:
        return unsent[:0]


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group of zombies
        os.killpg(group, signal.SIGKILL)


class _Capture:
    def __init__(self) -> None:
        self.head, self.tail, self.dropped = bytearray(), bytearray(), 0

    def read(self, descriptor: int) -> bool:
        """Take all that is in the pipe. False at its end."""
        try:
            chunk = os.read(descriptor, _PIPEFUL)
        except BlockingIOError:
            return True
        room = KEPT - len(self.head)
        self.head += chunk[:room]
        self.tail += chunk[room:]
        if (excess := len(self.tail) - KEPT) > 0:
            del self.tail[:excess]
            self.dropped += excess
        return bool(chunk)

    def text(self) -> str:
        mark = f"\n[... {self.dropped:,} bytes left out ...]\n" if self.dropped else ""
        return (self.head + mark.encode() + self.tail).decode(errors="replace")


class _Groups:
    """The process groups now running. A warden, one idle shell, is sent each new list of them through a pipe.

    When we die in any way, kill -9 included, that pipe closes and the warden kills the groups on its last list.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()  # `stop_all` may be called by a signal handler
        self._running: set[int] = set()
        self._warden: subprocess.Popen[bytes] | None = None

    def prepare(self) -> None:
        with self._lock:
            if self._warden is None or self._warden.poll() is not None:
                self._warden = subprocess.Popen(
                    ["/bin/sh", "-c", _WARDEN],
                    bufsize=0,
                    cwd="/",
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )

    def add(self, group: int) -> None:
        with self._lock:
            self._running.add(group)
            self._tell()

    def end(self, group: int) -> None:
        with self._lock:
            _kill(group)
            self._running.discard(group)
            self._tell()

    def kill_all(self) -> None:
        with self._lock:
            for group in self._running:
                _kill(group)

    def disown(self) -> None:
        """In a forked copy of us, which must neither keep our warden waiting nor kill our groups."""
        if self._warden and self._warden.stdin:
            self._warden.stdin.close()
        self._lock, self._running, self._warden = threading.RLock(), set(), None

    def _tell(self) -> None:
        if self._warden and self._warden.stdin:
            with suppress(BrokenPipeError):
                self._warden.stdin.write(" ".join(map(str, self._running)).encode() + b"\n")


_groups = _Groups()
os.register_at_fork(after_in_child=_groups.disown)
