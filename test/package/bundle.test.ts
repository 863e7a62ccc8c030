import { execFile, execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { checkModel } from "../../src/compiler/check/index.js";
import { formatDiagnostics } from "../../src/compiler/diagnostics.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { casesIn, here } from "../compiler/check/support.js";

// The package as it is installed. Only the bundle has snapshots of the library, and a cache of compiled code.

const root = realpathSync(mkdtempSync(join(tmpdir(), "costc-test-")));
const at = (path) => join(root, path);
const node = (...args) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });
const costc = (...args) => node(at("dist/cli.js"), ...args);
const plan = (model) =>
  costc(
    "plan",
    "examples/queries/till-countries.sql",
    "--catalog",
    "examples/catalog.json",
    "--model",
    model,
  );

function edit(path, change) {
  const before = readFileSync(path, "utf8");
  onTestFinished(() => writeFileSync(path, before));
  writeFileSync(path, change(before));
}

beforeAll(() => {
  for (const path of ["package.json", "rules"])
    cpSync(join(packageRoot, path), at(path), { recursive: true });
  symlinkSync(join(packageRoot, "node_modules"), at("node_modules"), "junction");
  node("--import", "tsx", "src/bundle.ts", root);
  writeFileSync(at("mine.cost"), 'import "std/models/hive"\noverride cost MapJoin { io = base * 2 }');
});
afterAll(() => rmSync(root, { recursive: true }));

test("over snapshots, every model gets the diagnostics that it gets from source", () => {
  const models = ["pass", "fail"].flatMap((folder) => casesIn(folder).map((file) => here(folder, file)));
  const expected = models.map((model) => formatDiagnostics(checkModel(model).diagnostics));
  const script = `
    const { loadModel } = await import(process.argv[1]);
    const said = [];
    for (const model of process.argv.slice(2)) {
      let text = "";
      await loadModel(model, { onWarning: (warnings) => (text = warnings) }).catch((error) => (text = error.message));
      said.push(text);
    }
    console.log(JSON.stringify(said));`;
  const said = node("--input-type=module", "-e", script, at("dist/index.js"), ...models);
  expect(JSON.parse(said.replaceAll(`${root}/`, ""))).toEqual(expected);
});

test("a standard file is read from its snapshot, until it or one of its imports is edited", () => {
  const snapshot = at("dist/snapshots/std/physical/hive.bin");
  const whole = readFileSync(snapshot, "latin1");
  // V8 writes a string as a quote, its length and its letters.
  writeFileSync(snapshot, whole.replace('"\x07MapJoin', '"\x07MopJoin'), "latin1");
  onTestFinished(() => writeFileSync(snapshot, whole, "latin1"));
  expect(() => costc("check", at("mine.cost"))).toThrow("did you mean `MopJoin`?");

  edit(at("rules/std/estimates.cost"), (text) => `${text}\nparam novel = 2\n`);
  edit(at("mine.cost"), (text) => text.replace("2", "novel"));
  expect(costc("check", at("mine.cost"))).toContain("mine.cost");
});

test("an edit of the standard library is refused, and other line ends are no edit", () => {
  const path = at("rules/std/physical/hive.cost");
  edit(path, (text) => text.replaceAll("\n", "\r\n"));
  expect(plan("hive")).toContain("TableScan sales");
  appendFileSync(path, "param novel = 2");
  expect(() => plan("hive")).toThrow("a file of the standard library was changed");
});

test("a user's model plans, and the cache of compiled code grows with what runs", () => {
  const cache = () => statSync(at(`dist/cache/plan-${process.version}`));
  plan("hive");
  const first = cache();
  expect(plan(at("mine.cost"))).toContain("TableScan sales");
  const second = cache();
  plan("hive");
  expect(second.size).toBeGreaterThan(first.size);
  expect(cache().mtimeMs).toBe(second.mtimeMs);
});

test("the cache of compiled code is safe when damaged, stale, shared or unwritable", async () => {
  const help = costc("--help");
  const path = at(`dist/cache/help-${process.version}`);
  const whole = readFileSync(path);
  for (const damaged of [
    Buffer.alloc(0),
    whole.subarray(0, 5000),
    Buffer.from(whole).fill(255, 5000, 9000),
  ]) {
    writeFileSync(path, damaged);
    expect(costc("--help")).toBe(help);
    expect(readFileSync(path).equals(damaged)).toBe(false);
  }

  // V8 itself compares only the length of the code.
  edit(at("dist/commands.cjs"), (code) => code.replace("A compiler for", "A compilor for"));
  const runs = [1, 2, 3].map(() => promisify(execFile)(process.execPath, [at("dist/cli.js"), "--help"]));
  for (const { stdout } of await Promise.all(runs)) expect(stdout).toContain("A compilor for");
  expect(readdirSync(at("dist/cache")).filter((name) => name.startsWith("help"))).toHaveLength(1);

  rmSync(at("dist/cache"), { recursive: true });
  appendFileSync(at("dist/cache"), "a file, so that not even root can write in it");
  expect(costc("--help")).toContain("A compilor for");
});
