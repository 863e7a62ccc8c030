import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { compile } from "../../src/compiler/build/index.js";
import { loadModel } from "../../src/compiler/load/index.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { bindQuery } from "../../src/sql/index.js";
import { modelOf, tables } from "../runtime/support.js";
import { folderWith } from "../support/folder.js";

const MAIN = 'import "./weights.cost"\noverride cost MapJoin { io = base * discount }\n';
const WEIGHTS = 'import "std/models/hive"\nparam discount = 0.5\n';

function project() {
  const folder = folderWith({ "main.cost": MAIN, "weights.cost": WEIGHTS })();
  const out = join(folder, "out");
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const contents = () =>
    Object.fromEntries(readdirSync(out).map((name) => [name, readFileSync(join(out, name), "utf8")]));
  return {
    folder,
    out,
    write,
    contents,
    build: (check = false) => compile(join(folder, "main.cost"), { out, check }),
  };
}

test("a build gives the same bytes in any folder", async () => {
  const [a, b] = [project(), project()];
  expect((await a.build()).written).toEqual(["weights.cost.ts", "main.cost.ts", "planner.ts"]);
  await b.build();
  expect(a.contents()).toEqual(b.contents());
});

test("a rebuild touches only what changed, and removes only its own leftovers", async () => {
  const { out, write, build } = project();
  await build();
  writeFileSync(join(out, "notes.cost.ts"), "// mine\n");
  const before = statSync(join(out, "planner.ts")).mtimeMs;
  write("weights.cost", WEIGHTS.replace("0.5", "0.7"));
  expect((await build()).written).toEqual(["weights.cost.ts"]);
  expect(statSync(join(out, "planner.ts")).mtimeMs).toBe(before);
  write("main.cost", 'import "std/models/hive"');
  expect((await build()).removed).toEqual(["weights.cost.ts"]);
  expect(existsSync(join(out, "notes.cost.ts"))).toBe(true);
});

test("a check finds a file that was edited by hand, and writes nothing", async () => {
  const { out, contents, build } = project();
  await build();
  expect((await build(true)).written).toEqual([]);
  writeFileSync(join(out, "main.cost.ts"), contents()["main.cost.ts"].replace("discount", "other"));
  const edited = contents();
  expect((await build(true)).written).toEqual(["main.cost.ts"]);
  expect(contents()).toEqual(edited);
});

test("a wrong model leaves the earlier output untouched", async () => {
  const { write, contents, build } = project();
  await build();
  const before = contents();
  write("weights.cost", WEIGHTS.replace("0.5", "5MB"));
  await expect(build()).rejects.toMatchObject({ diagnostics: [{ severity: "error" }] });
  expect(contents()).toEqual(before);
});

test("a file that costc did not generate stops the build before anything is written", async () => {
  const { out, contents, build } = project();
  mkdirSync(out);
  writeFileSync(join(out, "planner.ts"), "export const mine = 1;\n");
  await expect(build()).rejects.toThrow(/planner.ts exists, and costc did not generate it/);
  expect(contents()).toEqual({ "planner.ts": "export const mine = 1;\n" });
});

test("the cache notices an edit to an import", async () => {
  const { folder, write } = project();
  const discount = async () => (await loadModel(join(folder, "main.cost"))).params().discount;
  expect([await discount(), await discount()]).toEqual([0.5, 0.5]);
  write("weights.cost", WEIGHTS.replace("0.5", "0.7"));
  expect(await discount()).toBe(0.7);
});

test("names that JavaScript has taken, and comment marks, stay the user's", async () => {
  const planner = await modelOf(`import "std/models/hive"
    /// Ends early? */ throw 1; /*
    param __proto__ = 2
    param constructor = 3
    component toString: Number
    fn class(new: Number, this: Number): Number = { __proto__: new, constructor: this }.__proto__ * this
    metadata planning: Number = class(__proto__, constructor)
    physical Math { match Filter(input: class, where: match_) when match_.nonEmpty }
    cost Math { let delete = class.planning  toString = delete }
    disable FilterExec`);
  const plan = planner.plan(await bindQuery("SELECT c0 FROM t0 WHERE c1 = 1", tables([10])), {
    settings: { ["__proto__"]: "5" },
  });
  expect([plan.root.operator, plan.root.inputNames, plan.cost.toString]).toEqual(["Math", ["class"], 15]);
});

test("--watch survives an error, and follows an import", async () => {
  const { folder, out, write } = project();
  const words = [
    "--import",
    "tsx",
    "src/cli/main.ts",
    "build",
    join(folder, "main.cost"),
    "--out",
    out,
    "--watch",
  ];
  const child = spawn(process.execPath, words, { cwd: packageRoot });
  onTestFinished(() => void child.kill());
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  const hears = (pattern) => vi.waitFor(() => expect(said).toMatch(pattern), { timeout: 90_000 });
  await hears(/wrote .*planner.ts/);
  write("weights.cost", WEIGHTS.replace("0.5", "0.5 +"));
  await hears(/weights.cost:\d+:\d+ error/);
  write("weights.cost", WEIGHTS.replace("0.5", "0.25"));
  await hears(/wrote weights.cost.ts\n/);
  expect(readFileSync(join(out, "weights.cost.ts"), "utf8")).toContain("0.25");
});
