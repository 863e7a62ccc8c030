-- Where in the shop do the best customers spend?
SELECT category, sum(amount) AS revenue
FROM sales
JOIN customers USING (customer_id)
JOIN products USING (product_id)
WHERE tier = 'platinum'
GROUP BY category
ORDER BY category
