-- Activity by person, project and ISO week. Each event counts in its own week in the zone $zone.
WITH weekly AS (
  SELECT session, person, project, iso_week(time, $zone) AS week,
    count(tool) AS tool_calls, coalesce(sum(output_tokens), 0) AS output_tokens
  FROM events JOIN digest_recordings USING (recording) WHERE time IS NOT NULL GROUP BY ALL
)
SELECT weekly.person, project, week, count(*) AS sessions,
  sum(weekly.tool_calls)::BIGINT AS tool_calls, sum(weekly.output_tokens)::BIGINT AS output_tokens,
  coalesce(sum(damaged_lines) FILTER (week = iso_week(ended, $zone)), 0)::BIGINT AS damaged_lines,
  count(*) FILTER (protocol <> 'not-seen') AS with_protocol
FROM weekly JOIN sessions ON sessions.id = weekly.session
GROUP BY ALL ORDER BY ALL
