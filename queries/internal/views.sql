-- The documented views, narrowed by the variables since, until, rules and checks where those are set.
CREATE TEMP MACRO in_period(time) AS
  (getvariable('since') IS NULL OR time >= getvariable('since')::TIMESTAMP)
  AND (getvariable('until') IS NULL OR time < getvariable('until')::TIMESTAMP);

-- count.sql fills this table and `findings`.
CREATE TEMP TABLE owned (recording VARCHAR, position INTEGER);

CREATE TEMP VIEW events AS
SELECT session, recorded_events.* EXCLUDE (message_id, copied)
FROM recorded_events
JOIN owned USING (recording, position)
JOIN (SELECT recording, session FROM recordings) USING (recording)
WHERE in_period(time);

CREATE TEMP VIEW owned_findings AS
WITH counted AS (
  FROM recorded_findings SEMI JOIN owned USING (recording, position) WHERE verdict IS NOT NULL
  UNION ALL
  -- An external hook runs only where an event first happened, which need not be in the session that owns it.
  FROM recorded_findings WHERE verdict IS NULL QUALIFY row_number() OVER (PARTITION BY id ORDER BY recording) = 1
)
SELECT session, counted.*, label, label IS NOT DISTINCT FROM 'wrong' AS disputed
FROM counted
JOIN (SELECT recording, session FROM recordings) USING (recording)
LEFT JOIN labels USING (id)
WHERE in_period(time)
  AND (getvariable('rules') IS NULL OR list_contains(getvariable('rules')::INTEGER[], rule))
  AND (getvariable('checks') IS NULL OR list_contains(getvariable('checks')::VARCHAR[], check_id));

CREATE TEMP TABLE findings AS FROM owned_findings LIMIT 0;

-- Each finding as counts, so that every score and scorecard is a sum. A retry is not counted again.
CREATE TEMP VIEW signals AS
WITH judged AS (
  SELECT *,
    enforcement IN ('deny', 'block', 'ask', 'warn', 'note', 'rewrite') AS acts,
    enforcement IN ('deny', 'block', 'ask', 'warn') AS interrupts
  FROM findings WHERE NOT retry AND verdict IS NOT NULL
)
SELECT session, recording, time, rule, check_id, advisory, hooked,
  (verdict = 'followed')::INTEGER AS followed,
  (verdict = 'violated')::INTEGER AS violated,
  (verdict = 'unknown')::INTEGER AS unknown,
  (enforcement = 'deny')::INTEGER AS denied,
  (enforcement = 'block')::INTEGER AS blocked,
  (enforcement IN ('ask', 'warn'))::INTEGER AS warned,
  (enforcement = 'note')::INTEGER AS noted,
  (enforcement = 'rewrite')::INTEGER AS rewritten,
  (acts AND verdict = 'violated')::INTEGER AS caught,
  (hooked AND enforcement = 'none' AND verdict = 'violated')::INTEGER AS missed,
  (interrupts AND verdict IN ('followed', 'not-applicable'))::INTEGER AS needless,
  (enforcement = 'error')::INTEGER AS errors,
  (agrees_with_live IS NOT NULL)::INTEGER AS live_seen,
  (agrees_with_live IS TRUE)::INTEGER AS live_agreed
FROM judged;

CREATE TEMP VIEW sessions AS
WITH fullest AS (
  FROM ranked_recordings QUALIFY rank = min(rank) OVER (PARTITION BY session)
), activity AS (
  SELECT session, min(time) AS started, max(time) AS ended,
    count(tool) AS tool_calls, sum(output_tokens) AS output_tokens,
    sum(dispatched) AS dispatched, sum(returned) AS returned, sum(failed) AS failed
  FROM events GROUP BY session
), scores AS (
  SELECT session, round(100 * mean_of(kept), 1) AS score, count(kept) AS rules_judged
  FROM (
    SELECT session, adherence(sum(followed), sum(violated)) AS kept
    FROM signals WHERE NOT advisory AND rule IS NOT NULL GROUP BY session, rule
  ) GROUP BY session
), ended_unverified AS (
  SELECT DISTINCT recording, event AS closing_event, true AS unverified
  FROM recorded_findings WHERE rule = 5 AND verdict = 'violated' AND NOT advisory AND in_period(time)
)
SELECT session AS id, file, cwd, person, client_version, model, protocol, started, ended, subagents, damaged_lines,
  coalesce(COLUMNS('^(tool_calls|output_tokens|dispatched|returned|failed|rules_judged)$'), 0)::BIGINT AS "\1",
  score, unverified IS TRUE AS unverified
FROM fullest
LEFT JOIN activity USING (session)
LEFT JOIN scores USING (session)
LEFT JOIN ended_unverified USING (recording, closing_event)
WHERE activity.session IS NOT NULL OR (getvariable('since') IS NULL AND getvariable('until') IS NULL);

-- The score of the sessions that share each value of one column of `sessions`.
CREATE TEMP MACRO adherence_by(name) AS TABLE
WITH grouped AS (
  SELECT id AS session, if(json_exists(to_json(sessions), name), coalesce(to_json(sessions) ->> name, 'not recorded'),
    error('sessions has no column ' || name)) AS value
  FROM sessions
), by_rule AS (
  SELECT value, adherence(sum(followed), sum(violated)) AS kept, sum(followed + violated) AS judged
  FROM grouped JOIN signals USING (session) WHERE NOT advisory AND rule IS NOT NULL GROUP BY value, rule
)
SELECT value, sessions, round(100 * mean_of(kept), 1) AS score, count(kept) AS rules_judged, coalesce(sum(judged), 0)::BIGINT AS judged
FROM (SELECT value, count(*) AS sessions FROM grouped GROUP BY value) LEFT JOIN by_rule USING (value)
GROUP BY value, sessions;
