import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { changesFor } from "../../src/compiler/build/output.js";
import { emitOperators, OPERATORS_FOLDER } from "../../src/compiler/generate/operators.js";
import { locate } from "../../src/compiler/resolve/sources.js";
import * as methods from "../../src/runtime/lists/methods.js";
import * as short from "../../src/runtime/lists/short.js";
import { typeErrors } from "../support/typescript.js";

test("the standard operators' types and traversals are current: `npm run generate` writes them", async () => {
  expect(await changesFor(OPERATORS_FOLDER, emitOperators())).toMatchObject({ write: [], remove: [] });
});

test("a new standard operator gets its type and its traversals from its declaration", () => {
  const { path } = locate("std/operators", ".");
  const declaration =
    "logical Probe(outer: Rel, inner: Rel, kind: JoinKind, test: Scalar?, calls: [Call], by: [Ordering], flag: Column)";
  const files = emitOperators((file) =>
    file === path ? readFileSync(path, "utf8") + declaration : undefined,
  );
  expect(typeErrors(new Map(files.map((file) => [join(OPERATORS_FOLDER, file.path), file.text])))).toBe("");

  const source = files.find((file) => file.path === "traversals.ts")!.text;
  const module = { exports: {} };
  const { code } = transformSync(source, { loader: "ts", format: "cjs" });
  new Function("module", "require", code)(module, () => ({ ...methods, ...short }));
  const { inputsOf, withInputs, scalarsOf, mapScalars, listedColumns, mapColumns } = module.exports;
  const call = { column: "c", name: "sum", arguments: ["s", "t"], distinct: false, traits: "kept" };
  const node = {
    kind: "Probe",
    outer: "o",
    inner: "i",
    joinKind: "Left",
    test: "p",
    calls: [call],
    by: [[{ column: "k" }]],
    flag: "f",
  };
  const upper = (part) => part.toUpperCase();
  expect([inputsOf(node), scalarsOf(node), listedColumns(node)].join(" ")).toBe("o,i p,s,t c,k,f");
  expect(withInputs(node, ["O", "I"])).toEqual({ ...node, outer: "O", inner: "I" });
  expect(mapScalars(node, upper)).toEqual({
    ...node,
    test: "P",
    calls: [{ ...call, arguments: ["S", "T"] }],
  });
  expect(listedColumns(mapColumns(node, upper))).toEqual(["C", "K", "F"]);
  expect(mapScalars(node, (part) => part)).toBe(node);
});
