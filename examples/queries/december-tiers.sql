-- Last December's domestic revenue at the till, by tier.
SELECT tier, sum(amount) AS revenue
FROM sales
JOIN customers USING (customer_id)
JOIN days USING (day_id)
WHERE country = 'US' AND channel = 'till' AND year = 2024 AND month = 12
GROUP BY tier
ORDER BY tier
