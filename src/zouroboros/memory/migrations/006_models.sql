-- One row for each call of a model, without its text. While a paid call runs, `ok` is null and `cost` is the most
-- that it may come to; it stays so if we are killed. `due_at` is when its time is up.
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    executor TEXT NOT NULL,
    at REAL NOT NULL,
    due_at REAL,
    paid INTEGER NOT NULL DEFAULT 0,
    cost REAL NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    seconds REAL,
    ok INTEGER,
    error TEXT
);
CREATE INDEX model_calls_by_time ON model_calls (at);
