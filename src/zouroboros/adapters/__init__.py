"""The outside world: transcript formats, git, shell syntax."""
