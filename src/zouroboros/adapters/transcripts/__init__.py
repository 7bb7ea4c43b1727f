"""Reads the transcripts of coding agents into rows that are the same for every host."""

from zouroboros.adapters.transcripts.harvest import Harvest
from zouroboros.adapters.transcripts.reader import Reader

__all__ = ["Harvest", "Reader"]
