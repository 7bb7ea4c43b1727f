"""Turns transcripts and notes into facts, tool calls, episodes, skill executions, recall cases and lessons."""

from zouroboros.memory.ingest.files import usual_places
from zouroboros.memory.ingest.report import Report
from zouroboros.memory.ingest.run import ingest

__all__ = ["Report", "ingest", "usual_places"]
