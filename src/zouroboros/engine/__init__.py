"""Yardsticks, statistics, changes, trials and the governor."""
