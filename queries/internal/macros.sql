CREATE TEMP MACRO adherence(followed, violated) AS followed / nullif(followed + violated, 0);
