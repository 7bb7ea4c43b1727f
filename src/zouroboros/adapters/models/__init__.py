"""The backends. Each makes one call and knows nothing of retries, budgets or redaction."""

from importlib import import_module
from typing import cast

from zouroboros.adapters.models.base import Backend
from zouroboros.core.executors import Executor


def backend_of(executor: Executor) -> Backend:
    """A backend is the module of its name, imported only now because the SDKs are slow to load."""
    return cast(Backend, import_module(f"{__name__}.{executor.backend.replace('-', '_')}"))
