-- The recordings that go into digests, with whose they are and the project's name in the team config.
CREATE OR REPLACE TEMP TABLE digest_recordings (recording VARCHAR, person VARCHAR, project VARCHAR);
CREATE OR REPLACE TEMP MACRO iso_week(time, zone) AS strftime(timezone(zone, timezone('UTC', time)), '%G-W%V');
