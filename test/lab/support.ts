import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { comparison } from "../../src/backends/duckdb/driver/index.js";
import { parseCatalog } from "../../src/catalog/index.js";
import type { Engine } from "../../src/engines/engine.js";

export const CATALOG = "examples/catalog.json";
export const QUERIES = "examples/queries";
export const catalog = parseCatalog(readFileSync(CATALOG, "utf8"), CATALOG);

/** A log-normal factor about 1. */
export const noise = (random: () => number, sigma: number) =>
  Math.exp(sigma * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()));

/** Names files in a folder that lasts for one test file, and writes them if given text. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "costc-lab-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name: string, text?: string) => {
    if (text !== undefined) writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
}

/** An engine on which every query gives one row, 7, in 10 ms. */
export function scriptedEngine(script: Partial<Engine> = {}): Engine {
  return {
    target: "duckdb",
    description: "a scripted engine",
    comparison,
    execute: async () => {},
    query: async () => ({ columns: [{ name: "n", type: "integer" }], rows: [[7]] }),
    columns: async () => [{ name: "n", type: "integer" }],
    time: async () => 10,
    analyze: async () => [],
    close: async () => {},
    ...script,
  };
}
