import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { compile } from "../../src/compiler/build/index.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { tables } from "../runtime/support.js";
import { folderWith } from "../support/folder.js";

const PROGRAM = `
  import { make, PlanBuilder } from "costc/runtime";
  import { planner } from "./generated/planner.js";

  globalThis.planFor = (catalog) => {
    const builder = new PlanBuilder(catalog);
    const [big, small] = [builder.scan("t0"), builder.scan("t1")];
    const on = [make.Compare("Eq", make.Ref(big.column("c0")), make.Ref(small.column("c0")))];
    const root = { kind: "Join", left: small.scan, right: big.scan, joinKind: "Inner", on, mark: undefined };
    const plan = planner.plan({ root, output: [{ name: "c1", column: big.column("c1") }], order: [] });
    return [plan.root.operator, ...plan.root.inputs.map((input) => input.relations.join())];
  };`;

test("a generated planner bundles without Node's modules, and plans in a browser", async (context) => {
  const path = folderWith({ "page.js": PROGRAM });
  await compile(join(packageRoot, "examples/starter/model.cost"), { out: path("generated") });
  const { outputFiles, metafile } = await build({
    entryPoints: [path("page.js")],
    bundle: true,
    write: false,
    metafile: true,
    platform: "browser",
    tsconfig: join(packageRoot, "tsconfig.json"),
  });
  expect(Object.keys(metafile.inputs).filter((input) => input.includes("node_modules"))).toEqual([]);

  const executablePath = execFileSync("sh", ["-c", "command -v chromium || true"], {
    encoding: "utf8",
  }).trim();
  if (!executablePath) context.skip("no chromium on PATH");
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const plan = await page.evaluate((catalog) => globalThis.planFor(catalog), tables([1e9, 1e6]));
  expect(plan).toEqual(["BloomJoin", "t0", "t1"]);
});
