"""Full-text search and the weighted ranker. Standard library only, so that it starts fast."""
