-- Platinum customers who bought nothing in 2024.
SELECT country, count(*) AS customers
FROM customers c
WHERE tier = 'platinum'
  AND NOT EXISTS (
    SELECT 1 FROM sales s JOIN days d USING (day_id) WHERE s.customer_id = c.customer_id AND d.year = 2024
  )
GROUP BY country
ORDER BY customers DESC, country
