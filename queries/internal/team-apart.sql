-- Counts made by another version of a check, or with other options. They are shown, and never added in.
SELECT check_id AS "check", variant, week, count(DISTINCT person) AS people,
  sum(followed)::BIGINT AS followed, sum(violated)::BIGINT AS violated, sum(unknown)::BIGINT AS unknown
FROM counts WHERE NOT current GROUP BY ALL ORDER BY week DESC, check_id, variant
