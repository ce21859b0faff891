-- The reported week by person or by project, as $by says.
WITH active AS (
  SELECT if($by = 'person', person, project) AS name,
    sum(COLUMNS('^(sessions|tool_calls|output_tokens|damaged_lines|with_protocol)$'))::BIGINT AS "\1"
  FROM activity WHERE week = getvariable('week') GROUP BY name
), by_rule AS (
  SELECT if($by = 'person', person, project) AS name, sum(followed) AS followed, sum(violated) AS violated
  FROM scored WHERE week = getvariable('week') GROUP BY name, rule
), scores AS (
  SELECT name, round(100 * mean_of(adherence(followed, violated)), 1) AS score,
    count(adherence(followed, violated)) AS rules_judged,
    sum(followed)::BIGINT AS followed, sum(followed + violated)::BIGINT AS judged
  FROM by_rule GROUP BY name
)
SELECT active.*, score, coalesce(COLUMNS('^(rules_judged|followed|judged)$'), 0) AS "\1"
FROM active LEFT JOIN scores ON active.name IS NOT DISTINCT FROM scores.name
