"""The second process gives what the generator would have given, and never outlives its use."""

import os
import signal
from itertools import repeat

import pytest

from zouroboros.core.errors import ZouroborosError
from zouroboros.memory.ingest.ahead import ahead


def test_items_come_in_order_and_then_the_exception():
    items = ahead(1 / n for n in (1, 2, 0))
    assert [next(items), next(items)] == [1, 0.5]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_a_killed_process_is_not_taken_for_the_end():
    with pytest.raises(ZouroborosError, match="killed"):
        list(ahead(os.kill(os.getpid(), signal.SIGKILL) for _ in [1]))


def test_the_process_ends_when_its_items_are_no_longer_wanted():
    items = ahead(os.getpid() for _ in repeat(None))
    child = next(items)
    assert child != os.getpid()
    items.close()
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
