"""Sequences of skills."""
