import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "../../grammar/parser.js";
import { formatDiagnostics } from "../../src/compiler/diagnostics.js";
import { packageRoot } from "../../src/compiler/package-root.js";
import { typeErrors } from "../support/typescript.js";
import { checkTexts } from "./check/support.js";

const docs = readdirSync(join(packageRoot, "docs"), { recursive: true }).map((file) => `docs/${file}`);
const pages = ["README.md", "CHANGELOG.md", ...docs].filter((page) => page.endsWith(".md"));

const blocks = pages.flatMap((page) => {
  const text = readFileSync(join(packageRoot, page), "utf8");
  return [...text.matchAll(/^ *```cost( fragment)?\n([^]*?)^ *```/gm)].map((match) => ({
    place: `${page}:${text.slice(0, match.index).split("\n").length}`,
    isFragment: match[1] !== undefined,
    code: match[2]!,
  }));
});

test.each(blocks.filter(({ isFragment }) => !isFragment))("the example at $place compiles", ({ code }) => {
  expect(formatDiagnostics(checkTexts({ example: code }, { library: "detect" }).diagnostics)).toBe("");
});

test.each(blocks.filter(({ isFragment }) => isFragment))("the fragment at $place parses", ({ code }) => {
  const readings = [code, `physical P {\n${code}}`, `param p = ${code}`, `param p = case p {\n${code}}`];
  expect(
    readings.some((text) => parse(text).problems.length === 0),
    parse(code).problems[0]?.message,
  ).toBe(true);
});

test("every link leads to a file, and to a heading in it", () => {
  const prose = (path) => readFileSync(path, "utf8").replace(/^ *```[^]*?^ *```/gm, "");
  const anchors = (path) =>
    [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) => {
    const path = join(packageRoot, page);
    return [...prose(path).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(target) || (anchor !== undefined && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`);
  });
  expect(broken).toEqual([]);
});

test("the TypeScript examples pass the strict type checker", () => {
  const folder = join(packageRoot, "docs", "examples");
  const programs = pages.flatMap((page) =>
    [
      ...readFileSync(join(packageRoot, page), "utf8").matchAll(/^ *```(?:ts|typescript)\n([^]*?)^ *```/gm),
    ].map(([, code], index) => [join(folder, `${basename(page)}.${index + 1}.ts`), code] as const),
  );
  expect(programs.length).toBeGreaterThan(3);
  const planner = 'export * from "costc/std/models/hive/planner";';
  const files = new Map([...programs, [join(folder, "generated", "planner.ts"), planner]]);
  expect(typeErrors(files, ["node"])).toBe("");
});
