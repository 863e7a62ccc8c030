-- Who shopped in the week before Christmas?
SELECT tier, count(*) AS visits
FROM sales
JOIN days USING (day_id)
JOIN customers USING (customer_id)
WHERE day BETWEEN DATE '2024-12-18' AND DATE '2024-12-24'
GROUP BY tier
ORDER BY tier
