const times = (count: number, item: (index: number) => string, separator: string) =>
  Array.from({ length: count }, (_, index) => item(index)).join(separator);

export const chain = (tables: number) =>
  `SELECT count(*) FROM ${times(tables, (i) => `emp t${i}`, ", ")} WHERE ${times(tables - 1, (i) => `t${i}.id = t${i + 1}.id AND t${i}.pay > 0`, " AND ")}`;

export const nested = (depth: number) =>
  `${"SELECT x + 1 AS x FROM (".repeat(depth)}SELECT x FROM a${") WHERE x > 0".repeat(depth)}`;

/** Large queries that are within the limits. */
export const large = {
  "an IN list of 10,000 values": `SELECT x FROM a WHERE x IN (${times(10_000, (i) => `${3 * i}`, ", ")})`,
  "500 branches of UNION ALL": times(500, (i) => `SELECT x + ${i} FROM a WHERE y = ${i % 7}`, " UNION ALL "),
  "500 branches of UNION": times(500, (i) => `SELECT x + ${i} FROM a WHERE y = ${i % 7}`, " UNION "),
  "2,000 terms of OR": `SELECT x FROM a WHERE ${times(2000, (i) => `x + y = ${3 * i}`, " OR ")}`,
  "2,000 terms of AND": `SELECT x FROM a WHERE ${times(2000, (i) => `x + y <> ${3 * i}`, " AND ")}`,
  "200 joined tables": chain(200),
  "100 nested subqueries": nested(100),
  "100 CTEs in a chain": `WITH s0 AS (SELECT x FROM a), ${times(100, (i) => `s${i + 1} AS (SELECT x + 1 AS x FROM s${i})`, ", ")} SELECT * FROM s100`,
  "a sum of 400 terms": `SELECT ${times(400, () => "x", " + ")} FROM a`,
  "2,000 rows of VALUES": `SELECT sum(n) FROM (VALUES ${times(2000, (i) => `(${i})`, ", ")}) v(n)`,
};
