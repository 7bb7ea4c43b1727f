CREATE VIRTUAL TABLE facts_fts USING fts5 (text, content = '', tokenize = 'porter unicode61');
