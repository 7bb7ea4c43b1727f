"""Autoloop: optimise one file against one metric, and keep only the wins that fresh runs confirm."""
