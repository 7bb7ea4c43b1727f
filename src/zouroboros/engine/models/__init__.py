"""The one way to use a model. Redaction, fitting, retries, time-outs and spending are handled here for all backends."""

from zouroboros.adapters.models.base import ModelError, Unreachable
from zouroboros.engine.models.calls import OverBudget, health
from zouroboros.engine.models.choice import NoModel, open_model, runnable, survey
from zouroboros.engine.models.model import Model, Reply

__all__ = [
    "Model",
    "ModelError",
    "NoModel",
    "OverBudget",
    "Reply",
    "Unreachable",
    "health",
    "open_model",
    "runnable",
    "survey",
]
