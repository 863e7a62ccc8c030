// More members of each kind of mistake in cases/, over the tables of tables.sql.

const cross = <A, B>(as: A[], bs: B[], query: (a: A, b: B) => string) =>
  as.flatMap((a) => bs.map((b) => query(a, b)));

export const kinds = {
  "an aggregate over no rows": [
    ...cross(
      ["count(*)", "count(DISTINCT z) + 1", "coalesce(sum(z), 0)", "CASE WHEN max(z) IS NULL THEN 1 END"],
      ["b.x = a.x", "b.x < a.x", "b.x = a.x HAVING count(*) < 2", "b.x = a.x GROUP BY b.x"],
      (value, rest) => `SELECT x, (SELECT ${value} FROM b WHERE ${rest}) FROM a`,
    ),
    ...["0 = ", "0 IN ", "0 NOT IN ", "1 > ALL ", "EXISTS ", "NOT EXISTS "].map(
      (test) => `SELECT x FROM a WHERE ${test}(SELECT count(z) FROM b WHERE b.x = a.x HAVING count(*) < 3)`,
    ),
    "SELECT x, n FROM a, LATERAL (SELECT count(*) AS n FROM b WHERE b.x = a.x GROUP BY ROLLUP (z))",
    "SELECT a.x, count(*), count(z), sum(y) FROM a LEFT JOIN b ON a.x = b.x GROUP BY a.x",
    "SELECT count(*), count(v.y) FROM void v JOIN a ON a.x = v.x",
    "SELECT * FROM (SELECT count(*) AS n FROM a) WHERE FALSE",
    "SELECT count(*) FROM a WHERE x = 1 AND x = 2",
    "SELECT x, count(*) FROM a WHERE FALSE GROUP BY ROLLUP (x)",
  ],
  "NOT IN with NULLs": [
    ...cross(
      [
        "x FROM a WHERE x",
        "id FROM emp WHERE id",
        "e.id FROM emp e LEFT JOIN dept d ON d.id = e.boss WHERE d.id",
      ],
      [
        "z FROM b",
        "x FROM c",
        "x FROM void",
        "max(x) FROM void",
        "c.x FROM b LEFT JOIN c ON b.x = c.x",
        "x FROM c GROUP BY ROLLUP (x)",
      ],
      (outer, inner) => `SELECT ${outer} NOT IN (SELECT ${inner})`,
    ),
    ...cross(
      ["x NOT IN", "x <> ALL", "NOT x = ANY", "x < ALL"],
      [
        "SELECT x FROM a WHERE ?",
        "SELECT x, ? FROM a",
        "SELECT x FROM a WHERE y = 5 OR ?",
        "SELECT x FROM a WHERE (?) IS NULL",
      ],
      (test, query) => query.replace("?", `${test} (SELECT z FROM b WHERE b.x = a.y)`),
    ),
    "SELECT x FROM a WHERE x NOT IN (2, NULL) OR y NOT IN (1, 2)",
  ],
  "a WHERE that padded rows can pass": cross(
    ["LEFT", "RIGHT", "FULL"],
    [
      "y IS NOT DISTINCT FROM z",
      "y IS DISTINCT FROM z",
      "coalesce(z, 0) < 1",
      "b.x IS NULL",
      "z = 1 OR y = 5",
      "(z = 1) IS NOT TRUE",
      "CASE WHEN z > 0 THEN FALSE ELSE TRUE END",
      "y IN (z, 5)",
      "NOT (z = 1 AND y = 1)",
      "y NOT BETWEEN z AND 1",
      "greatest(z, y) > 1",
      "concat(z, '') = ''",
      "z NOT IN (SELECT x FROM void)",
    ],
    (join, where) => `SELECT * FROM a ${join} JOIN b ON a.x = b.x WHERE ${where}`,
  ),
  "an ON that reads the preserved side": [
    ...cross(
      ["LEFT", "FULL", "ANTI"],
      [
        "c.x = b.x AND y = 2",
        "c.x = b.x AND y = z",
        "c.x = a.x AND a.x = 3",
        "c.x = coalesce(b.x, 7)",
        "y = 2",
        "FALSE",
      ],
      (join, on) => `SELECT * FROM a LEFT JOIN b ON a.x = b.x ${join} JOIN c ON ${on}`,
    ),
    "SELECT * FROM a LEFT JOIN (b LEFT JOIN c ON c.x = b.x AND z = 2) ON a.x = coalesce(c.x, 2)",
    "SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.x = a.x AND y = 1)",
  ],
  "a LIMIT or OFFSET at the edge of its range": cross(
    [
      "emp",
      "(SELECT id FROM emp UNION ALL SELECT id + 10 FROM dept)",
      "(SELECT id FROM emp ORDER BY id LIMIT 4294967297 OFFSET 1)",
      "emp LEFT JOIN a ON x = id",
    ],
    [
      "LIMIT 4294967296 OFFSET 1",
      "LIMIT 2 OFFSET 4294967297",
      "LIMIT 4611686018427387903 OFFSET 2",
      "OFFSET 3",
      "LIMIT 2 OFFSET 2",
    ],
    (from, limit) => `SELECT id FROM ${from} ORDER BY id ${limit}`,
  ),
};
