SELECT person, project, iso_week(time, $zone) AS week, check_id AS "check",
  sum(COLUMNS('^(followed|violated|unknown|denied|blocked|warned|noted|rewritten|caught|missed|needless|errors|live_seen|live_agreed)$'))::BIGINT AS "\1"
FROM signals JOIN digest_recordings USING (recording) WHERE time IS NOT NULL
GROUP BY ALL ORDER BY ALL
