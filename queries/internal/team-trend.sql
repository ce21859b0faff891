-- Each rule in each week, and under rule 0 that week's score as a fraction.
WITH by_rule AS (
  SELECT week, rule, sum(followed)::BIGINT AS followed, sum(violated)::BIGINT AS violated FROM scored GROUP BY ALL
)
SELECT *, adherence(followed, violated) AS adherence FROM by_rule
UNION ALL
SELECT week, 0, sum(followed)::BIGINT, sum(violated)::BIGINT, mean_of(adherence(followed, violated)) FROM by_rule GROUP BY week
