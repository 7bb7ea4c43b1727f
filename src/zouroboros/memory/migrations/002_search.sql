-- Words are split and folded by search/words.py, and rowids are laid out by search/places.py.
CREATE VIRTUAL TABLE facts_fts USING fts5 (words, content = '', columnsize = 0, tokenize = 'porter ascii');

CREATE TABLE fact_places (
    place INTEGER PRIMARY KEY,
    fact INTEGER NOT NULL UNIQUE REFERENCES facts (seq) ON DELETE CASCADE,
    length INTEGER NOT NULL,
    traits INTEGER NOT NULL
);

CREATE TABLE passages (passage INTEGER PRIMARY KEY, length INTEGER NOT NULL);

CREATE TABLE search_totals (facts INTEGER NOT NULL, passages INTEGER NOT NULL, length INTEGER NOT NULL);
INSERT INTO search_totals VALUES (0, 0, 0);

CREATE INDEX facts_by_time ON facts (created_at);

CREATE TABLE fact_uses (
    fact INTEGER PRIMARY KEY REFERENCES facts (seq) ON DELETE CASCADE,
    used INTEGER NOT NULL,
    wrong INTEGER NOT NULL
);
