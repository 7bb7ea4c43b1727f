"""The SQLite memory: storage, search, graph and ingestion."""
