"""The skills. None imports another."""
