-- Every sale counts here, so an index is no help, and the planner should leave it unused.
SELECT year, sum(quantity) AS units
FROM sales
JOIN days USING (day_id)
GROUP BY year
ORDER BY year
