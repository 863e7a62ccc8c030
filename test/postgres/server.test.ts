import { beforeAll, expect, test } from "vitest";
import { openEngine } from "../../src/engines/index.js";
import { loadTables } from "../../src/engines/tables.js";
import { plan, type PlannedQuery } from "../../src/lab/index.js";
import { loadVariant } from "../../src/lab/variant.js";
import { describeServer, ENDLESS } from "./support.js";

describeServer("a PostgreSQL server", (server) => {
  beforeAll(() =>
    server.engine.execute(`
      CREATE TYPE mood AS ENUM ('sad', 'ok');
      CREATE TABLE shops (id int PRIMARY KEY, "Name" text COLLATE "POSIX", code char(4), mood mood, tags text[]);
      CREATE TABLE sales (id bigint PRIMARY KEY DEFERRABLE, shop int NOT NULL REFERENCES shops, day date, other int)
        WITH (autovacuum_enabled = false);
      ALTER TABLE sales ADD FOREIGN KEY (other) REFERENCES shops NOT VALID;
      CREATE INDEX by_day ON sales (day DESC, shop) INCLUDE (other);
      CREATE UNIQUE INDEX partial ON sales (shop) WHERE id < 0;
      CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE heir () INHERITS (parent);
      CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id);
      CREATE TABLE part1 PARTITION OF parted DEFAULT;
      CREATE SCHEMA archive; CREATE TABLE archive.sales (id int);
      CREATE VIEW recent AS SELECT * FROM sales; CREATE SEQUENCE tickets;
      CREATE FUNCTION twice(int) RETURNS int IMMUTABLE STRICT LANGUAGE sql AS 'SELECT 2 * $1';
      INSERT INTO shops SELECT i, 'shop ' || i, 'ab', 'ok', '{{a},{b}}' FROM generate_series(0, 9) i;
      INSERT INTO parted SELECT generate_series(1, 500);
      INSERT INTO sales SELECT i, i % 10, DATE '2024-01-01' + greatest(0, i - 500) FROM generate_series(1, 1000) i;
      ANALYZE`),
  );

  test("gives its own statistics, and vouches only for what it enforces", async () => {
    const tables = await server.engine.analyze();
    const table = (name: string) => tables.find((one) => one.name === name && one.schema === "public")!;
    expect(table("sales")).toMatchObject({
      rows: 1000,
      pages: 6,
      primaryKey: undefined,
      foreignKeys: [{ columns: ["shop"], table: "shops", references: ["id"] }],
      unenforced: { primaryKey: ["id"], foreignKeys: [{ columns: ["other"] }] },
      indexes: [
        { name: "sales_pkey" },
        { columns: ["day", "shop"], descending: ["day"], include: ["other"] },
      ],
    });
    expect(table("sales").indexes!.some((index) => index.unique)).toBe(false);
    const day = table("sales").columns[2]!;
    expect(day).toMatchObject({
      distinct: 501,
      correlation: 1,
      common: [{ value: "2024-01-01", share: 0.5 }],
    });
    expect([day.uncommon![0], day.histogram![127], day.max]).toEqual([
      "2024-01-02",
      "2024-01-01",
      "2025-05-15",
    ]);
    expect(table("shops").columns.map(({ type }) => type)).toEqual([
      "integer",
      'varchar collate "POSIX"',
      "char(4)",
      "enum('sad', 'ok')",
      "text[]",
    ]);
    expect(table("parent")).toMatchObject({ primaryKey: undefined, unenforced: { primaryKey: ["id"] } });
    expect(table("parted")).toMatchObject({ rows: 500, primaryKey: ["id"] });
    expect(table("recent").volatile).toBe(true);
  });

  test("finds a bare name where the search path does", async () => {
    const engine = `${server.url}&options=-csearch_path%3Darchive,public`;
    const catalog = await loadTables({ engine, mentioned: [["sales"], ["public", "sales"]] });
    expect(catalog.tables.map(({ name, schema }) => [name, schema])).toEqual([
      ["sales", "archive"],
      ["public.sales", "public"],
    ]);
    expect(catalog.functions).toContainEqual(
      expect.objectContaining({ name: "twice", volatile: false, strict: true }),
    );
  });

  test("its settings start the params that stand for them", async () => {
    const catalog = await loadTables({
      engine: `${server.url}&options=-crandom_page_cost%3D1.5`,
      mentioned: [],
    });
    const params = async (text: string) => {
      const { planner, variant } = await loadVariant(text, { catalog });
      return planner.params(variant);
    };
    expect(await params("postgres")).toMatchObject({ random_page_cost: 1.5, work_mem: 4 * 2 ** 20 });
    expect(await params("postgres:random_page_cost=2")).toMatchObject({ random_page_cost: 2 });
  });

  test("runs a plan, and counts its rows", async () => {
    const queries = [
      { name: "q", sql: 'SELECT "Name", day FROM sales JOIN shops ON shop = shops.id WHERE shop < 3' },
    ];
    const catalog = await loadTables({ engine: server.url, mentioned: [["sales"], ["shops"]] });
    const [{ run, plan: best }] = (await plan({ queries, catalog, run: server })) as PlannedQuery[];
    expect(run.actualRows.get(best.root)).toBe(300);
  });

  test.each([
    "SELECT nextval('tickets')",
    "WITH gone AS (DELETE FROM sales RETURNING 1) SELECT * FROM gone",
    "COMMIT; DELETE FROM sales",
  ])("refuses to write: %s", async (sql) => {
    await expect(server.engine.query(sql)).rejects.toThrow(/read-only|multiple commands/);
    await expect(server.engine.time(sql)).rejects.toThrow(/read-only|syntax error/);
  });

  test("a setting lasts for one statement, and cannot allow writing", async () => {
    const shown = async (settings = {}) => (await server.engine.query("SHOW work_mem", { settings })).rows;
    expect(await shown({ work_mem: "9MB" })).toEqual([["9MB"]]);
    await server.engine.query("SELECT set_config('work_mem', '7MB', false)");
    expect(await shown()).toEqual([["4MB"]]);
    await expect(shown({ transaction_read_only: "off" })).rejects.toThrow(/before any query/);
  });

  test("a time-out and a signal end the query on the server", async () => {
    await expect(server.engine.time(ENDLESS, { timeoutMs: 50 })).rejects.toMatchObject({
      failure: "timeout",
    });
    const signal = AbortSignal.timeout(50);
    await expect(server.engine.query(ENDLESS, { signal })).rejects.toMatchObject({ failure: "cancelled" });
    expect((await server.engine.query("SELECT 1")).rows).toEqual([[1]]);
  });

  test.each(["SELECT $1::int", "DO $$ BEGIN RAISE connection_failure; END $$"])(
    "an error about some connection is not the loss of ours: %s",
    async (sql) => {
      await expect(server.engine.query(sql)).rejects.toMatchObject({ failure: "failed" });
      expect((await server.engine.query("SELECT 1")).rows).toEqual([[1]]);
    },
  );

  test("a lost connection and a refused login are named", async () => {
    const engine = await openEngine({ engine: server.url });
    const lost = { failure: "lost", message: expect.stringContaining("lost the connection to PostgreSQL") };
    await expect(
      engine.query("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(1)"),
    ).rejects.toMatchObject(lost);
    await expect(engine.query("SELECT 1")).rejects.toMatchObject(lost);
    await engine.close();
    await expect(openEngine({ engine: `${server.url}&user=hunter2&password=hunter2` })).rejects.toThrow(
      /refused the login: role "\*\*\*" does not exist/,
    );
  });
});
