import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import type { Scalar } from "../../../src/runtime/algebra/scalar.js";
import { makeValue } from "../../../src/runtime/algebra/value.js";
import { evaluate, fold } from "../../../src/runtime/algebra/scalars/fold.js";
import { compareValues } from "../../../src/runtime/algebra/scalars/index.js";
import type { Project } from "../../../src/runtime/algebra/operators.js";
import { valueType } from "../../../src/runtime/algebra/scalars/values.js";
import { bindQuery } from "../../../src/sql/index.js";
import { among, cast, cmp, column, fn, lit } from "./build.js";

async function bound(sql: string): Promise<Scalar> {
  const { root } = await bindQuery(`SELECT ${sql}`, { tables: [] });
  return (root as Project).define[0]!.value;
}

describe("evaluate", () => {
  const cases = [
    "9007199254740993 + 2",
    "9007199254740993 > 9007199254740992",
    "3000000000 - 2999999999",
    "0.1 + 0.2",
    "0.06 - 0.1",
    "1.50 * -3",
    "1.0 = 1",
    "2.0 / 3.0",
    "-7 // 2",
    "-7 % 2",
    "DATE '2000-01-31' + INTERVAL 1 MONTH",
    "DATE '2000-02-29' - INTERVAL 1 YEAR",
    "DATE '1999-12-31' + INTERVAL 25 HOUR",
    "DATE '1999-12-31' + 60",
    "CAST('2002-4-01' AS DATE)",
    "CAST(7 AS DECIMAL(7,2))",
    "year(DATE '2001-02-03')",
    "substr('abcdef', 2, 3)",
    "upper('a' || 'b')",
    "'😀' > 'ｚ'",
    "'abcabd' LIKE '%ab_'",
    "'a.c' LIKE 'a%b%'",
    "'a😀c' LIKE 'a_c'",
    "'😀😁' LIKE '%😁%%'",
    "'aab' LIKE '%ab'",
    "'' LIKE '%_'",
    "2 IN (1, NULL, 2)",
    "5 BETWEEN 1 AND 4",
    "NULL IS NOT DISTINCT FROM NULL",
  ];

  test("agrees with DuckDB, in value and in type", async () => {
    const connection = await (await DuckDBInstance.create()).connect();
    const reader = await connection.runAndReadAll(
      cases.map((sql) => `SELECT (${sql})::VARCHAR, lower(typeof(${sql}))`).join(" UNION ALL "),
    );
    connection.closeSync();
    const ours = (await Promise.all(cases.map(bound))).map((constant) => {
      const value = evaluate(constant)!;
      return [value.kind === "double" ? String(value.number) : value.text, valueType(value)];
    });
    expect(ours).toEqual(reader.getRows());
  });

  test.each<[string, Scalar]>([
    ["an overflow", fn("+", 2147483647, 1)],
    ["division by zero", fn("/", 1, 0)],
    ["a day that does not exist", cast("2001-02-29", "date")],
    ["a cast that rounds", cast(lit("decimal", "1.5"), "integer")],
    ["a cast out of range", cast(300, "tinyint")],
    ["text against a number", cmp("1", "Eq", 1)],
    ["a volatile function", fn("random")],
    ["a column", fn("+", column("x"), 1)],
  ])("leaves %s to the engine", (_, constant) => expect(evaluate(constant)).toBeUndefined());
});

test("fold gives NULL where SQL does, and keeps a cast that sets a type", () => {
  expect(fold(among(3, [1, null]))).toEqual({ kind: "Null", type: "boolean" });
  expect(fold(cmp(column("x"), "Lt", cast(null, "integer")))).toEqual({ kind: "Null", type: "boolean" });
  expect(fold(cast(5, "bigint"))).toBeUndefined();
});

test("timestamps compare to the microsecond, and with dates", () => {
  const at = (text: string) => makeValue("timestamp", text);
  expect(compareValues(at("2000-01-01 00:00:00.000001"), at("2000-01-01 00:00:00.000002"))).toBe(-1);
  expect(compareValues(makeValue("date", "2000-01-01"), at("2000-01-01 00:00:00"))).toBe(0);
});
