CREATE TABLE facts (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    entity TEXT,
    key TEXT,
    source TEXT,
    project TEXT,
    created_at REAL NOT NULL,
    category TEXT,
    decay TEXT,
    expires_at REAL,
    superseded_at REAL,
    fingerprint INTEGER NOT NULL
);
CREATE INDEX facts_by_fingerprint ON facts (fingerprint);
CREATE INDEX facts_by_source ON facts (source);
CREATE INDEX facts_by_entity ON facts (entity COLLATE NOCASE) WHERE entity IS NOT NULL;
CREATE INDEX facts_by_key ON facts (entity COLLATE NOCASE, key COLLATE NOCASE, project, created_at)
    WHERE key IS NOT NULL;

-- Fingerprints of what the user had us forget, so that a later ingest does not bring it back.
CREATE TABLE forgotten (fingerprint INTEGER PRIMARY KEY);

CREATE TABLE wikilinks (
    name TEXT NOT NULL,
    fact INTEGER NOT NULL REFERENCES facts (seq) ON DELETE CASCADE,
    PRIMARY KEY (name, fact)
) WITHOUT ROWID;
CREATE INDEX wikilinks_by_fact ON wikilinks (fact);

CREATE TABLE links (
    source INTEGER NOT NULL REFERENCES facts (seq) ON DELETE CASCADE,
    target INTEGER NOT NULL REFERENCES facts (seq) ON DELETE CASCADE,
    relation TEXT NOT NULL,
    evidence TEXT,
    PRIMARY KEY (source, target, relation)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);

CREATE TABLE recall_cases (
    id TEXT PRIMARY KEY,
    query TEXT NOT NULL,
    expected TEXT NOT NULL,
    need INTEGER NOT NULL,
    origin TEXT NOT NULL,
    session TEXT,
    project TEXT,
    before REAL,
    excluded TEXT NOT NULL,
    active INTEGER NOT NULL
);

CREATE TABLE episodes (
    id TEXT PRIMARY KEY,
    origin TEXT NOT NULL CHECK (origin IN ('work', 'loop')),
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    outcome TEXT NOT NULL,
    at REAL NOT NULL,
    session TEXT,
    project TEXT,
    data TEXT NOT NULL
);
CREATE INDEX episodes_by_time ON episodes (origin, at);

CREATE TABLE skill_executions (
    id TEXT PRIMARY KEY,
    skill TEXT NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('success', 'failure')),
    at REAL NOT NULL,
    duration_ms INTEGER,
    error TEXT,
    session TEXT
);
CREATE INDEX skill_executions_by_time ON skill_executions (at);

CREATE TABLE tool_calls (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    thread TEXT NOT NULL,
    turn INTEGER NOT NULL,
    at REAL NOT NULL,
    project TEXT,
    cwd TEXT,
    kind TEXT NOT NULL,
    tool TEXT NOT NULL,
    target TEXT NOT NULL,
    arguments TEXT NOT NULL,
    outcome TEXT NOT NULL,
    output TEXT NOT NULL
);
CREATE INDEX tool_calls_by_session ON tool_calls (session);
CREATE INDEX failed_calls_by_time ON tool_calls (at) WHERE outcome = 'failure';

CREATE TABLE procedures (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    signature TEXT NOT NULL,
    version INTEGER NOT NULL,
    project TEXT,
    text TEXT NOT NULL,
    steps TEXT NOT NULL,
    created_at REAL NOT NULL,
    archived_at REAL,
    UNIQUE (signature, version)
);

CREATE TABLE sightings (
    signature TEXT NOT NULL,
    session TEXT NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('mistake', 'success', 'failure')),
    at REAL NOT NULL,
    project TEXT,
    data TEXT NOT NULL,
    PRIMARY KEY (signature, session, outcome, at)
) WITHOUT ROWID;
CREATE INDEX sightings_by_session ON sightings (session);
