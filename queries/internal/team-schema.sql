-- A weekly report's input: the newest digest of each person, week and history, as rows.
CREATE TABLE activity (
  person VARCHAR, project VARCHAR, week VARCHAR,
  sessions BIGINT, tool_calls BIGINT, output_tokens BIGINT, damaged_lines BIGINT, with_protocol BIGINT
);

-- `variant` stands for a check's version and options. Only a check's `current` variant is scored.
CREATE TABLE sparse_counts (
  person VARCHAR, project VARCHAR, week VARCHAR, check_id VARCHAR, variant VARCHAR, current BOOLEAN,
  rule INTEGER, advisory BOOLEAN, hooked BOOLEAN,
  followed BIGINT, violated BIGINT, unknown BIGINT, denied BIGINT, blocked BIGINT, warned BIGINT, noted BIGINT,
  rewritten BIGINT, caught BIGINT, missed BIGINT, needless BIGINT, errors BIGINT, live_seen BIGINT, live_agreed BIGINT
);

-- A digest leaves out its zeros.
CREATE VIEW counts AS
SELECT person, project, week, check_id, variant, current, rule, advisory, hooked,
  coalesce(COLUMNS(* EXCLUDE (person, project, week, check_id, variant, current, rule, advisory, hooked)), 0)
FROM sparse_counts;

-- Of the weeks before, the trend needs only these columns of the scored checks.
CREATE TABLE earlier_counts (week VARCHAR, rule INTEGER, followed BIGINT, violated BIGINT);

CREATE VIEW scored AS
FROM counts WHERE current AND NOT advisory AND rule IS NOT NULL UNION ALL BY NAME FROM earlier_counts;

-- Named as in an audit, so that score.sql, rules.sql and checks.sql serve both.
CREATE VIEW signals AS FROM counts WHERE current AND week = getvariable('week');
