-- Copies all that is not forgotten into the attached database `kept`. Deleted rows would stay in the file.
-- The variable `doomed` lists the sessions that go whole; `before` is the time before which everything goes.
CREATE TEMP TABLE doomed_recordings AS
SELECT recording, session FROM recordings WHERE list_contains(getvariable('doomed')::VARCHAR[], session);

CREATE TEMP TABLE doomed_events AS
SELECT recording, position FROM recorded_events
WHERE recording IN (SELECT recording FROM doomed_recordings)
  OR time < getvariable('before')::TIMESTAMP
  OR (copied AND id IN (SELECT id FROM recorded_events SEMI JOIN doomed_recordings USING (recording) WHERE NOT copied));

-- A recording that loses some of its events keeps its verdicts, as a replay without them would judge wrongly.
CREATE TEMP TABLE trimmed AS SELECT DISTINCT recording FROM doomed_events;

INSERT INTO kept.recorded_events FROM recorded_events ANTI JOIN doomed_events USING (recording, position);

INSERT INTO kept.recordings
SELECT * REPLACE (if(recording IN (FROM trimmed), 'frozen', rule_set) AS rule_set)
FROM recordings WHERE recording IN (SELECT recording FROM kept.recorded_events);

INSERT INTO kept.recorded_findings FROM recorded_findings ANTI JOIN trimmed USING (recording);
INSERT INTO kept.recorded_findings
SELECT * REPLACE ('What this rested on has been forgotten.' AS message, NULL AS hook_response, NULL AS next, '[]' AS evidence)
FROM recorded_findings SEMI JOIN trimmed USING (recording) ANTI JOIN doomed_events USING (recording, position);

INSERT INTO kept.forgotten
FROM forgotten UNION SELECT sha256(session) FROM recordings SEMI JOIN trimmed USING (recording);
INSERT INTO kept.imported_files FROM imported_files;
INSERT INTO kept.history FROM history;
