-- What a history keeps besides schema.sql.
CREATE TABLE history (format_version INTEGER, id VARCHAR);
-- The state in which each imported file was last seen. Both columns hold hashes, and no path.
CREATE TABLE imported_files (source VARCHAR, files JSON);
-- Hashes of the ids of forgotten sessions and of their events, so that no import or fork brings them back.
-- With `before`, only what came before that time is forgotten.
CREATE TABLE forgotten (hash VARCHAR, before TIMESTAMP);
