import { parse } from "../../../grammar/parser.js";
import { CompileError, type Diagnostic } from "../diagnostics.js";
import { FilePrinter } from "./declarations.js";
import { ARROW_MARK } from "./expressions.js";
import { render, WIDTH } from "./layout.js";

/** Arrows further apart than this are easier to read unaligned. */
const MAX_PADDING = 32;

/** A file's text in the standard layout, with its own line endings. Throws a `CompileError` for syntax errors. */
export function format(text: string, path: string): string {
  const { declarations, comments, problems } = parse(text);
  // Undecodable bytes would be written back as something else.
  const lossy = [text.indexOf("\uFFFD"), text.indexOf(ARROW_MARK)]
    .filter((start) => start >= 0)
    .map((start) => ({
      span: { start, end: start + 1 },
      message: "this is not UTF-8 text",
      help: "save the file as UTF-8",
    }));
  const errors = (lossy.length > 0 ? lossy : problems).map((each): Diagnostic => ({
    severity: "error",
    path,
    source: text,
    ...each,
  }));
  if (errors.length > 0) throw new CompileError(errors);
  const printed = render(new FilePrinter(text, comments).file(declarations)).trim();
  const ending = /^[^\n]*\r\n/.test(text) ? "\r\n" : "\n";
  return printed === "" ? "" : alignArrows(printed.split("\n")).join(ending) + ending;
}

/** Lines up the arrows of each `case` whose arms take one line apiece. */
function alignArrows(lines: readonly string[]): string[] {
  const aligned = lines.map((each) => each.replace(ARROW_MARK, ""));
  const isArm = (index: number): boolean =>
    lines[index]?.includes(ARROW_MARK) === true && /,( +\/\/.*)?$/.test(lines[index]);
  for (let [start, end] = [0, 0]; start < lines.length; start = ++end) {
    while (isArm(end)) end++;
    if (!lines[start - 1]?.endsWith("{") || !lines[end]?.trimStart().startsWith("}")) continue;
    const arms = lines.slice(start, end);
    const widest = arms.reduce((most, arm) => Math.max(most, arm.indexOf(ARROW_MARK)), 0);
    const padded = arms.map((arm) => arm.replace(ARROW_MARK, " ".repeat(widest - arm.indexOf(ARROW_MARK))));
    if (
      padded.some(
        (arm, index) =>
          arm.length > WIDTH || arm.length - (aligned[start + index]?.length ?? 0) > MAX_PADDING,
      )
    )
      continue;
    padded.forEach((arm, index) => (aligned[start + index] = arm));
  }
  return aligned;
}
