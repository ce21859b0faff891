-- What a history keeps besides schema.sql.
CREATE TABLE history (format_version INTEGER, id VARCHAR);
-- The state in which each imported file was last seen. Both columns hold hashes, and no path.
CREATE TABLE imported_files (source VARCHAR, files JSON);
-- Hashes of forgotten session ids, so that the next import does not bring them back.
CREATE TABLE forgotten (session_hash VARCHAR);
