import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkModel } from "../../../src/compiler/check/index.js";
import { hasError } from "../../../src/compiler/check/types.js";
import { formatDiagnostic, formatDiagnostics, formatError } from "../../../src/compiler/diagnostics.js";
import { standardModules } from "../../../src/compiler/resolve/sources.js";
import { CostcError } from "../../../src/runtime/errors.js";
import { describeShared, shared } from "../../support/shared.js";
import { casesIn, checkTexts, here, messagesOf } from "./support.js";

test.each(casesIn("pass"))("pass/%s has no diagnostics", (file) => {
  const { model, diagnostics } = checkModel(here("pass", file));
  expect(formatDiagnostics(diagnostics)).toBe("");
  expect(model?.entry.path).toBe(here("pass", file));
});

// `npx vitest run test/compiler/check -u` rewrites the expected files.
test.each(casesIn("fail"))("fail/%s gives its diagnostics", async (file) => {
  const { model, diagnostics } = checkModel(here("fail", file));
  const text = `${formatDiagnostics(diagnostics)}\n`.replaceAll("test/compiler/check/", "");
  await expect(text).toMatchFileSnapshot(here("fail", file.replace(/cost$/, "txt")));
  expect(model === undefined).toBe(file !== "warnings.cost");
});

test.each(standardModules())("%s has no diagnostics", (name) => {
  const { diagnostics, isLibrary } = checkModel(name, { library: "detect" });
  expect(formatDiagnostics(diagnostics)).toBe("");
  if (name.startsWith("std/models/")) expect(isLibrary).toBe(false);
});

test("the library's tables name only types that exist", () => {
  const { builtins } = checkModel("std/operators", { library: true }).files[0]!.context;
  const receivers = [undefined, ...builtins.types.values(), builtins.type("Scan"), builtins.type("CteScan")];
  const members = receivers.flatMap((type) => builtins.membersOf(type));
  const types = members.flatMap(({ on, returns, parameters = [] }) => [
    returns,
    on ?? returns,
    ...parameters.map(({ type }) => type),
  ]);
  expect(members.length).toBeGreaterThan(50);
  expect([...types, ...builtins.types.values()].filter(hasError)).toEqual([]);
});

describe("composition", () => {
  const names = (declarations: Iterable<object>) =>
    [...declarations].map((each) => ("name" in each ? each.name : ""));

  test("files come after their imports, each once", () => {
    const { model } = checkTexts({
      main: 'import "./b" import "./a"',
      a: 'import "./base"',
      b: 'import "./base"',
    });
    expect(model?.modules.map(({ id }) => id.replace(/.*\W(\w+)\.cost/, "$1"))).toEqual([
      "std/operators",
      "base",
      "b",
      "a",
      "main",
    ]);
  });

  test("two imports may override one name, but not both declare it", () => {
    const files = (text: string) => ({
      main: 'import "./a" import "./b"',
      a: `import "./base" ${text}`,
      b: `import "./base" ${text}`,
    });
    expect(checkTexts(files("override param share = base / 2")).diagnostics).toEqual([]);
    expect(checkTexts(files("param twin = 1")).diagnostics).toMatchObject([
      { message: "`twin` is defined twice" },
    ]);
  });

  test("a user's physical hides a standard one, and its cost with it", () => {
    const main = 'import "std/models/hive" physical MapJoin { match Join(left, right) }';
    expect(messagesOf(main)).toEqual([
      expect.stringMatching(/^this hides `MapJoin` of std/),
      "the physical `MapJoin` has no cost",
    ]);
    expect(names(checkTexts({ main: `${main} cost MapJoin { }` }).model!.removed)).toEqual(["MapJoin"]);
  });

  test("an override may undo a dependency and then reverse it", () => {
    const main =
      'import "./a" override param high = 8 override param low = high / 2 override param share = low / 9';
    expect(checkTexts({ main, a: 'import "./base" param low = 1 param high = 2 * low' }).diagnostics).toEqual(
      [],
    );
  });

  test("a file with no objective is a model's mistake, but a sound library", () => {
    expect(checkTexts({ main: "param a = 1" }).diagnostics).toMatchObject([
      { message: expect.stringContaining("not a whole model") },
    ]);
    expect(checkTexts({ main: "param a = 1" }, { library: "detect" })).toMatchObject({
      diagnostics: [],
      isLibrary: true,
    });
  });

  test("an entry that does not exist is an error with a suggestion", () => {
    expect(() => checkModel("hvie")).toThrow(
      expect.objectContaining({ help: "did you mean `std/models/hive`?" }),
    );
    expect(() => checkModel(here("files"))).toThrow("is a folder");
  });
});

describe("files as people save them", () => {
  const text = readFileSync(here("fail/units.cost"), "utf8");
  const report = (main: string) => checkTexts({ main }).diagnostics.map(formatDiagnostic).slice(1);

  test("a BOM and CRLF change no diagnostic", () => {
    expect(report(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(report(text));
  });

  test("layout means nothing", () => {
    const code = readFileSync(here("pass/declarations.cost"), "utf8").replace(/\/\/.*/g, "");
    for (const space of [" ", "\n", "\t"]) expect(messagesOf(code.replace(/\s+/g, space))).toEqual([]);
  });

  test("doc comments reach the declaration below them", () => {
    const { model } = checkTexts(
      { main: "/// Lost.\n\n/// One.\r\n// Aside.\n///   Two.\nparam a = 1\nparam b = 2" },
      { library: true },
    );
    expect(model?.entry.declarations.map(({ doc }) => doc)).toEqual(["One.\n  Two.", undefined]);
  });
});

describe("limits", () => {
  const many = (count: number, item: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => item(index)).join("\n");

  test.each([
    ["brackets", `param a = ${"(".repeat(10_000)}1`, "nested more than 100 levels"],
    ["negations", `param a = ${"not ".repeat(10_000)}true`, "nested more than 100 levels"],
    ["types", `component a: ${"[".repeat(10_000)}`, "nested more than 100 levels"],
    ["patterns", `rewrite A { match ${"a @ ".repeat(10_000)}_ to self }`, "nested more than 100 levels"],
    ["sums", `param a = 1${" + 1".repeat(10_000)}`, "chains more than 400"],
    ["members", `fn a(r: Rel): Rel = r${".a".repeat(10_000)}`, "chains more than 400"],
    [
      "doubling types",
      `fn f(x0: Number): Number { ${many(99, (i) => `let x${i + 1} = { a: x${i}, b: x${i} }`)} return 1 }`,
      "more than 500 parts",
    ],
    [
      "params read before they are declared",
      `${many(2000, (i) => `param p${i} = p${i + 1}`)} param p2000 = 1`,
      "more than 50 declarations",
    ],
  ])("too many %s are refused", (_, text, message) => {
    expect(messagesOf(text)[0]).toContain(message);
  });

  test("a file past the size limit is refused", () => {
    expect(() => messagesOf(" ".repeat(4_000_001))).toThrow("larger than the limit of 4 MB");
  });

  test("what is just within them is accepted", () => {
    expect(messagesOf(`param a = ${"(".repeat(98)}1${" + 1".repeat(290)}${")".repeat(98)}`)).toEqual([]);
  });

  test("2,000 rules, and a recursion through 2,000 functions, are accepted", () => {
    const rules = many(2000, (i) => `rewrite R${i} { match Not(a) when f${i}(a) to a }`);
    const cycle = many(
      2000,
      (i) =>
        `fn f${i}(s: Scalar): Bool = ${i < 1999 ? `f${i + 1}(s)` : "case s { Not(a) => f0(a), _ => true }"}`,
    );
    expect(messagesOf(`import "./base" ${rules} ${cycle}`)).toEqual([]);
  });
});

test("a code frame shows only the part of a long line that matters", () => {
  const source = `${"a".repeat(5000)}\tb${"c".repeat(5000)}`;
  const [, text = "", underline = ""] = formatError(
    new CostcError("wrong", { source, place: { file: "f", line: 1, column: 5002 } }),
  ).split("\n");
  expect(text.length).toBeLessThan(160);
  expect(text[underline.indexOf("^")]).toBe("b");
});

describeShared("the fixed cases", () => {
  const check = (name: string) => checkModel(shared("cases/models", `${name}.cost`)).diagnostics;

  test.each(["big-memory", "group-join", "unsound-pushdown"])("%s is accepted", (name) => {
    expect(check(name)).toEqual([]);
  });

  test("a missing unit is refused", () => {
    expect(check("refused-missing-unit")).toMatchObject([
      { message: "cannot add Number to Time", help: "did you mean `small.rows * CPUc`?" },
    ]);
  });

  test("three mistakes are refused in one run", () => {
    expect(check("refused-three-mistakes")).toMatchObject([
      { message: "unknown name `smal`", help: "did you mean `small`?" },
      { help: "did you mean `small.bytes` in place of `small.rows`?" },
      { message: "the physical `LoopJoin` has no cost" },
    ]);
  });
});
