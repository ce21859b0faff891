-- The change in score since the week $previous, over the rules judged in both, with its 95% margin.
-- The margin adds one kept and one broken signal to each rate (Agresti and Caffo), so small counts get wide ones.
WITH by_rule AS (
  SELECT week, rule, adherence(sum(followed), sum(violated)) AS kept, sum(followed + violated) AS judged,
    (sum(followed) + 1) * (sum(violated) + 1) / pow(sum(followed + violated) + 2, 3) AS variance
  FROM scored GROUP BY ALL HAVING judged > 0
)
SELECT count(*) AS rules,
  round(100 * mean_of(now.kept - before.kept), 1) AS points,
  round(100 * 1.96 * sqrt(sum(now.variance + before.variance)) / count(*), 1) AS margin,
  least(sum(now.judged), sum(before.judged))::BIGINT AS judged
FROM by_rule AS now JOIN by_rule AS before USING (rule)
WHERE now.week = getvariable('week') AND before.week = $previous
