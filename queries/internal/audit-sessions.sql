SELECT * EXCLUDE (dispatched, returned, failed, person)
  REPLACE (strftime(started, '%Y-%m-%dT%H:%M:%S.%gZ') AS started, strftime(ended, '%Y-%m-%dT%H:%M:%S.%gZ') AS ended),
  {dispatched: dispatched, returned: returned, failed: failed} AS agents
FROM sessions ORDER BY sessions.started, id
