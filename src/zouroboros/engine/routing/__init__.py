"""Chooses which executors try a task, and in what order. docs/routing.md gives the rules and the figures."""
