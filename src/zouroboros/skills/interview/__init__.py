"""spec-first-interview: how much a request leaves open, and the questions that turn it into a seed."""
