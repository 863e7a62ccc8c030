-- Where do gold customers who pay at the till live?
SELECT country, count(*) AS visits, max(amount) AS largest
FROM sales
JOIN customers USING (customer_id)
WHERE channel = 'till' AND tier = 'gold'
GROUP BY country
ORDER BY visits DESC, country
LIMIT 10
