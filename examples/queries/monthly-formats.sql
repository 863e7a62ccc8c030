-- Revenue by month and kind of store.
SELECT year, month, format, sum(amount) AS revenue
FROM sales
JOIN days USING (day_id)
JOIN stores USING (store_id)
GROUP BY year, month, format
ORDER BY year, month, format
