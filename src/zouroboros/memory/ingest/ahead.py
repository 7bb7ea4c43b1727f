"""Runs a generator in a second process, so that it makes its next item while the last is being used."""

import os
import pickle
import signal
import sys
import warnings
from collections.abc import Generator, Iterator
from typing import NoReturn, TypeVar

from zouroboros.core.errors import ZouroborosError

T = TypeVar("T")


def has_spare_core() -> bool:
    """Only on Linux, as a fork without an exec is not safe elsewhere."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


def ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """The same items, and the same exception. `items` must not use the database or anything that takes a lock."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about the progress bar's thread
        child = os.fork()
    if not child:
        os.close(reading)  # so that the next write ends this process if its parent is killed
        _send(items, writing)
    os.close(writing)
    try:
        with open(reading, "rb") as pipe:
            while not isinstance(item := pickle.load(pipe), StopIteration):
                if isinstance(item, Exception):
                    raise item
                yield item
    except (EOFError, pickle.UnpicklingError):
        raise ZouroborosError("The process that reads transcripts was killed. Run again to carry on.") from None
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _send(items: Iterator[object], descriptor: int) -> NoReturn:
    try:
        with open(descriptor, "wb") as pipe:
            item: object = None
            while not isinstance(item, Exception):
                try:
                    item = next(items)
                except Exception as error:  # StopIteration too
                    item = error
                pickle.dump(item, pipe)
                pipe.flush()
    finally:
        os._exit(0)
