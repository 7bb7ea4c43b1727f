"""Measures on Dask workers. Each gets the files over the wire, so none needs our checkout."""

import io
import platform
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from zouroboros.adapters import process
from zouroboros.adapters.repository import OUR_IDENTITY, TIMEOUT, Worktree, git
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.skills.autoloop.rig import Layout, Rig

Measure = Callable[[str, int, bool, float], float]

CONNECT_SECONDS = 10
_rigs: dict[tuple[str, int], Rig] = {}
"""On a worker: its checkouts, by run and job."""


@contextmanager
def workers(address: str, clean: Path, layout: Layout, jobs: int | None) -> Iterator[list[Measure]]:
    """One way to measure for each job, by default one a worker. A job stays on its worker while that lives."""
    try:
        from distributed import Client
    except ImportError:
        raise ZouroborosError("--cluster needs Dask. In the checkout, run: pip install '.[cluster]'") from None
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ZouroborosError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        if not (hosts := sorted(client.nthreads())):
            raise ZouroborosError(f"The cluster at {address} has no workers. Start one: dask worker {address}")
        run = digest(platform.node(), str(clean))
        client.run(_clear, run)  # what a killed sitting left
        archive = client.scatter(_packed(clean), broadcast=True, hash=False)

        def measure(job: int, text: str, seed: int, guard: bool, seconds: float) -> float:
            place = {"workers": [hosts[job % len(hosts)]], "allow_other_workers": True, "pure": False}
            future = client.submit(_measure, (run, job), archive, layout, text, seed, guard, seconds, **place)
            try:
                result = future.result(timeout=seconds + CONNECT_SECONDS)
            except TimeoutError:
                raise
            except Exception as error:
                raise ZouroborosError(
                    f"The cluster failed: {error!r}. Each worker needs git and this Zouroboros."
                ) from None
            if isinstance(result, Exception):
                raise result
            return float(result)

        try:
            yield [partial(measure, job) for job in range(jobs or len(hosts))]
        finally:
            with suppress(Exception):
                client.run(_clear, run)


def _packed(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(folder, ".", filter=lambda member: None if member.name == "./.git" else member)
    return buffer.getvalue()


def _measure(
    key: tuple[str, int], archive: bytes, layout: Layout, text: str, seed: int, guard: bool, seconds: float
) -> float | Exception:
    """Runs on a worker. A candidate's faults are results, not errors of the task."""
    try:
        if key not in _rigs:
            _rigs[key] = Rig(_unpacked(archive), layout)
            _rigs[key].prepare(seconds)
        return _rigs[key].measure(text, seed, guard, seconds)
    except Exception as fault:
        return fault


def _unpacked(archive: bytes) -> Worktree:
    root = Path(tempfile.mkdtemp(prefix="zouroboros-")) / "tree"
    root.mkdir()
    (root.parent / "files.tgz").write_bytes(archive)
    if (done := process.run(["tar", "--no-same-owner", "-xzf", "../files.tgz"], root, TIMEOUT)).code:
        raise ZouroborosError(f"A worker could not unpack the files: {done.stderr}")
    git(root, "init")
    git(root, "add", "--all", "--force")
    git(root, *OUR_IDENTITY, "commit", "--no-gpg-sign", "--message", "The files of an autoloop run")
    return Worktree(root)


def _clear(run: str) -> None:
    for key in [key for key in _rigs if key[0] == run]:
        shutil.rmtree(_rigs.pop(key).tree.root.parent, ignore_errors=True)
