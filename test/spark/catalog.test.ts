// Against a real Spark: test/spark/local.sh run npx vitest run test/spark
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openSpark } from "../../src/backends/spark/driver/index.js";
import { importInto } from "../../src/catalog/import/index.js";
import { readCatalog } from "../../src/catalog/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { loadTables } from "../../src/engines/tables.js";
import { bindQuery, tablesNamedIn, writeSql } from "../../src/sql/index.js";
import { folderWith } from "../support/folder.js";

const url = process.env.COSTC_SPARK_URL;
const [SHOP, ARCHIVE] = ["shop", "archive"].map((name) => `costc_${name}_${process.pid}`);
const engine = url?.replace(/\/\w*$/, `/${SHOP}`);

describe.skipIf(!url)("Spark's tables (needs COSTC_SPARK_URL)", { timeout: 300_000 }, () => {
  let spark;

  beforeAll(async () => {
    spark = await openSpark(url);
    const wide = Array.from({ length: 30 }, (_, n) => `f${n}: INT`).join(", ");
    for (const sql of [
      `CREATE DATABASE ${SHOP}`,
      `CREATE DATABASE ${ARCHIVE}`,
      `USE ${SHOP}`,
      "CREATE TABLE orders USING parquet PARTITIONED BY (day) AS SELECT id, 1 AS day FROM range(3)",
      `CREATE TABLE ${ARCHIVE}.orders USING parquet AS SELECT id FROM range(1, 9)`,
      `CREATE TABLE odd (a STRING COLLATE UTF8_LCASE, b CHAR(2), v VARIANT, s STRUCT<${wide}, z: STRING COLLATE UNICODE>) USING parquet`,
      "CREATE VIEW lucky AS SELECT id FROM orders WHERE rand() < 0.5",
    ])
      await spark.execute(sql);
  }, 300_000);

  afterAll(async () => {
    for (const name of [SHOP, ARCHIVE]) await spark.execute(`DROP DATABASE ${name} CASCADE`);
    await spark.close();
  });

  test("are read as the queries name them, and written to only on request", async () => {
    const query = `SELECT count(*) FROM orders a JOIN ${ARCHIVE}.orders b ON a.id = b.id`;
    const mentioned = [...tablesNamedIn(query, "spark"), [SHOP, "orders"], ["nowhere", "orders"]];
    const stored = async () => JSON.stringify((await spark.query("DESCRIBE EXTENDED orders id")).rows);
    const before = await stored();
    const catalog = await loadTables({ engine, mentioned });
    expect(catalog.tables.map(({ name }) => name)).toEqual(["orders", `${ARCHIVE}.orders`]);
    expect(await stored()).toBe(before);

    const plan = (await loadModel("hive")).plan(await bindQuery(query, catalog, { dialect: "spark" }));
    const sql = writeSql(plan.query, { target: "spark" });
    expect((await spark.query(sql)).rows).toEqual([[2]]);
    expect(await spark.departures(sql, plan)).toEqual([]);

    const { tables } = await loadTables({ engine, mentioned, analyze: true });
    expect(tables.map(({ columns }) => columns[0].stats.ndv)).toEqual([3, 8]);
  });

  test("keep their schemas and types in a catalog", async () => {
    const out = folderWith()("c.json");
    await analyze({ engine, out, tables: ["odd", "lucky", `${ARCHIVE}.orders`] });
    const catalog = await readCatalog(out);
    const [odd, lucky] = catalog.tables;
    expect(odd.columns.map(({ type }) => type)).toEqual([
      "varchar collate utf8_lcase",
      "char(2)",
      "variant",
      expect.stringMatching(/z:string collate unicode>$/),
    ]);
    expect(lucky.volatile).toBe(true);
    await expect(bindQuery("FROM orders", catalog)).rejects.toThrow("unknown table");
  });

  test("that Spark cannot analyze are measured by a query", async () => {
    // A JDBC catalog's tables are of the same kind as Delta's and Iceberg's.
    for (const sql of [
      "SET spark.sql.catalog.lake=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog",
      `SET spark.sql.catalog.lake.url=jdbc:derby:memory:${SHOP};create=true`.replace(/=(.*)/, "=`$1`"),
      "CREATE TABLE lake.APP.ORDERS (id INT)",
      "INSERT INTO lake.APP.ORDERS VALUES (4), (7), (NULL)",
    ])
      await spark.execute(sql);
    const [table] = await spark.analyze({ tables: ["lake.APP.orders"] });
    const column = { type: "integer", distinct: 2, nulls: 1, min: 4, max: 7 };
    expect(table).toMatchObject({ schema: "lake.APP", rows: 3, columns: [column] });
  });

  test("are described alike as text and as JSON", async () => {
    await spark.execute(`CREATE TABLE kinds (p DECIMAL(7,2), s STRING COLLATE UTF8_LCASE, m MAP<STRING, ARRAY<INT>>,
      r STRUCT<t: TIMESTAMP>, n TIMESTAMP_NTZ, i INTERVAL DAY TO SECOND, b BINARY, day DATE, h INT)
      USING parquet PARTITIONED BY (day, h) CLUSTERED BY (p) SORTED BY (n) INTO 2 BUCKETS`);
    await spark.execute("INSERT INTO kinds (p, day, h) VALUES (1, DATE '2024-12-31', 7)");
    await spark.analyze({ tables: ["kinds"], columns: ["p"] });
    const read = async (sql) => {
      const text = (await spark.query(sql)).rows.map((row) => row.join("\t")).join("\n");
      return importInto({ tables: [] }, "t", [{ path: "d", text }]).table;
    };
    for (const what of ["kinds", "kinds PARTITION (day = '2024-12-31', h = 7)", "lucky"])
      expect(await read(`DESCRIBE EXTENDED ${what} AS JSON`)).toMatchObject(
        JSON.parse(JSON.stringify(await read(`DESCRIBE EXTENDED ${what}`))),
      );
  });

  test("have statistics within a partition", async () => {
    const [{ partitions }] = await spark.analyze({ tables: ["orders"], partition: { day: "1" } });
    expect(partitions).toMatchObject([
      { values: [1], rows: 3, columns: [{ name: "id", distinct: 3, max: 2 }] },
    ]);
  });

  test("that are views have Spark's estimate, or are measured", async () => {
    await spark.execute(`ANALYZE TABLE ${ARCHIVE}.orders COMPUTE STATISTICS FOR ALL COLUMNS`);
    await spark.execute(`CREATE VIEW named AS SELECT id, concat('n', id) AS name FROM ${ARCHIVE}.orders`);
    const [estimated] = (await loadTables({ engine, mentioned: [["named"]] })).tables;
    expect(estimated).toMatchObject({ rows: 8, bytes: expect.any(Number) });
    const [measured] = await spark.analyze({ tables: ["named"] });
    expect(measured).toMatchObject({
      rows: 8,
      columns: [
        { min: 1, max: 8 },
        { distinct: 8, width: 2 },
      ],
    });
  });

  test("a statement is timed to its last row only with lazy results off", async () => {
    const failing = "SELECT raise_error(CAST(id AS STRING)) FROM range(2)";
    await expect(spark.time(failing)).rejects.toThrow();
    await spark.execute("SET spark.sql.thriftServer.incrementalCollect=true");
    await expect(spark.time(failing)).resolves.toBeGreaterThan(0);
    await spark.execute("SET spark.sql.thriftServer.incrementalCollect=false");
    await expect(spark.time(failing)).rejects.toThrow();
  });
});
