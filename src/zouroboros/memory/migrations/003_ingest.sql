-- How far each file has been read. `state` lets a reader carry on from `offset`, and holds only redacted text.
CREATE TABLE ingested_files (
    id TEXT PRIMARY KEY,
    inode TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified REAL NOT NULL,
    offset INTEGER NOT NULL,
    sample TEXT NOT NULL,
    state BLOB NOT NULL
);

CREATE TABLE broken_lines (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- Outcomes, cases and lessons are due for a session whose `revision` is ahead of `reviewed`.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project TEXT,
    revision INTEGER NOT NULL DEFAULT 0,
    reviewed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_to_review ON sessions (id) WHERE revision > reviewed;

-- `id` is also the id of the turn's episode.
CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    skill TEXT,
    interrupted INTEGER NOT NULL
);
CREATE INDEX turns_by_session ON turns (session, number);

-- Each time that a fact was stated: restatements merge into one fact, which names only its first source.
CREATE TABLE statements (
    message TEXT NOT NULL,
    source TEXT NOT NULL,
    fact TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (message, source, fact)
) WITHOUT ROWID;
CREATE INDEX statements_by_source ON statements (source);
CREATE INDEX statements_by_fact ON statements (fact);

-- Messages of the agent that more work followed, so that they concluded nothing.
CREATE TABLE asides (message TEXT PRIMARY KEY) WITHOUT ROWID;

-- Commit subjects and titles, each of which may become a recall case.
CREATE TABLE subjects (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX subjects_by_session ON subjects (session);
