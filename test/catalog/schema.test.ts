import { expect, it } from "vitest";
import { toCatalog } from "../../src/catalog/index.js";
import { parseDeclarations, parseSchema, readSchema } from "../../src/catalog/schema/index.js";
import { describeShared, shared } from "../support/shared.js";

const parse = (text) => parseSchema(text, "s.sql");

it("reads a PostgreSQL dump", () => {
  const [sale, item] = parse(String.raw`
    \connect shop
    SET search_path = '';
    CREATE FUNCTION f() RETURNS void AS $$ CREATE TABLE no (a int); $$ LANGUAGE sql;
    CREATE TABLE public.sale (
      "Item ""Id""" integer NOT NULL REFERENCES item ON DELETE SET NULL,
      at timestamp(3) with time zone DEFAULT now(),
      note character varying(9) DEFAULT 'a,\'::character varying CHECK (note IS NOT NULL),
      tags text[]
    );
    create table item (id serial, key numeric(7, 2) unique, old int);
    ALTER TABLE item_id_seq OWNER TO me;
    ALTER TABLE ONLY public.item ADD CONSTRAINT item_pkey PRIMARY KEY (ID), ALTER COLUMN key SET NOT NULL;
    ALTER TABLE item ADD FOREIGN KEY (old) REFERENCES item (id) NOT VALID;
    CREATE UNIQUE INDEX some_rows ON item (old) WHERE old > 0;
    CREATE INDEX by_time ON public.sale USING btree (at DESC);`);
  expect(sale).toEqual({
    name: "sale",
    schema: "public",
    foreignKeys: [{ columns: ['Item "Id"'], table: "item", references: ["id"] }],
    indexes: [{ name: "by_time", columns: ["at"] }],
    columns: [
      { name: 'Item "Id"', type: "integer", nullable: false },
      { name: "at", type: "timestamp(3) with time zone" },
      { name: "note", type: "varchar(9)" },
      { name: "tags", type: "text[]" },
    ],
  });
  expect(item).toMatchObject({ primaryKey: ["id"], uniqueKeys: [["key"]] });
  expect(item.columns[1]).toEqual({ name: "key", type: "decimal(7,2)", nullable: false });
  expect(item.foreignKeys).toBeUndefined();
  expect(item.indexes.map(({ name }) => name)).toEqual(["item_key_key", "item_pkey"]);
});

it("reads Hive's and MySQL's tables", () => {
  const [hive, mysql] = parse(`
    CREATE EXTERNAL TABLE IF NOT EXISTS db.\`log\` (
      id BIGINT COMMENT 'it\\'s', m MAP<STRING, ARRAY<INT>>, PRIMARY KEY (id) DISABLE NOVALIDATE RELY)
    PARTITIONED BY (ds STRING) CLUSTERED BY (id) SORTED BY (id DESC) INTO 8 BUCKETS
    ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' TBLPROPERTIES ('a'='b')
    CREATE TABLE u (id int(11) unsigned NOT NULL AUTO_INCREMENT, KEY by_id (id), UNIQUE KEY one (id)) ENGINE=InnoDB;`);
  expect(hive).toMatchObject({
    name: "log",
    primaryKey: ["id"],
    partitionedBy: ["ds"],
    buckets: 8,
    bucketedBy: ["id"],
    sortedBy: [{ column: "id", descending: true }],
    columns: [{ type: "bigint" }, { type: "map<string, array<int>>" }, { name: "ds", type: "varchar" }],
  });
  expect(mysql).toMatchObject({
    columns: [{ type: "uinteger" }],
    indexes: [{ name: "by_id" }, { name: "one", unique: true }],
    uniqueKeys: [["id"]],
  });
});

it("keeps schemas apart", () => {
  const tables = parse(`
    CREATE SCHEMA archive; CREATE TABLE client (id int PRIMARY KEY);
    CREATE TABLE archive.client (code int PRIMARY KEY);
    CREATE TABLE archive.orders (a int REFERENCES archive.client, b int REFERENCES public.client, c int REFERENCES gone.client (id));
    SET search_path TO "$user", sales, public; CREATE TABLE orders (a int REFERENCES archive.client);
    USE old; CREATE TABLE orders (a int); ALTER TABLE sales.orders ADD PRIMARY KEY (a); DROP TABLE orders;`);
  expect(
    toCatalog({ tables }).tables.map(({ name, keys, foreignKeys }) => [
      name,
      keys,
      foreignKeys.map(({ table }) => table),
    ]),
  ).toEqual([
    ["client", [["id"]], []],
    ["archive.client", [["code"]], []],
    ["archive.orders", [], ["archive.client", "client"]],
    ["sales.orders", [["a"]], ["archive.client"]],
  ]);
});

it.each([
  ["(a int, PRIMARY KEY (a))", true],
  ["(a int, PRIMARY KEY (a) DISABLE NOVALIDATE)", false],
  ["(a int, PRIMARY KEY (a) DISABLE NOVALIDATE RELY) STORED AS ORC", true],
  ["(a int, PRIMARY KEY (a) ENABLE NOVALIDATE)", false],
  ["(a int, CONSTRAINT k PRIMARY KEY (a) NORELY)", false],
  ["(a int PRIMARY KEY NOT ENFORCED)", false],
  ["(a int PRIMARY KEY NOT ENFORCED RELY)", true],
  ["(a int NOT NULL DISABLE UNIQUE)", false],
  ["(a int NOT NULL RELY UNIQUE DISABLE)", false],
  ["(a int PRIMARY KEY CHECK (a > 0) DISABLE)", true],
  ["(a int PRIMARY KEY) USING delta", false],
  ["(a int); ALTER TABLE t WITH NOCHECK ADD PRIMARY KEY (a)", false],
  ["(a int PRIMARY KEY); CREATE TABLE heir (b int) INHERITS (t)", false],
])("relies on the key of %s: %s", (rest, relied) => {
  const [table] = toCatalog({ tables: parse(`CREATE TABLE t ${rest}`) }).tables;
  expect(table.keys).toEqual(relied ? [["a"]] : []);
});

it.each([
  [
    "CREATE TABLE t (a text COLLATE NOCASE.NOACCENT NOT NULL, b text)",
    ["varchar collate nocase.noaccent", "varchar"],
  ],
  ['CREATE TABLE t (a varchar(3) NOT NULL COLLATE pg_catalog."en-x-icu")', ['varchar(3) collate "en-x-icu"']],
  [
    "CREATE TABLE t (a text, b int, c text COLLATE utf8mb4_bin) DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci",
    ["varchar collate utf8mb4_general_ci", "integer", "varchar collate utf8mb4_bin"],
  ],
  ["CREATE TABLE t (a text, e enum('A','b')) ENGINE=InnoDB", ["varchar collate default", "enum('A','b')"]],
  [
    "CREATE TABLE t (a string, b string COLLATE UTF8_BINARY, c array<string>) DEFAULT COLLATION UTF8_LCASE",
    ["varchar collate utf8_lcase", "varchar", "array<string collate utf8_lcase>"],
  ],
  [
    "CREATE TYPE public.mood AS ENUM (\n'Sad',\n'ok'\n); CREATE TABLE t (a public.mood, b mood[])",
    ["enum('Sad', 'ok')", "enum('Sad', 'ok')[]"],
  ],
  ["CREATE TYPE m AS ENUM ('a'); CREATE TABLE t (a m); ALTER TYPE m ADD VALUE 'b'", ["m"]],
  [
    "CREATE DOMAIN d AS text COLLATE ci CHECK (VALUE > ''); CREATE DOMAIN n int NOT NULL; CREATE TABLE t (a d, b n)",
    ["varchar collate ci", "integer"],
  ],
  [
    "CREATE TYPE dates AS (a date, b date); CREATE TABLE t (a dates, b inet, c public.citext)",
    ['"dates"', "inet", "citext"],
  ],
])("reads the types of %s", (text, types) => {
  expect(toCatalog({ tables: parse(text) }).tables[0].columns.map(({ type }) => type)).toEqual(types);
});

it.each([
  [
    "FUNCTION public.f(a int) RETURNS double precision LANGUAGE sql IMMUTABLE STRICT AS $$ SELECT 1; $$",
    { kind: "scalar", type: "double", volatile: false, strict: true },
  ],
  [
    "OR REPLACE FUNCTION f() RETURNS numeric(7,2) AS 'x' LANGUAGE c STABLE",
    { kind: "scalar", type: "decimal(7,2)", volatile: false },
  ],
  ["FUNCTION f(a anyelement) RETURNS text[] AS $$ x $$", { kind: "scalar" }],
  ["FUNCTION Geo.F() RETURNS SETOF int AS $$ x $$", { name: "geo.f", kind: "generator" }],
  [
    "DEFINER=`a`@`b` FUNCTION f() RETURNS int NOT DETERMINISTIC RETURN stable",
    { kind: "scalar", type: "integer", volatile: true },
  ],
  ["AGGREGATE f(int) (SFUNC = g, STYPE = int)", { kind: "aggregate" }],
  ["TEMPORARY FUNCTION f AS 'com.example.F' USING JAR 'f.jar'", {}],
  ["MACRO f(strict) AS strict + sum(1)", {}],
  ["TEMPORARY MACRO f(strict int) strict + 1", {}],
  [
    "FUNCTION f(a int) RETURNS int IMMUTABLE AS 'x'; CREATE FUNCTION f(a text) RETURNS text AS 'x'",
    { kind: "scalar" },
  ],
])("reads CREATE %s", (text, record) => {
  expect(parseDeclarations(`CREATE ${text}`, "s.sql").functions).toEqual([{ name: "f", ...record }]);
});

it.each([
  ["CREATE TABLE t (a int b int)", "expected `,`", 23],
  ["CREATE TABLE t (a int NOT NULL b int)", "expected `,`", 32],
  ["CREATE TABLE t (a int, b int PRIMARY KEY (a))", "expected `,`", 30],
  ["CREATE TABLE t (a)", "the column's type", 17],
  ["CREATE TABLE t (a integr)", "no type `integr`", 19],
  ["CREATE TABLE t (a int; CREATE TABLE u (a int)", "never closed", 16],
  ["CREATE TABLE t (a int, PRIMARY KEY (b))", "no column `b`", 37],
  ["CREATE TABLE t (a int REFERENCES u)", "no table `u`", 34],
  ["CREATE TABLE t a int", "columns in brackets", 16],
  ["CREATE TABLE t LIKE u", "no table `u`", 21],
  ["CRATE TABLE t (a int)", "expected CREATE", 1],
  ["CREATE TABLE t (a int); ALTER TABLE t DROP COLUMN a", "DROP is not supported", 39],
])("refuses %s", (text, message, column) => {
  expect(() => parse(text)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(message),
      place: expect.objectContaining({ line: 1, column }),
    }),
  );
});

describeShared("the workloads' schemas", () => {
  it.each([
    ["tpch", 8],
    ["tpcds", 24],
    ["job", 21],
  ])("%s makes a catalog", async (name, count) => {
    const { tables } = toCatalog({ tables: readSchema(shared("workloads", name, "schema.sql")) });
    expect(tables).toHaveLength(count);
    expect(tables[0].keys).toHaveLength(1);
  });
});

it("gives a key the index that enforces it", () => {
  const tables = parseSchema(
    `CREATE TABLE a (x int PRIMARY KEY, y int CONSTRAINT one_y UNIQUE, z int, UNIQUE (y, z), UNIQUE KEY by_z (z));
     CREATE INDEX words ON a USING gin (z);
     CREATE TABLE b (x int, y int, PRIMARY KEY (x) DISABLE NOVALIDATE RELY, UNIQUE (y) NOT ENFORCED);
     CREATE TABLE c (x int, PRIMARY KEY (x)) STORED AS ORC;`,
    "s.sql",
  );
  expect(tables.map(({ indexes }) => indexes)).toEqual([
    [
      { name: "a_pkey", columns: ["x"], unique: true },
      { name: "one_y", columns: ["y"], unique: true },
      { name: "a_y_z_key", columns: ["y", "z"], unique: true },
      { name: "by_z", columns: ["z"], unique: true },
      { name: "words", columns: ["z"], method: "gin" },
    ],
    undefined,
    undefined,
  ]);
});

it.each([
  String.raw`a int COMMENT 'empty, or \'-\', if unknown', b int COMMENT 'the users\' ids (\'x\')', c int`,
  String.raw`a int COMMENT 'the users\' ids', b int COMMENT 'the owners\' ids', c int`,
  String.raw`a int COMMENT "5\" disks, it's said", b int COMMENT 'ends in \\', c int COMMENT '\''`,
  String.raw`a text DEFAULT '\', b text DEFAULT '\', c int`,
  String.raw`a text DEFAULT 'C:\', b text DEFAULT E'it\'s, ok', c text DEFAULT 'it''s'`,
])("loses no column to a backslash in %s", (columns) => {
  const [table] = parseSchema(`CREATE TABLE t (${columns});`, "s.sql");
  expect(table.columns.map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

it("copies by LIKE only what the system is known to copy", () => {
  const [, hive, , plain, all, , mysql] = parseSchema(
    `CREATE TABLE raw.h (a int NOT NULL, PRIMARY KEY (a) DISABLE RELY) PARTITIONED BY (d date) STORED AS ORC;
     CREATE EXTERNAL TABLE IF NOT EXISTS copy.h LIKE raw.h STORED AS PARQUET LOCATION '/x';
     CREATE TABLE p (a int PRIMARY KEY, b int REFERENCES p);
     CREATE TABLE plain (z int, LIKE p, y int);
     CREATE TABLE whole (LIKE p INCLUDING ALL);
     CREATE TABLE m (a int PRIMARY KEY, s text) ENGINE=InnoDB;
     CREATE TABLE m2 LIKE m;`,
    "s.sql",
  );
  expect(hive).toEqual({
    name: "h",
    schema: "copy",
    columns: [
      { name: "a", type: "integer" },
      { name: "d", type: "date" },
    ],
    partitionedBy: ["d"],
    unenforced: { primaryKey: ["a"], notNull: ["a"] },
  });
  expect(plain.columns.map(({ name, nullable }) => `${name} ${nullable}`)).toEqual([
    "z undefined",
    "a false",
    "b undefined",
    "y undefined",
  ]);
  expect([plain.primaryKey, all.foreignKeys]).toEqual([undefined, undefined]);
  expect(all).toMatchObject({ primaryKey: ["a"], indexes: [{ name: "whole_pkey" }] });
  expect(mysql).toMatchObject({ primaryKey: ["a"], columns: [{}, { type: "varchar collate default" }] });
});
