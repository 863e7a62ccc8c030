import { mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CATALOG, scratch } from "../lab/support.js";
import { costc } from "./support.js";

const file = scratch();
const SQL = "SELECT city, amount FROM sales JOIN stores USING (store_id) WHERE format = 'outlet'";
const run = (text: string, ...more: string[]) =>
  costc("test", file("a.plans", text), "--catalog", CATALOG, ...more);
const saved = () => readFileSync(file("a.plans"), "utf8");

test("the manual's case passes, however it is saved", async () => {
  const text = /```text\n(.*?)```/s.exec(readFileSync("docs/reference/testing.md", "utf8"))?.[1] as string;
  const retyped = text.replace("uses:", "Uses :").replaceAll("\n", " \n\n");
  for (const each of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, `# Notes\n\n${retyped}`])
    expect(await run(each)).toMatchObject({ status: 0, stdout: expect.stringContaining("1 case: 1 passed") });
});

test("--update fills in only the plans that a case has, and then they are held", async () => {
  const cases = [`# a\n${SQL}\n----\n`, `# b\nuses: MapJoin\n${SQL}\n`, `# c\n${SQL}\n----\nScan old\n`];
  expect((await run(cases.join("\n").replaceAll("\n", "\r\n"))).status).toBe(1);
  expect(await run(saved(), "--update")).toMatchObject({ status: 0 });
  const [a, b, c] = saved().split("\r\n\r\n");
  expect(a).toMatch(/----\r\nJoin.*---- physical\r\nMapJoin/s);
  expect(`${b}\r\n`).toBe(cases[1].replaceAll("\n", "\r\n"));
  expect(c).toMatch(/----\r\nJoin/);
  expect(c).not.toContain("physical");
  expect((await run(saved())).status).toBe(0);

  const { status, stdout } = await run(saved(), "--model", "hive:mapJoinLimit=1B");
  expect(status).toBe(1);
  expect(stdout).toMatch(/the physical plan changed:\n {2}- MapJoin.*\n {2}\+ CommonJoin/);
  expect(stdout).toContain("MapJoin is not in the plan");
});

test.each([
  ["fires: EliminateLimit", "EliminateLimit did not fire"],
  ["never: PushFilterIntoInnerJoin", "PushFilterIntoInnerJoin fired"],
  ["never: MapJoin", "MapJoin is in the plan"],
  ["never: MapJion", /a.plans:2:8 .*did you mean `MapJoin`/s],
  ["fires: MapJoin", "name it after `uses:`"],
  ["with: Slow", /a.plans:2:7 .*no weighting `Slow`/],
  ["fire: X", /a.plans:2:1 .*did you mean `fires:`/s],
])("`%s` fails its case, which is then not updated", async (line, message) => {
  const text = `# a\n${line}\n${SQL}\n----\n`;
  const { status, stdout, stderr } = await run(text, "--update");
  expect(stdout + stderr).toMatch(message);
  expect([status, saved()]).toEqual([1, text]);
});

test.each([
  "Scan old\n\nSelect city FROM stores",
  "\nselect city from stores",
  "Scan old\nnever: MapJoin",
  "Scan old\n  -- keep this",
  "Scan old\n#2 the next case",
])("--update deletes nothing that is no plan: %j", async (below) => {
  const text = `# a\n${SQL}\n----\n${below}`;
  const { status, stderr } = await run(text, "--update");
  expect(stderr).toContain(`a.plans:${text.split("\n").length}:1 error: this line is no part of the plan`);
  expect([status, saved()]).toEqual([1, text]);
});

test("a bad query has its line in the file, and does not stop the rest", async () => {
  const { stdout } = await run(`# a\n${SQL}\n\n# b\nuses: MapJoin\nSELECT town FROM stores\n\n# c\n${SQL}`);
  expect(stdout).toMatch(/a.plans:6:8 error: .*town.*2 passed, 1 failed/s);
});

test("a wrong rule fails on the data", async () => {
  mkdirSync(file("data"));
  file("data/t.csv", "n\n1\n2\n");
  const model = file(
    "wrong.cost",
    'import "std/models/cout"\nrewrite DropFilter { match Filter(input) to input }',
  );
  const cases = file("rows.plans", "# a\nfires: DropFilter\nSELECT n FROM t WHERE n > 1");
  const { status, stdout } = await costc("test", cases, "--model", model, "--data", file("data"));
  expect([status, stdout]).toEqual([1, expect.stringMatching(/other rows.*A has 1 row and B 2/)]);
});

test("the starter project's tests pass", async () => {
  await costc("init", file("demo"));
  const tables = ["--data", file("demo/data"), "--schema", file("demo/schema.sql")];
  const { stdout } = await costc("test", file("demo"), "--model", file("demo/model.cost"), ...tables);
  expect(stdout).toContain("3 cases: 3 passed");
});
