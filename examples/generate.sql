-- Rows for schema.sql, the same on every run. Most columns are skewed: one value of each covers most rows.
-- The variable `sales` is the size of the shop: its products and customers grow in step.
CREATE MACRO per_sale(share) AS (getvariable('sales') * share)::INTEGER;
CREATE MACRO uniform(i, salt) AS (hash(i * 31 + salt) % 1000003) / 1000003;
CREATE MACRO skewed(i, salt, n, power) AS floor(n * uniform(i, salt) ** power)::INTEGER;

CREATE TABLE days AS
SELECT i::INTEGER AS day_id, DATE '2021-01-01' + i::INTEGER AS day,
       year(day)::INTEGER AS year, month(day)::INTEGER AS month
FROM range(1461) t(i);

CREATE TABLE stores AS
SELECT i::INTEGER AS store_id, 'city ' || i % 40 AS city,
       CASE WHEN i % 100 = 99 THEN 'airport' WHEN i % 10 = 9 THEN 'outlet' ELSE 'street' END AS format
FROM range(400) t(i);

CREATE TABLE products AS
SELECT i::INTEGER AS product_id, 'brand ' || skewed(i, 1, 500, 2) AS brand,
       CASE WHEN uniform(i, 2) < 0.8 THEN 'grocery' ELSE 'aisle ' || skewed(i, 3, 200, 1) END AS category
FROM range(per_sale(0.05)) t(i);

CREATE TABLE customers AS
SELECT i::INTEGER AS customer_id,
       CASE WHEN uniform(i, 4) < 0.9 THEN 'US' ELSE 'country ' || skewed(i, 5, 150, 1) END AS country,
       CASE WHEN uniform(i, 6) < 0.002 THEN 'platinum' WHEN uniform(i, 6) < 0.1 THEN 'gold' ELSE 'basic' END AS tier
FROM range(per_sale(0.3)) t(i);

CREATE TABLE sales AS
SELECT skewed(i, 7, 1461, 1) AS day_id, skewed(i, 8, 400, 1) AS store_id,
       skewed(i, 9, per_sale(0.05), 2) AS product_id, skewed(i, 10, per_sale(0.3), 1) AS customer_id,
       CASE WHEN uniform(i, 11) < 0.97 THEN 'till' ELSE 'partner ' || skewed(i, 12, 90, 1) END AS channel,
       1 + skewed(i, 13, 20, 4) AS quantity, (1 + 500 * uniform(i, 14) ** 3)::DECIMAL(9, 2) AS amount
FROM range(per_sale(1)) t(i);
