import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as logical from "../../src/compiler/library/logical.js";
import * as statistics from "../../src/compiler/library/statistics.js";
import * as runtime from "../../src/runtime/index.js";

const members = [...logical.members, ...statistics.members];

test("docs/library.md has every builtin", () => {
  const page = readFileSync(new URL("../../docs/library.md", import.meta.url), "utf8");
  const builtins = [...members, ...logical.records, ...statistics.records];
  const missing = builtins.filter(({ name, doc }) => !page.includes(`\`${name}`) || !page.includes(doc));
  expect(missing.map(({ name }) => name)).toEqual([]);
});

test("the runtime exports every function that a builtin compiles to", () => {
  const called = members.flatMap(({ code }) => /^rt\.(\w+)/.exec(code)?.[1] ?? []);
  expect(called.filter((name) => !(name in runtime))).toEqual([]);
});
