-- What judged a piece of work before it began. `state` is open, settled (the work was approved) or replaced.
CREATE TABLE seals (
    id TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    seed_id TEXT NOT NULL,
    seed_path TEXT NOT NULL,
    goal TEXT NOT NULL,
    criteria TEXT NOT NULL,
    place TEXT NOT NULL,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    content BLOB NOT NULL
);

-- Whole reports. Each is also an episode of kind 'verdict' with the same id.
CREATE TABLE evaluations (id TEXT PRIMARY KEY, at REAL NOT NULL, report TEXT NOT NULL);

-- Decides which verdicts are audited: the same way when a command is run again, yet not foreseeably.
CREATE TABLE audit_salt (salt TEXT NOT NULL);
INSERT INTO audit_salt VALUES (hex(randomblob(16)));
