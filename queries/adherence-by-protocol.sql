-- The score with the protocol loaded, replaced by a DOJO.md, or not seen.
SELECT * RENAME (value AS protocol) FROM adherence_by('protocol') ORDER BY protocol
