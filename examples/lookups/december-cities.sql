-- Last December's revenue, by city.
SELECT city, sum(amount) AS revenue
FROM sales
JOIN days USING (day_id)
JOIN stores USING (store_id)
WHERE year = 2024 AND month = 12
GROUP BY city
ORDER BY city
