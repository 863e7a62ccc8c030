import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withTables } from "../../src/compiler/generate/reference.js";
import { members, records, variants } from "../../src/compiler/library/index.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { emitModel } from "../../src/compiler/build/typescript.js";
import { checkTexts, here } from "../compiler/check/support.js";
import { typeErrors } from "../support/typescript.js";

const page = readFileSync(join(packageRoot, "docs/reference/library.md"), "utf8").replaceAll("\r\n", "\n");

test("docs/reference/library.md is current: `npm run generate` writes its tables", async () => {
  expect(page).toBe(await withTables(page));
});

test("a builtin that no table lists is an error", async () => {
  await expect(withTables(page.replace("<!-- Rel -->", ""))).rejects.toThrow("members of Rel");
});

test("the runtime implements each builtin with the types that it declares", () => {
  const typed = (fields) => fields.map(([name, type]) => `${name}: ${type}`).join();
  const names = (fields) => fields.map(([name]) => name).join();
  const uses = [
    ...members.map(({ on, name, parameters, returns }) => {
      const use = parameters ? `${name}(${names(parameters)})` : name;
      if (on === undefined) return `(${typed(parameters)}): ${returns} = ${use}`;
      const isOperator = on === "Scan" || on === "CteScan";
      const head = `(${typed([["x", isOperator ? "Rel" : on], ...(parameters ?? [])])}): ${returns}`;
      return isOperator
        ? `${head.replace(/\??$/, "?")} = case x { y @ ${on} => y.${use}, _ => none }`
        : `${head} = x.${use}`;
    }),
    ...records.flatMap(({ name, fields }) => [
      `(${typed(fields)}): ${name} = { ${names(fields)} }`,
      ...fields.map(([field, type]) => `(x: ${name}): ${type} = x.${field}`),
    ]),
    ...variants.map(
      ({ of, name, fields }) => `(${typed(Object.entries(fields))}): ${of} = ${name}(${Object.keys(fields)})`,
    ),
  ];
  const text = ['import "std/models/cout"', ...uses.map((use, i) => `fn _use${i}${use}`)].join("\n");
  const { model, diagnostics } = checkTexts({ main: text });
  expect(diagnostics.map(({ message }) => message)).toEqual([]);
  const files = emitModel(model!, { outDir: here("out") });
  expect(typeErrors(new Map(files.map((file) => [join(here("out"), file.path), file.text])))).toBe("");
});
