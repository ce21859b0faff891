-- The score: 100 times the mean adherence of the rules that have one.
SELECT round(100 * mean_of(kept), 1) AS score, count(kept) AS rules_judged
FROM (
  SELECT adherence(sum(followed), sum(violated)) AS kept
  FROM signals WHERE NOT advisory AND rule IS NOT NULL GROUP BY rule
)
