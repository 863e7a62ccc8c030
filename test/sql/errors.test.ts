import { afterAll, describe, expect, test } from "vitest";
import { CostcError } from "../../src/runtime/errors.js";
import type { DialectName as Dialect } from "../../src/backends/index.js";
import { bindQuery, writeSql } from "../../src/sql/index.js";
import { Random } from "../../src/verify/random.js";
import { chain, large, nested } from "./sizes.js";
import { corpus, openTables } from "./support.js";

const { engine, catalog } = await openTables();
afterAll(() => engine.close());

async function refusal(text: string, dialect?: Dialect) {
  const error = await bindQuery(text, catalog, { dialect, file: "q.sql" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CostcError);
  return error as CostcError;
}

// `»` marks the place that the message must name.
const mistakes: [string, string, Dialect?][] = [
  ["SELECT »nme FROM emp", "unknown column `nme` | did you mean `name`?"],
  ["SELECT id\r\nFROM »emps", "unknown table `emps` | did you mean `emp`?"],
  ["SELECT »e.id FROM emp", "unknown table or alias `e`"],
  ["SELECT »emp.id FROM emp e", "unknown table or alias `emp`"],
  ["SELECT »z.* FROM a", "unknown table or alias `z`"],
  ["SELECT * EXCLUDE (»q) FROM a", "unknown column `q`"],
  ['SELECT id FROM emp WHERE name = »"Ann"', "use single quotes"],
  ["SELECT »x FROM a, b", "the column `x` is ambiguous | write `a.x` or `b.x`"],
  ["SELECT »a.x FROM a, b AS a", "ambiguous"],
  ["SELECT a.x, b.x FROM a, b ORDER BY »x", "ambiguous"],
  ["SELECT * FROM a JOIN b USING (»y)", "the right side of this join has no column `y`"],
  ["SELECT »z FROM a SEMI JOIN b USING (x)", "unknown column `z`"],
  ["SELECT * FROM a, (SELECT »a.x) s", "unknown table or alias `a`", "postgres"],
  ["SELECT * FROM a »RIGHT JOIN LATERAL (SELECT a.x) s ON TRUE", "cannot read the tables to its left"],
  ["SELECT x, »y FROM a GROUP BY x", "`y` must be in GROUP BY or inside an aggregate"],
  ["SELECT (SELECT z FROM b WHERE z = »y) FROM a GROUP BY x", "`y` must be in GROUP BY"],
  ["SELECT x FROM a WHERE »sum(y) > 1", "an aggregate cannot stand in WHERE"],
  ["SELECT sum(»max(y)) FROM a", "an aggregate cannot stand in another aggregate"],
  ["SELECT »count(*) FROM a GROUP BY 1", "an aggregate cannot stand in GROUP BY"],
  ["SELECT x FROM a WHERE »rank() OVER () = 1", "a window function cannot stand in WHERE"],
  ["SELECT »rank() FROM a", "needs OVER"],
  ["SELECT »sum(x, y) FROM a", "`sum` takes 1 argument, not 2"],
  ["SELECT sum(x) OVER »w FROM a", "unknown window `w`"],
  ["SELECT sum(x) OVER w FROM a WINDOW w AS (»w)", "defined by itself"],
  ["SELECT sum(x) OVER (ROWS »y PRECEDING) FROM a", "must be a constant"],
  ["SELECT sum(x) OVER (»ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM a", "ends before it starts"],
  ["SELECT grouping(»y) FROM a GROUP BY ROLLUP (x)", "GROUPING takes keys"],
  ["SELECT x FROM a ORDER BY »2", "ORDER BY 2 is not in the select list"],
  ["SELECT DISTINCT x FROM a ORDER BY »y", "can only use what is selected"],
  ["SELECT (»SELECT x, y FROM a)", "must give one column, but gives 2"],
  ["SELECT x FROM a UNION »SELECT x, z FROM b", "same number of columns"],
  ["VALUES (1), »(1, 2)", "same number of values"],
  ["SELECT * FROM a t(p, q, »r)", "`t` has 2 columns, but 3 names"],
  ["SELECT x FROM a LIMIT »-1", "constant whole number"],
  ["SELECT x FROM a WHERE »x", "expected a condition", "postgres"],
  ["SELECT »DATE '2001-02-30'", "there is no date 2001-02-30"],
  ["SELECT »CAST(x AS INTGER) FROM a", "unknown type `INTGER` | did you mean `integer`?"],
  ["SELECT »0x1F", "is not a number"],
  ["SELECT x,\n  »FROM a", "expected an expression, found `FROM`", "postgres"],
  ["SELECT (x »FROM a", "expected `)`"],
  ["SELECT x FROM a WHERE»", "found the end of the query"],
  ["SELECT * FROM a JOIN b »WHERE y = z", "expected ON or USING"],
  ["SELECT »'open", "never closed"],
  ["SELECT 1 »/* open", "never closed"],
  ["SELECT »`x` FROM a", "--dialect hive"],
  ["SELECT »‘x’", "use straight quotes"],
  ["S»\0E\0L\0", "not UTF-8"],
  ["»-- nothing", "there is no query here"],
  ["SELECT 1;\n»SELECT 2", "a second statement is not supported"],
  ["»DELETE FROM a", "DELETE is not supported"],
  [
    "WITH RECURSIVE »r AS (SELECT 1 UNION ALL SELECT * FROM r) SELECT * FROM r",
    "each of its columns needs a name",
  ],
  [
    "WITH RECURSIVE »r(n) AS (SELECT * FROM r) SELECT * FROM r",
    "must be a UNION whose first branch does not read it",
  ],
  [
    "SELECT (WITH RECURSIVE »r(n) AS (SELECT x UNION SELECT n FROM r) SELECT n FROM r) FROM a",
    "that reads an outer query is not",
  ],
  ["SELECT list_filter([x], »lambda v: v IN (SELECT z FROM b)) FROM a", "a subquery in a lambda is not"],
  ["SELECT * FROM a, b »USING SAMPLE 3", "USING SAMPLE after a join or a clause is not"],
  ["SELECT »percentile_disc((SELECT 0.5)) WITHIN GROUP (ORDER BY x) FROM a", "before WITHIN GROUP is not"],
  ["SELECT »(x::UNION(n INT), y) IN (SELECT 1, z FROM b) FROM a", "a union type in a row before IN is not"],
  ["SELECT * FROM a »ASOF JOIN b ON y > z", "ASOF is not"],
  ["SELECT * FROM a »PIVOT (sum(y) FOR x IN (1))", "PIVOT is not"],
  ["SELECT * FROM a UNION »BY NAME SELECT * FROM b", "BY NAME is not"],
  ["SELECT sum(x) OVER (ORDER BY x »GROUPS 1 PRECEDING) FROM a", "GROUPS is not"],
  ["SELECT x FROM a ORDER BY x FETCH FIRST 1 ROW »WITH TIES", "WITH TIES is not"],
  ["SELECT x FROM a LIMIT 10»%", "a LIMIT in percent is not"],
  ["SELECT »list(x) FROM (SELECT x FROM a ORDER BY y)", "`list` in the order of a subquery is not"],
  ["SELECT (SELECT »c.w.lower()) FROM c", "a function called after a dot is not"],
  ["SELECT »unnest({'p': x}) FROM a", "for a struct, name its fields"],
  ["SELECT x FROM »ONLY a", "ONLY is not", "postgres"],
  ["SELECT »TRANSFORM (x) USING 'cat' FROM a", "TRANSFORM is not", "hive"],
  ["SELECT x FROM a »FOR UPDATE", "FOR UPDATE is not"],
  ["SELECT random() AS r, »r + 1", "the volatile alias `r` is not"],
];

test.each(mistakes)("%s", async (marked, message, dialect) => {
  const error = await refusal(marked.replace("»", ""), dialect);
  expect(`${error.message} | ${error.help}`).toContain(message);
  const before = marked.slice(0, marked.indexOf("»")).split("\n");
  expect(error.place).toMatchObject({
    file: "q.sql",
    line: before.length,
    column: before.at(-1)!.length + 1,
  });
});

test("a byte order mark, CRLF, comments and semicolons change nothing", async () => {
  const saved = "\uFEFF-- title\r\nselect /* a /* nested */ note */ X\r\nFROM\u00a0A ;; -- end\r\n";
  expect(writeSql(await bindQuery(saved, catalog))).toBe(
    writeSql(await bindQuery("SELECT x FROM a", catalog)),
  );
});

test("a query with a token dropped or moved is bound or refused, and never crashes", async () => {
  const random = new Random(1);
  const below = (count: number) => random.below(count);
  let bound = 0;
  for (const text of corpus.flatMap(({ queries }) => queries)) {
    for (const dialect of ["duckdb", "postgres", "hive", "spark"] as const) {
      for (let round = 0; round < 4; round++) {
        const tokens = text.match(/\w+|'[^']*'|\S/g)!;
        const taken = tokens.splice(below(tokens.length), 1);
        if (round % 2) tokens.splice(below(tokens.length), 0, ...taken);
        const result = await bindQuery(tokens.join(" "), catalog, { dialect })
          .then((query) => writeSql(query, { target: dialect }))
          .catch((error) => error);
        if (typeof result === "string") bound++;
        else if (!/cannot be written in/.test(result.message))
          expect(result.place, `${tokens.join(" ")}\n${result.stack}`).toBeDefined();
      }
    }
  }
  expect(bound).toBeGreaterThan(100);
});

describe("limits", () => {
  const within = { ...large, "1,000 joined tables": chain(1000), "199 nested subqueries": nested(199) };
  test.each(Object.entries(within))("binds and writes %s", async (_, text) => {
    expect(writeSql(await bindQuery(text, catalog))).toMatch(/^(SELECT|WITH)/);
  });

  const doubling = (item: (index: number) => string) =>
    Array.from({ length: 40 }, (_, index) => item(index)).join(", ");
  test.each([
    ["tables", chain(1001), "1,000"],
    ["subqueries", nested(201), "200"],
    ["parentheses", `SELECT ${"(".repeat(100_000)}1`, "500"],
    ["a chain of operators", `SELECT 1${" + 1".repeat(100_000)}`, "500"],
    ["prefix operators", `SELECT ${"NOT ".repeat(100_000)}TRUE`, "500"],
    ["joins without ON", `SELECT 1 FROM a${" JOIN a".repeat(100_000)}`, "500"],
    ["EXCEPT", `SELECT 1${" EXCEPT SELECT 1".repeat(5000)}`, "1,200"],
    ["a cube", `SELECT 1 FROM a GROUP BY CUBE (${doubling((i) => `x + ${i}`)})`, "4,096"],
    [
      "aliases that double",
      `SELECT x AS c0, ${doubling((i) => `c${i} + c${i} AS c${i + 1}`)} FROM a`,
      "10,000",
    ],
    [
      "CASEs that double",
      `SELECT ${"CASE ".repeat(40)}x${" WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(40)} FROM a`,
      "1,000,000",
    ],
    [
      "CTEs that double",
      `WITH s0 AS (SELECT 1), ${doubling((i) => `s${i + 1} AS NOT MATERIALIZED (SELECT 1 FROM s${i}, s${i} t)`)} FROM s40`,
      "10,000",
    ],
  ])("refuses too much of %s", async (_, text, limit) => {
    expect((await refusal(text)).message).toMatch(new RegExp(`the limit is ${limit}$`));
  });
});
