-- The three checks that cost most. Had a check's violations been followed, the score would be `gain` points higher.
WITH by_check AS (
  SELECT check_id, rule, sum(violated) AS violated, sum(sum(followed + violated)) OVER (PARTITION BY rule) AS judged
  FROM scored WHERE week = getvariable('week') GROUP BY check_id, rule
)
SELECT check_id AS "check", rule, violated::BIGINT AS violated,
  round(100 * violated / judged / (SELECT count(DISTINCT rule) FROM by_check WHERE judged > 0), 1) AS gain
FROM by_check WHERE violated > 0 ORDER BY violated / judged DESC, check_id LIMIT 3
