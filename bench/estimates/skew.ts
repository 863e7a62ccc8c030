import { toCatalog } from "../../src/catalog/index.js";
import type { Engine } from "../../src/engines/engine.js";
import { openEngine } from "../../src/engines/index.js";
import { qError } from "../../src/lab/actual-rows.js";
import { bindQuery } from "../../src/sql/index.js";
import { Errors, loadEstimators } from "./models.js";

/** Each is a function of `u` and `v`, which are even between 0 and 1. */
const COLUMNS: Readonly<Record<string, string>> = {
  zipf: "floor(exp(u * ln(100000)))::INTEGER",
  steep: "floor(1 / (u + 0.0001))::INTEGER",
  scattered: "(floor(exp(u * ln(5000)))::INTEGER * 7919) % 10007",
  lognormal: "exp(2 * sqrt(-2 * ln(1 - u)) * cos(2 * pi() * v))",
  price: "round(1000 * pow(u, 6), 2)::DECIMAL(9, 2)",
  spike: "CASE WHEN v < 0.6 THEN 500 ELSE floor(u * 1000)::INTEGER END",
  clusters: "CASE WHEN v < 0.9 THEN floor(u * 300) ELSE 1000000 + floor(u * 50000) END::INTEGER",
  sparse: "CASE WHEN v < 0.7 THEN NULL ELSE floor(2000 * u * u * u)::INTEGER END",
  day: "DATE '2024-12-31' - floor(3650 * pow(u, 4))::INTEGER",
  word: "substr(md5(floor(exp(u * ln(20000)))::VARCHAR), 1, 8)",
};
const PROBES = 12;
const LEAST_SHARE = 0.01;

/** Equalities and ranges that keep at least 1% of a table of skewed columns, estimated from `analyze`. */
export async function skewErrors(rows: number, only?: string): Promise<Errors> {
  const engine = await openEngine({});
  const errors = new Errors();
  try {
    const columns = Object.entries(COLUMNS).map(([name, value]) => `${value} AS ${name}`);
    const even = (salt: string): string => `(hash(i, '${salt}') % 1000003) / 1000003`;
    await engine.execute(
      `CREATE TABLE t AS SELECT ${columns.join(", ")} FROM (SELECT ${even("u")} AS u, ${even("v")} AS v FROM range(${rows}) r(i))`,
    );
    const catalog = toCatalog({ version: 1, tables: await engine.analyze() });
    const estimators = [...(await loadEstimators())].filter(([name]) => (only ?? name) === name);
    for (const column of Object.keys(COLUMNS)) {
      const predicates = await predicatesOn(engine, column);
      const counts = await engine.query(
        `SELECT ${predicates.map((p) => `count(*) FILTER (${p})`).join(", ")} FROM t`,
      );
      for (const [i, predicate] of predicates.entries()) {
        const actual = Number(counts.rows[0]?.[i]);
        if (actual < LEAST_SHARE * rows) continue;
        const query = await bindQuery(`SELECT * FROM t WHERE ${predicate}`, catalog);
        for (const [name, planner] of estimators)
          errors.add(name, predicate, qError(planner.plan(query).root.rows, actual));
      }
    }
  } finally {
    await engine.close();
  }
  return errors;
}

/** The constants are values from random rows, and their neighbours 1% to 4% of the rows further on. */
async function predicatesOn(engine: Engine, column: string): Promise<string[]> {
  const starts = Array.from({ length: PROBES }, (_, i) => (0.013 + i * 0.618034) % 0.95);
  const points = starts.flatMap((start, i) => [start, start + 0.012 + 0.01 * (i % 4)]);
  const { rows, columns } = await engine.query(
    `SELECT unnest(quantile_disc(${column}, [${points.join(", ")}, 0.985])) FROM t`,
  );
  const prefix = { date: "DATE ", varchar: "" }[columns[0]?.type ?? ""];
  const values = rows.map(([value]) => (prefix === undefined ? String(value) : `${prefix}'${value}'`));
  return values.flatMap((value, i) => {
    const next = values[i + 1];
    const oneSided = (i % 2 === 0 ? ["=", "<", ">="] : ["=", "<=", ">"]).map(
      (op) => `${column} ${op} ${value}`,
    );
    if (i % 2 === 1 || next === undefined) return oneSided;
    return [
      ...oneSided,
      `${column} BETWEEN ${value} AND ${next}`,
      `${column} > ${value} AND ${column} < ${next}`,
    ];
  });
}
