CREATE VIRTUAL TABLE facts_fts USING fts5 (text, content = '', tokenize = 'porter unicode61');

CREATE TABLE fact_uses (
    fact INTEGER PRIMARY KEY REFERENCES facts (seq) ON DELETE CASCADE,
    used INTEGER NOT NULL,
    wrong INTEGER NOT NULL
);
