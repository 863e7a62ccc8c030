import { EOF, type IParserErrorMessageProvider, type IToken, tokenLabel, tokenMatcher } from "chevrotain";
import type { SyntaxProblem } from "./syntax.js";
import { Name, Word } from "./tokens.js";

/** Chevrotain's message is only what was expected; `describeProblem` makes the sentence. */
export const expectations: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => tokenLabel(expected),
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "something else",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "something else",
  buildNotAllInputParsedMessage: () => "a declaration",
};

/** Habits from other languages, by the text at which parsing stops. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/^.;/s, "clauses need no `;`"],
  [/^(&&|.&&)/s, "write `and`"],
  [/^.\|\|/s, "write `or`"],
  [/^.!/s, "write `not`"],
  [/^.'/s, "strings take double quotes"],
  [/^(.#|\/\*|.\/\*)/s, "comments start with `//`"],
  [/^(.\.\d|\d\.(?![.\w]))/s, "a decimal point needs a digit on each side, as in `0.5`"],
  [/^.=>/s, "a function such as `x => …` can only be the argument of a list method"],
  [/^ (B|[KMGT]i?B|[num]?s)\b/, "a quantity has no space before its unit, as in `10MB`"],
];

export function describeProblem(
  expected: string,
  found: IToken,
  previous: IToken,
  text: string,
): SyntaxProblem {
  const atEnd = found.tokenType === EOF;
  const here = { start: found.startOffset, end: found.startOffset + found.image.length };
  if (found.tokenType.name === "OpenText") {
    return { span: here, message: "this string has no closing quote", help: undefined };
  }
  // What is missing from the end of a line is shown there, not on the next line.
  const startsItem = /^a (declaration|clause)/.test(expected) && !atEnd;
  const isStray = found.tokenType.name === "Stray";
  if (!startsItem && !isStray && (atEnd || (found.startLine ?? 0) > (previous.startLine ?? Infinity))) {
    const span = { start: previous.startOffset, end: previous.startOffset + previous.image.length };
    const ending = atEnd ? ", but the file ends" : "";
    return { span, message: `expected ${expected} after ${quote(previous)}${ending}`, help: undefined };
  }
  const around = (text[here.start - 1] ?? "\n") + text.slice(here.start, here.start + 4);
  const reserved = expected.startsWith("a name") && tokenMatcher(found, Word) && !tokenMatcher(found, Name);
  const help = reserved
    ? `${quote(found)} is a reserved word`
    : found.image === "=" && startsItem
      ? "to compare two values, write `==`"
      : HABITS.find(([pattern]) => pattern.test(around))?.[1];
  return { span: here, message: `expected ${expected}, but found ${quote(found)}`, help };
}

function quote({ image }: IToken): string {
  if (/^[\p{C}\p{Z}]/u.test(image)) {
    return `the character U+${image.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  }
  return `\`${image.length > 40 ? `${image.slice(0, 40)}…` : image}\``;
}
