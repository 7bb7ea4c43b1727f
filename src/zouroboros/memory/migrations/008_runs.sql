-- Long jobs, as the steps that they have finished. `subject` says what a run is about, so that it can be found again.
CREATE TABLE runs (id TEXT PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, started_at REAL NOT NULL);
CREATE INDEX runs_by_subject ON runs (kind, subject, started_at);

CREATE TABLE run_steps (seq INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, step TEXT NOT NULL);
CREATE INDEX run_steps_by_run ON run_steps (run);
