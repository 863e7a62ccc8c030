import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { emitModel } from "../../src/compiler/build/typescript.js";
import { checkModel } from "../../src/compiler/check/index.js";
import { emitFiles } from "../../src/compiler/emit/index.js";
import { print } from "../../src/compiler/load/print.js";
import { casesIn, here } from "./check/support.js";

const javaScript = (code) =>
  transformSync(code, {
    loader: "ts",
    minifyWhitespace: true,
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
  }).code;

test.each([
  ...casesIn("pass").map((file) => [file, here("pass", file), false]),
  ["operators.cost", here("../../runtime/fixtures/operators.cost"), false],
  ["hive-multiway", "hive-multiway", true],
  ["postgres", "postgres", true],
])("what a command runs is what `build` writes: %s", (_name, entry, standard) => {
  const { model } = checkModel(entry);
  const options = { outDir: here("out"), standard };
  expect(emitFiles(model, options).map(({ statements }) => javaScript(print(statements)))).toEqual(
    emitModel(model, options).map(({ text }) => javaScript(text)),
  );
});
