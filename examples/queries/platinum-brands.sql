-- The grocery brands that the best customers buy most.
SELECT brand, sum(quantity) AS units
FROM sales
JOIN products USING (product_id)
JOIN customers USING (customer_id)
WHERE tier = 'platinum' AND category = 'grocery'
GROUP BY brand
ORDER BY units DESC, brand
LIMIT 10
