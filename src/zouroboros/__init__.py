"""Zouroboros: a nightly, measured improvement loop for coding agents."""
