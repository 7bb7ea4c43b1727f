CREATE TABLE open_loops (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    priority REAL NOT NULL,
    entity TEXT,
    project TEXT,
    created_at REAL NOT NULL,
    resolved_at REAL
);

-- `model` is a name with the digest of its weights. A vector is scaled to signed bytes.
CREATE TABLE vectors (
    fact INTEGER PRIMARY KEY REFERENCES facts (seq) ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
