"""Finds what an agent keeps getting wrong, and what keeps working, in its tool calls."""

from zouroboros.memory.lessons.learning import learn

__all__ = ["learn"]
