-- Each check's verdicts, and its hook's scorecard: violations caught and missed, and needless interruptions.
SELECT check_id AS "check", rule, advisory, bool_or(hooked) AS hooked,
  sum(COLUMNS('^(followed|violated|unknown|denied|blocked|warned|noted|rewritten|caught|missed|needless|errors|live_seen|live_agreed)$'))::BIGINT AS "\1"
FROM signals
GROUP BY check_id, rule, advisory ORDER BY rule, check_id, advisory
