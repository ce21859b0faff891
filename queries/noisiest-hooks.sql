-- The hooks that interrupt most, and how often that was needless. External hooks have no verdict to compare with.
SELECT check_id AS "check", count(*) AS interruptions, count(DISTINCT session) AS sessions,
  sum((verdict IN ('followed', 'not-applicable'))::INTEGER)::BIGINT AS needless
FROM findings WHERE enforcement IN ('deny', 'block', 'ask', 'warn') AND NOT retry
GROUP BY check_id ORDER BY interruptions DESC, check_id
