import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { checkCatalog, parseCatalog, toCatalog } from "../../src/catalog/index.js";
import { jsonSchema } from "../../src/catalog/reference.js";
import { formatDiagnostics } from "../../src/compiler/diagnostics.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { analyze } from "../../src/engines/analyze.js";
import { loadTables } from "../../src/engines/tables.js";
import { ab } from "../../src/lab/index.js";
import { bindQuery } from "../../src/sql/index.js";
import { checkTexts } from "../compiler/check/support.js";
import { folderWith } from "../support/folder.js";

const MODEL = `${import.meta.dirname}/statistics.cost`;
let planner;
beforeAll(async () => void (planner = await loadModel(MODEL)));

const text = (table = "", column = "", index = "") => `{ "tables": [{ "name": "t", ${table}
"indexes": [{ ${index} "columns": ["a"] }],
"columns": [{ ${column} "name": "a", "type": "int" }] }] }`;

async function seen(catalog, settings = {}) {
  const { root } = planner.plan(await bindQuery("SELECT a FROM t", catalog), { settings });
  return Object.fromEntries(root.terms.map(({ name, value }) => [name, value]));
}

describe("a declared statistic", () => {
  it("has its default, which may read params and its owner", async () => {
    const catalog = parseCatalog(text('"bytes": 4000, "latency": null,'), "c");
    const defaults = { wait: 5, pages: 4, files: -1, packed: 1, cold: 0, probes: 0, hashed: 0 };
    expect(await seen(catalog)).toEqual(defaults);
    expect(await seen(catalog, { usualWait: "2ns" })).toEqual({ ...defaults, wait: 2 });
  });

  it("is read from the catalog, also after JSON", async () => {
    const catalog = parseCatalog(
      text(
        '"latency": "20 ms", "pages": 7, "files": 3, "tier": "cold",',
        '"compression": 4,',
        '"method": "hash", "probes": ["1us", 0, "2ns"],',
      ),
      "c",
    );
    const values = { wait: 20e6, pages: 7, files: 3, packed: 4, cold: 1, probes: 1002, hashed: 1 };
    expect(await seen(catalog)).toEqual(values);
    expect(await seen(JSON.parse(JSON.stringify(catalog)))).toEqual(values);
  });

  it.each([
    [text('"latency": "20MB",'), 'must be a quantity such as "100ns", not the text "20MB"', 1, 40],
    [text('"latency": 20,'), "must be a quantity", 1, 40],
    [text('"tier": "tepid",'), 'one of "Hot", "Cold"', 1, 37],
    [text("", '"compression": "4",'), "must be a plain number", 3, 30],
    [text("", "", '"probes": ["1us", "1B"],'), "a list in which each item is a quantity", 2, 25],
    [text('"latncy": "1ms",'), "no field `latncy`", 1, 29],
  ])("is judged at its place (%#)", (written, message, line, column) => {
    const catalog = parseCatalog(written, "c.json");
    const place = expect.objectContaining({ file: "c.json", line, column });
    expect(() => checkCatalog(catalog, [planner])).toThrow(
      expect.objectContaining({ message: expect.stringContaining(message), place }),
    );
  });

  it("is never misread by a planner that is called directly", async () => {
    const catalog = toCatalog(JSON.parse(text("", '"compression": true,')));
    await expect(seen(catalog)).rejects.toThrow("`compression` of the column `t.a` must be a plain number");
  });

  it("may look like a misspelling, and be known to one side of a comparison", async () => {
    const catalog = parseCatalog(text('"rows": 1, "size": "3MB",'), "c");
    const warnings = [];
    const request = { catalog, queries: [{ name: "q", sql: "FROM t" }], onWarning: (w) => warnings.push(w) };
    await ab({ ...request, a: "hive", b: MODEL });
    expect(warnings).toEqual([]);
    await expect(ab({ ...request, a: "hive", b: "cout" })).rejects.toThrow("no field `size`");
  });

  it("joins what the data shows, and outlives an analysis", async () => {
    const at = folderWith({
      "data/t.csv": "a\n1\n2\n",
      "s.sql": "CREATE TABLE t (a int); CREATE INDEX by_a ON t USING hash (a)",
      "c.json": text('"latency": "1us", "latncy": 1,', '"compression": 4,', '"probes": ["2ns"],'),
    });
    const paths = { data: at("data"), schema: at("s.sql"), cache: at("cache") };
    for (const _ of ["before", "after"]) {
      const catalog = await loadTables({ ...paths, catalog: at("c.json") });
      expect(catalog.tables[0]).toMatchObject({ rows: 2, indexes: [{ name: "by_a" }] });
      expect(await seen(catalog)).toMatchObject({ wait: 1000, packed: 4, probes: 2, hashed: 1 });
      expect(() => checkCatalog(catalog, [planner])).toThrow(
        expect.objectContaining({ place: expect.objectContaining({ file: at("c.json"), line: 1 }) }),
      );
      await analyze({ ...paths, out: at("c.json") });
    }
  });

  it.each([
    ["statistic Tabel.a: Number = 1", "did you mean `Table`?"],
    ["statistic Table.a: Time = 1B", "must be a Time"],
    ["statistic Table.a: Time", "needs a value for when the catalog has none"],
    ["statistic Table.a: Column?", "a catalog cannot hold"],
    ["statistic Index.unique: Bool = true", "is built in"],
    ["statistic Column.width: Bytes = 1B", "hides the built-in"],
    ["statistic Table.a: Number = self.a", "may never end"],
    ["statistic Table.a: Bool?\nstatistic Table.a: Bool?", "defined twice"],
    ["override statistic Table.a: Bool?", "imports no statistic `Table.a`"],
    ["statistic Table.latency: Time = 0\nfn f(t: Table): Time = t.latncy", "did you mean `latency`?"],
    ["statistic Table.a: Bool = true\nfn f(c: Column): Bool = c.a", "no member `a`"],
    [
      "statistic Table.a: Bool = true\nrewrite R { match Scan(table) when table.a to self }",
      "may not read estimates",
    ],
  ])("is refused in %j", (model, message) => {
    expect(formatDiagnostics(checkTexts({ model }, { library: "detect" }).diagnostics)).toContain(message);
  });
});

it("ships the JSON Schema of today's format", () => {
  const shipped = JSON.parse(readFileSync(`${import.meta.dirname}/../../docs/catalog.schema.json`, "utf8"));
  expect(shipped).toEqual(jsonSchema());
  const table = shipped.properties.tables.items;
  expect(table.required).toEqual(["name", "columns"]);
  expect(table.properties.rows).toMatchObject({ type: ["number", "null"], minimum: 0 });
});
