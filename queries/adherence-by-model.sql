-- The score by the model that led each session.
SELECT * RENAME (value AS model) FROM adherence_by('model') ORDER BY sessions DESC, model
