import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "../../../grammar/parser.js";
import { lexer } from "../../../grammar/tokens.js";
import { CompileError, formatDiagnostics } from "../../../src/compiler/diagnostics.js";
import { emitModel } from "../../../src/compiler/build/typescript.js";
import { format } from "../../../src/compiler/format/index.js";
import { packageRoot } from "../../../src/compiler/package-root.js";
import { typeErrors } from "../../support/typescript.js";
import { checkTexts, here } from "../check/support.js";
import { damage, randomSource, samples, SCALE, scatter, SEED, standardTexts } from "./mutate.js";
import { rewrite } from "./rewrite.js";

/** Formatting adds and drops only commas, and the empty parentheses of metadata. */
function contentOf(text: string) {
  const { tokens, groups } = lexer.tokenize(text);
  const code = tokens.map(({ image }) => image).filter((image) => !",()".includes(image));
  return { code: code.join(" "), comments: groups.comments!.map(({ image }) => image.trimEnd()) };
}

function expectFormatted(text: string) {
  const once = format(text, "mutant.cost");
  expect(contentOf(once), text).toEqual(contentOf(text));
  expect(format(once, "mutant.cost"), text).toBe(once);
}

test("damaged files get diagnostics, never a crash", () => {
  const random = randomSource(SEED);
  let refused = 0;
  for (let run = 0; run < 120 * SCALE; run++) {
    let text = random.pick(run % 3 === 0 ? standardTexts : samples);
    for (let count = 1 + random.below(3); count > 0; count--) text = damage(text, random);
    const { model, diagnostics } = checkTexts({ main: text }, { library: "detect" });
    expect(
      diagnostics.filter(
        ({ span, source }) => !(0 <= span.start && span.start <= span.end && span.end <= source.length),
      ),
      text,
    ).toEqual([]);
    expect(formatDiagnostics(diagnostics).includes(" error: "), text).toBe(!model);
    if (parse(text).problems.length > 0 || text.includes("\0"))
      expect(() => format(text, "mutant.cost")).toThrow(CompileError);
    else expectFormatted(text);
    // What failed to check must have been reported.
    if (model)
      expect(
        JSON.stringify(model.entry.declarations, (key, value) =>
          /^(module|callee|param|metadata|operator|partOf)$/.test(key) ? 0 : value,
        ),
        text,
      ).not.toContain('"kind":"error"');
    else refused++;
  }
  expect(refused).toBeGreaterThan(70 * SCALE);
});

test("formatting keeps every token and comment, and is idempotent", () => {
  const random = randomSource(SEED);
  for (let run = 0; run < 30 * SCALE; run++) {
    const text = scatter(random.pick(run % 2 === 0 ? standardTexts : samples), random);
    if (parse(text).problems.length === 0) expectFormatted(text);
  }
});

test("whatever the checker accepts generates code that passes strict tsc", () => {
  const random = randomSource(SEED);
  const files = new Map<string, string>();
  let accepted = 0;
  for (let run = 0; run < 6 * SCALE; run++) {
    let model = checkTexts({ main: samples[run % samples.length]! }).model!;
    // The samples themselves go first.
    for (let step = run < samples.length ? 0 : 40; step > 0; step--) {
      const next = checkTexts({ main: rewrite(model.entry, random) }).model;
      if (next) [model, accepted] = [next, accepted + 1];
    }
    const outDir = here(`out${run}`);
    for (const { path, text } of emitModel(model, { outDir })) files.set(join(outDir, path), text);
    files.set(join(outDir, "main.cost"), model.entry.text);
  }
  expect(accepted).toBeGreaterThan(50 * SCALE);

  const errors = typeErrors(files);
  // A failure leaves the mutants and their output in .costc/fuzz/.
  for (const [path, text] of errors ? files : []) {
    const copy = path.replace(here(), join(packageRoot, ".costc/fuzz/"));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, text);
  }
  expect(errors).toBe("");
});
