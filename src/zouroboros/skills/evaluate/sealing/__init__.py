"""Seals: what judges the work is recorded before the work starts, and compared afterwards."""
