-- What does each brand of one aisle earn?
SELECT brand, sum(amount) AS revenue
FROM sales
JOIN products USING (product_id)
WHERE category = 'aisle 7'
GROUP BY brand
ORDER BY brand
