-- The twenty sessions with the most scored violations.
SELECT id, sum(violated)::BIGINT AS violations, score, rules_judged, unverified, ended, file
FROM sessions JOIN (SELECT session AS id, violated FROM signals WHERE NOT advisory AND rule IS NOT NULL) USING (id)
GROUP BY ALL HAVING violations > 0 ORDER BY violations DESC, score, id LIMIT 20
