-- The average grocery purchase in outlets, by year.
SELECT year, avg(amount) AS basket
FROM sales
JOIN products USING (product_id)
JOIN stores USING (store_id)
JOIN days USING (day_id)
WHERE category = 'grocery' AND format = 'outlet' AND channel = 'till' AND month = 7
GROUP BY year
ORDER BY year
