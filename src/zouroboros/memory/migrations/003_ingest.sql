CREATE TABLE ingested_files (path TEXT PRIMARY KEY);
