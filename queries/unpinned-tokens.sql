-- Tokens spent by agents that inherited the session's model, by model and agent type.
SELECT coalesce(details ->> 'model', 'not recorded') AS model, details ->> 'agentType' AS agent_type,
  count(*) AS dispatches, count(details ->> 'tokens') AS with_tokens,
  sum((details ->> 'tokens')::BIGINT)::BIGINT AS tokens
FROM findings WHERE check_id = 'unpinned-model' AND verdict = 'violated' AND NOT retry
GROUP BY ALL ORDER BY tokens DESC NULLS LAST, model, agent_type
