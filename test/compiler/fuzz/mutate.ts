import { readFileSync } from "node:fs";
import { lexer } from "../../../grammar/tokens.js";
import { locate, standardModules } from "../../../src/compiler/resolve/sources.js";
import { seeded } from "../../../src/verify/random.js";
import { casesIn, here } from "../check/support.js";

/** `COSTC_FUZZ=20 COSTC_SEED=7` runs twenty times as long, on other mutants. */
export const SCALE = Number(process.env.COSTC_FUZZ ?? 1);
export const SEED = Number(process.env.COSTC_SEED ?? 1);

export function randomSource(seed: number) {
  const random = seeded(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)]! };
}

export type Random = ReturnType<typeof randomSource>;

/** Whole models that use every part of the language. */
export const samples = casesIn("pass").map((file) => readFileSync(here("pass", file), "utf8"));
export const standardTexts = standardModules().map((name) => readFileSync(locate(name, ".").path, "utf8"));

const JUNK = [
  '"',
  "\\",
  "\0",
  "\r",
  "\uD83D",
  "😀",
  "é",
  "/*",
  "//",
  "///",
  "1.",
  "1e999",
  "$",
  "{",
  "}",
  "(",
  ")",
  "=>",
  "override",
  "\n",
];

/** What a half-typed or damaged file looks like. */
export function damage(text: string, { below, pick }: Random): string {
  const { tokens } = lexer.tokenize(text);
  if (tokens.length === 0) return pick(JUNK);
  const [token, other] = [pick(tokens), pick(tokens)];
  const [start, end] = [token.startOffset, token.startOffset + token.image.length];
  const put = (middle: string, to = end) => text.slice(0, start) + middle + text.slice(to);
  return pick([
    () => put(""),
    () => put(other.image),
    () => put(`${other.image} ${token.image}`),
    () => put(pick(JUNK), start + below(2)),
    () => put("", start + below(200)),
    () => put(text.slice(other.startOffset, other.startOffset + below(200))),
    () => put("", text.indexOf("\n", start)),
    () => text.slice(0, start + below(4)),
    () => put(String.fromCharCode(...Array.from({ length: 20 }, () => below(256)))),
  ])();
}

/** The same tokens, with other spaces and with comments between them. */
export function scatter(text: string, { below, pick }: Random): string {
  const { tokens } = lexer.tokenize(text);
  const offsets = Array.from({ length: 12 }, () => pick(tokens).startOffset).sort((a, b) => b - a);
  const filler = (index: number) =>
    pick([
      ` // c${index}\n`,
      `\n// c${index}\n`,
      `\n\n/// c${index}\n\n`,
      "\n",
      "\n\n\n",
      " ".repeat(below(9)),
    ]);
  return offsets.reduce(
    (result, offset, index) => result.slice(0, offset) + filler(index) + result.slice(offset),
    text,
  );
}
