-- `routed_at` is null for an imported outcome. `procedures` is a JSON list.
CREATE TABLE outcomes (
    task_id TEXT NOT NULL,
    executor TEXT NOT NULL,
    task TEXT NOT NULL,
    success INTEGER NOT NULL,
    cost REAL NOT NULL,
    routed_at REAL,
    procedures TEXT NOT NULL,
    PRIMARY KEY (task_id, executor)
);
