-- Fills the two tables behind the views, once every row is in.
INSERT INTO owned FROM owners;
INSERT INTO findings FROM owned_findings;
