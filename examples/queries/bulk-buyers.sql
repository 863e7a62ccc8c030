-- Large domestic orders in one aisle.
SELECT brand, tier, count(*) AS orders
FROM sales
JOIN customers USING (customer_id)
JOIN products USING (product_id)
WHERE country = 'US' AND category = 'aisle 7' AND quantity >= 2
GROUP BY brand, tier
ORDER BY orders DESC, brand, tier
LIMIT 20
