CREATE TEMP MACRO adherence(followed, violated) AS followed / nullif(followed + violated, 0);
-- Sorted first, so that the last digit does not depend on which thread finished when.
CREATE TEMP MACRO mean_of(rate) AS list_avg(list_sort(list(rate)));
