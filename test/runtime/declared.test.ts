import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { planner as duckdb } from "../../generated/std/models/duckdb/planner.js";
import {
  ab,
  bindQuery,
  fromJson,
  loadModel,
  loadTables,
  openEngine,
  toCatalog,
  toJson,
  verify,
  writeSql,
} from "../../src/index.js";
import { DIALECTS } from "../../src/backends/index.js";
import { checkModel } from "../../src/compiler/check/index.js";
import { TARGETS } from "../../src/compiler/check/logicals.js";
import { emitModel } from "../../src/compiler/build/typescript.js";
import { typeErrors } from "../support/typescript.js";
import { costc } from "../cli/support.js";
import { folderWith } from "../support/folder.js";
import { describeShared, shared } from "../support/shared.js";
import { modelOf, nodesOf } from "./support.js";

const fixture = join(import.meta.dirname, "fixtures/operators.cost");
const model = await loadModel(fixture);
const engine = await openEngine();
afterAll(() => engine.close());
await engine.execute(
  "CREATE TABLE items AS SELECT CAST(range AS INT) AS id, CAST(range % 3 AS INT) AS kind FROM range(1, 11)",
);
const catalog = toCatalog({
  tables: [
    {
      name: "items",
      rows: 10,
      primaryKey: ["id"],
      columns: ["id", "kind"].map((name) => ({ name, type: "integer" })),
    },
  ],
});

const bound = (sql, options = {}) => bindQuery(sql, catalog, { model, ...options });
const planned = async (sql) => model.plan(await bound(sql));
const rowsOf = async (query) =>
  (await engine.query(writeSql(query))).rows
    .map((row) => row.join(" "))
    .sort()
    .join(", ");
const operatorsOf = (plan) => nodesOf(plan.root).map(({ operator }) => operator);

const hidingItems = "(WITH items AS MATERIALIZED (SELECT 0 AS k) SELECT a.k FROM items a, items b) h";

test.each([
  ["SELECT id FROM Nearest(TABLE(items), id, 7, 3) WHERE id > 6", "7, 8"],
  ["SELECT items.id, distance FROM nearest(TABLE(items), id, -1.5, 2) ORDER BY id DESC LIMIT 1", "2 3.5"],
  ["SELECT n.x, d FROM Nearest(TABLE(SELECT id * 2 AS x FROM items), x, 3 + 4, 2, d) n", "6 1, 8 1"],
  ["SELECT count(*) FROM Nearest(TABLE(Nearest(TABLE(items), id, 1, 4, d)), id, 9, 9)", "4"],
  [
    "WITH c AS (SELECT id FROM items) SELECT a.id FROM Nearest(TABLE(c), id, 2, 1) a JOIN c ON c.id = a.id",
    "2",
  ],
  [
    "SELECT o.id, n.id FROM items o, Nearest(TABLE(SELECT id FROM items WHERE kind = o.kind), id, 0, 1) n WHERE o.id > 8",
    "10 1, 9 3",
  ],
  ["SELECT kind FROM Unique(TABLE(SELECT kind FROM items WHERE id > 2))", "0, 1, 2"],
  ["SELECT count(*) FROM Unique(TABLE(items))", "10"],
  ["SELECT * FROM Echo('it''s {text}', far, '2KB', TRUE, 7, -1)", "it's {text}|Far|2000|true|7|1"],
  ["SELECT s FROM items, Echo('', 'Near', '1B', FALSE, id + 1, NULL, s) WHERE id = 3", "|Near|1|false|4"],
  [
    "SELECT kind, n FROM Summary(TABLE(items), id > 1 AND id < 10, kind, (count(*) AS n, max(id) AS m), kind DESC)",
    "1 2, 2 3",
  ],
  [
    "SELECT a, b, c FROM Zip((TABLE(SELECT 1 AS a), TABLE(Zip((TABLE(SELECT max(id) AS b FROM items), TABLE(SELECT 3 AS c))))))",
    "1 10 3",
  ],
  ["SELECT max(id) FROM Read(items, [id, kind])", "10"],
  ["SELECT i.id, a.id FROM items i, Above(TABLE(items), id, i.id + 8) a", "1 10"],
  [`SELECT id FROM Above(TABLE(items), id, 9), ${hidingItems}`, "10"],
  [`SELECT size FROM Size(items), ${hidingItems}`, "10"],
  [`SELECT count(*) FROM items s TABLESAMPLE 100 ROWS, ${hidingItems}`, "10"],
  [
    `SELECT ${[
      [1, 0],
      [2, 0],
      [2, 1],
    ].map(([id, alias]) => `(SELECT sum(id) FROM First(TABLE(items), ${id}, '', '', '', ${alias}))`)}`,
    "1 3 6",
  ],
])("%s", async (sql, rows) => {
  const query = await bound(sql);
  const plan = model.plan(fromJson(toJson(query), catalog));
  expect([await rowsOf(query), await rowsOf(fromJson(toJson(plan), catalog).query)]).toEqual([rows, rows]);
});

test("an opaque operator that was built without SQL hands on all its input's columns", async () => {
  const planner = await modelOf(`import "std/models/cout"
    logical Pass(input: Rel) sql duckdb "SELECT * FROM {input}"
    physical PassExec { match Pass(input) }
    cost PassExec { }`);
  const query = await bindQuery("SELECT id FROM Pass(TABLE(items)) WHERE kind > 1", catalog, {
    model: planner,
  });
  const built = { ...query, root: { ...query.root, input: { ...query.root.input, carries: undefined } } };
  expect(query.root.input.kind).toBe("Extension");
  expect(writeSql(built)).toBe(writeSql(query));
});

test("an opaque operator has its input's estimates and its declared facts, and nothing passes it", async () => {
  const plan = await planned("SELECT DISTINCT id FROM Nearest(TABLE(items), id, 7, 3) WHERE id > 6");
  expect(operatorsOf(plan)).toEqual(["FilterExec", "NearestByHeap", "TableScan"]);
  expect(plan.root.inputs[0]).toMatchObject({ rows: 3, bindings: { target: 7, count: 3 } });
  expect((await planned("SELECT id FROM Unique(TABLE(items))")).root.rows).toBe(10);
  expect(() => writeSql(plan.query, { target: "spark" })).toThrow("Nearest cannot be written in Spark");
  expect(() => duckdb.plan(plan.query)).toThrow("does not declare the operator Nearest");
});

test("a list of inputs is matched, priced and rebuilt", async () => {
  const { root } = await planned(
    "SELECT 1 FROM Zip((TABLE(items), TABLE(Zip((TABLE(items a), TABLE(items b))))))",
  );
  const zip = nodesOf(root).find(({ operator }) => operator === "ZipExec");
  expect(zip.inputs.map(({ relations }) => relations.join())).toEqual(["items", "a", "b"]);
  expect(zip.bindings).toEqual({});
  expect(zip.total.cpu).toBeCloseTo(zip.cost.cpu + 6 * zip.inputs[0].total.cpu);
});

test("the code for these operators passes the strict type checker, and SQL can be given for each dialect", () => {
  const outDir = join(import.meta.dirname, "generated");
  const files = emitModel(checkModel(fixture).model, { outDir });
  expect(typeErrors(new Map(files.map(({ path, text }) => [join(outDir, path), text])))).toBe("");
  expect(TARGETS.map(({ name }) => name)).toEqual(DIALECTS);
});

test("scalar rules and pruning reach fields, and the meaning serves other models and targets", async () => {
  const sql = "SELECT n FROM Summary(TABLE(items), id > 1 + 1, kind, (count(*) AS n, max(id) AS m), kind)";
  const plan = await planned(sql);
  expect(writeSql(plan.query)).toMatch(/SELECT "kind", count\(\*\) AS "n" FROM .* WHERE \("id" > 2\)/);
  expect(writeSql(plan.query, { target: "postgres" })).toContain('GROUP BY "items"."kind"');
  expect(await rowsOf(duckdb.plan(await bound(sql)).query)).toBe(await rowsOf(plan.query));
  const read = await planned("SELECT kind FROM Read(items, (id, kind))");
  expect(read.query.root.reads.map(({ name }) => name)).toEqual(["kind"]);
  const options = { queries: [{ name: "q", sql }], catalog, run: { engine, runs: 1 } };
  for (const a of ["duckdb", "engine"])
    expect((await ab({ a, b: fixture, ...options })).queries[0].error).toBeUndefined();
});

test.each([
  ["Nearest(TABLE(items), id, 7)", 15, "Nearest takes 4 to 5 arguments, not 3"],
  ["Nearest(items, id, 7, 3)", 23, "`input` of Nearest takes TABLE(…)"],
  ["Nearest(TABLE(items), idd, 7, 3)", 37, "unknown column `idd`"],
  ["Nearest(TABLE(items), id + 1, 7, 3)", 37, "`point` of Nearest takes a column of its input"],
  [
    "Nearest(TABLE(items), id, '1); DROP TABLE items --', 3)",
    41,
    "`target` of Nearest takes a constant number",
  ],
  ["Nearest(TABLE(items), id, kind, 3)", 41, "takes a constant number"],
  ["Nearest(TABLE(items), id, 9007199254740993, 3)", 41, "takes a constant number"],
  ["Echo('', Middle, '1B', TRUE, 1)", 24, "takes one of Near, Far"],
  ["Echo('', Far, '1ms', TRUE, 1)", 29, "such as '10B'"],
  ["Summary(TABLE(items), TRUE, kind, id + 1 AS n, ())", 49, "`function(…) AS name`"],
  ["(WITH items AS (SELECT 1) SELECT * FROM Size(items)) s", 60, "but this is a CTE"],
  ["Nearst(TABLE(items))", 15, "the table function `Nearst`"],
])("%s is refused at its place", async (call, column, message) => {
  const error = await bound(`SELECT * FROM ${call}`).catch((thrown) => thrown);
  expect([error.message, error.place.column]).toEqual([expect.stringContaining(message), column]);
});

test.each([1.5, -1])("a Limit of %d rows is refused", async (count) => {
  const query = await bound(`SELECT * FROM First(TABLE(items), ${count}, '', '', '', 0)`);
  expect(() => writeSql(query, { target: "postgres" })).toThrow(`the plan has one of ${count}`);
});

test("a value of a property that no enforcer gives is named, at the enforcer's condition", async () => {
  const stuck = await modelOf(`import "std/models/duckdb"
    enum Device { Host, Gpu, Fpga }
    property device: Device = Host
    enforcer Upload for device { when wanted == Gpu }
    cost Upload { }
    override physical FilterExec { match Filter(input, where) require input.device = Fpga }`);
  const error = await bindQuery("SELECT id FROM items WHERE kind = 1", catalog)
    .then((query) => stuck.plan(query))
    .catch((thrown) => thrown);
  expect(error.message).toMatch(/nothing gives .*items.*Fpga; Upload needs `wanted == Gpu`/);
  expect(error.place.line).toBe(4);
});

test("an enforcer's node has what its `for` chose", async () => {
  const remote = await modelOf(`import "std/models/duckdb"
    enum Site { Local, East, West }
    property site: Site = Local
    enforcer Fetch for site { when wanted == Local for origin in [East, West] require input.site = origin }
    cost Fetch { }
    override physical TableScan { match Scan(table) provide site = West }`);
  const { root } = remote.plan(await bindQuery("SELECT id FROM items", catalog));
  expect([root.operator, root.bindings]).toEqual(["Fetch", { origin: "West" }]);
});

test("a model refuses an operator that it does not support, and no rule brings one in", async () => {
  const limited = await modelOf('import "std/models/duckdb"\ndisable logical Window');
  const plan = async (sql) => limited.plan(await bindQuery(sql, catalog));
  await expect(plan("SELECT rank() OVER (ORDER BY id) FROM items")).rejects.toThrow(
    "does not support Window",
  );
  const firsts =
    "SELECT (SELECT id FROM items WHERE kind = o.kind ORDER BY id LIMIT 1) FROM items o WHERE id < 3";
  expect(operatorsOf(duckdb.plan(await bindQuery(firsts, catalog)))).toContain("WindowExec");
  expect(await rowsOf((await plan(firsts)).query)).toBe("1, 2");
  const textbook = await loadModel(join(import.meta.dirname, "fixtures/textbook.cost"));
  const series = await bindQuery("SELECT * FROM range(3)", catalog);
  expect(() => textbook.plan(series)).toThrow("does not support Generate");
});

test("a rule can match an infix operator that has a record", async () => {
  const searching = await modelOf(`import "std/models/duckdb"
    logical Closest(input: Rel, point: Scalar, target: Scalar, count: Number)
      sql postgres "SELECT * FROM {input} ORDER BY {point} <=> {target} LIMIT {count}"
    rewrite FindClosest {
      match Limit(input: Project(input, define: [key]), order: [sort], count, offset: 0)
      when sort.column == key.column and not key.value.isVolatile
      for both in case key.value { Function("<=>" | "<#>", [point, target]) => { point, target }, _ => none }
      to Project(input: Closest(input, point: both.point, target: both.target, count), define: [key])
    }
    physical ClosestByIndex { match Closest }
    cost ClosestByIndex { }`);
  const plan = async (schema, symbol) => {
    const at = folderWith({ "schema.sql": `${schema}; CREATE TABLE docs (id int, embedding vector(2))` });
    const sql = `SELECT id FROM docs ORDER BY embedding${symbol}'[1,2]' LIMIT 5`;
    return searching.plan(
      await bindQuery(sql, await loadTables({ schema: at("schema.sql") }), { dialect: "postgres" }),
    );
  };
  const found = await plan("CREATE EXTENSION IF NOT EXISTS vector", "<=>");
  expect(writeSql(found.query, { target: "postgres" })).toContain(`ORDER BY "embedding" <=> '[1,2]' LIMIT 5`);
  const own = `CREATE FUNCTION dot(a vector, b vector) RETURNS float8 IMMUTABLE AS 'x' LANGUAGE c;
    CREATE OPERATOR public.<#> (LEFTARG = vector, RIGHTARG = vector, FUNCTION = public.dot)`;
  expect(operatorsOf(await plan(own, "<#>"))).toContain("ClosestByIndex");
  expect(operatorsOf(await plan("", "<#>"))).not.toContain("ClosestByIndex");
  await expect(plan("", "<=>")).rejects.toThrow("`<=>` in the postgres dialect");
});

test("verify runs an operator's SQL against its meaning, its facts and the rules that move through it", async () => {
  const at = folderWith({
    "wrong.cost": `import "./operators"
      logical Top(input: Rel, key: Column) means Limit(input, order: ascending([key]), count: 1, offset: 0)
        sql duckdb "SELECT * FROM {input} ORDER BY {key} LIMIT 2"
      logical Same(input: Rel) fact notNull = input.columns sql duckdb "FROM {input}"
      physical TopExec { match Top } cost TopExec { } physical SameExec { match Same } cost SameExec { }
      rewrite PushIntoNearest {
        match Filter(input: n @ Nearest(input), where)
        when where.columns within input.columns
        to n with { input: Filter(input, where) }
      }`,
  });
  copyFileSync(fixture, at("operators.cost"));
  const rules = ["PushIntoNearest", "Top", "UniqueExec", "Nearest.unique", "Same.notNull"];
  const verdicts = await verify(at("wrong.cost"), { rules, effort: 0.5 });
  expect(Object.fromEntries(verdicts.map(({ name, status }) => [name, status]))).toEqual({
    PushIntoNearest: "failed",
    Top: "failed",
    UniqueExec: "passed",
    "Nearest.unique": "passed",
    "Same.notNull": "failed",
  });
});

describeShared("nearest.cost", () => {
  test("works as its first lines say", async () => {
    const text = readFileSync(shared("cases/models/nearest.cost"), "utf8");
    const csv = `id\n${Array.from({ length: 20 }, (_, at) => at + 1).join("\n")}\n`;
    const at = folderWith({
      "nearest.cost": text,
      "q.sql": /SELECT .*/.exec(text)[0],
      "data/items.csv": csv,
    });
    const common = [at("q.sql"), "--model", at("nearest.cost"), "--data", at("data")];
    const plan = await costc("plan", ...common, "--why", "--run");
    expect(plan.stdout).toMatch(
      /FilterExec +id > 6.*NearestByHeap +point = id; target = 7; count = 3.*min\(count/s,
    );
    const { stdout } = await costc("plan", ...common, "--format", "sql");
    const data = await openEngine({ data: at("data") });
    expect((await data.query(stdout)).rows.flat().map(Number).sort()).toEqual([7, 8]);
    await data.close();
    expect((await costc("sweep", ...common, "--vary", "compareRow=1ns..1us")).status).toBe(0);
  });
});
