-- What do domestic customers spend on groceries at airports?
SELECT city, count(*) AS visits, sum(amount) AS revenue
FROM sales
JOIN stores USING (store_id)
JOIN products USING (product_id)
JOIN customers USING (customer_id)
WHERE format = 'airport' AND category = 'grocery' AND country = 'US'
GROUP BY city
ORDER BY city
