-- Each of the ten rules: how often it was followed and violated, and its adherence.
SELECT rule,
  coalesce(sum(followed), 0)::BIGINT AS followed,
  coalesce(sum(violated), 0)::BIGINT AS violated,
  coalesce(sum(unknown), 0)::BIGINT AS unknown,
  adherence(sum(followed), sum(violated)) AS adherence
FROM range(1, 11) AS ten(rule)
LEFT JOIN (FROM signals WHERE NOT advisory) USING (rule)
GROUP BY rule ORDER BY rule
