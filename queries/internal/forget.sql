-- Copies all that is not forgotten into the attached database `kept`. Deleted rows would stay in the file.
-- Variables: `doomed` lists the sessions that go whole, `before` is the time before which everything goes, and
-- `words` replaces the message of a finding whose evidence may be gone.
CREATE TEMP TABLE doomed_recordings AS
SELECT recording, session FROM recordings WHERE list_contains(getvariable('doomed')::VARCHAR[], session);

CREATE TEMP TABLE doomed_ids AS
SELECT DISTINCT id FROM recorded_events SEMI JOIN doomed_recordings USING (recording) WHERE NOT copied;

CREATE TEMP TABLE too_old AS
SELECT recording, position FROM recorded_events
WHERE getvariable('before') IS NOT NULL AND (time IS NULL OR time < getvariable('before')::TIMESTAMP)
  AND recording IN (SELECT recording FROM recorded_events WHERE time < getvariable('before')::TIMESTAMP);

CREATE TEMP TABLE doomed_events AS
SELECT recording, position FROM recorded_events
WHERE recording IN (SELECT recording FROM doomed_recordings) OR (copied AND id IN (FROM doomed_ids))
UNION FROM too_old;

-- A recording that loses some of its events keeps its verdicts, as a replay without them would judge wrongly.
CREATE TEMP TABLE trimmed AS SELECT DISTINCT recording FROM doomed_events;

INSERT INTO kept.recorded_events FROM recorded_events ANTI JOIN doomed_events USING (recording, position);

INSERT INTO kept.recordings
SELECT * REPLACE (if(recording IN (FROM trimmed), 'frozen', rule_set) AS rule_set)
FROM recordings WHERE recording IN (SELECT recording FROM kept.recorded_events);

INSERT INTO kept.recorded_findings FROM recorded_findings ANTI JOIN trimmed USING (recording);
INSERT INTO kept.recorded_findings
SELECT * REPLACE (getvariable('words') AS message, NULL AS hook_response, NULL AS next, '[]' AS evidence)
FROM recorded_findings SEMI JOIN trimmed USING (recording) ANTI JOIN doomed_events USING (recording, position);

INSERT INTO kept.forgotten
FROM forgotten
UNION SELECT sha256(session), NULL FROM doomed_recordings
UNION SELECT sha256(id), NULL FROM doomed_ids
UNION SELECT sha256(session), getvariable('before')::TIMESTAMP FROM recordings SEMI JOIN too_old USING (recording);
INSERT INTO kept.imported_files FROM imported_files;
INSERT INTO kept.history FROM history;
