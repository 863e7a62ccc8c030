import { CostcError } from "../../runtime/errors.js";
import { cleanCell, keyOf, type Line } from "./line.js";

/** What a client prints between two results. */
const BETWEEN =
  /^(\S*( \(.*\))?> |\d+: jdbc:|OK$|Time taken|(\d+|No) rows? (selected|affected)|(PRE|POST)HOOK:|>>> )/i;
const LOG = /^((INFO|WARN(ING)?|DEBUG|SLF4J)\s*:|\d\d\/\d\d\/\d\d \d\d:|#### A masked pattern)/;
const RULE = /^\s*\+[-+]+\+\s*$/;

/** Cuts the text of one or more DESCRIBE statements into their rows, in whichever form the client printed them. */
export function splitOutputs(source: string, file: string): Line[][] {
  const texts = source.split(/\r\n?|\n/);
  const split = splitterFor(texts);
  const outputs: Line[][] = [[]];
  for (const [index, text] of texts.entries()) {
    const place = { file, line: index + 1, column: 1, length: text.trimEnd().length };
    const error = (message: string, help?: string): CostcError =>
      new CostcError(message, { place, source, help });
    if (BETWEEN.test(text)) outputs.push([]);
    if (/^only showing top/i.test(text)) throw error("Spark left out the rows below", SHOW_ALL);
    if (BETWEEN.test(text) || LOG.test(text) || RULE.test(text)) continue;

    const line = { cells: split(text, error).map(cleanCell), error };
    const current = outputs.at(-1) ?? [];
    if (line.cells.every((cell) => cell === "") || isClientHeader(line)) continue;
    if (startsOutput(line, current.at(-1))) outputs.push([line]);
    // A lone cell above the first row is a title.
    else if (current.length > 0 || line.cells.filter(Boolean).length > 1) current.push(line);
  }
  return outputs.filter((lines) => lines.length > 0);
}

const SHOW_ALL = "print it with show(1000, truncate=False)";

/** The names of the result's own columns, which beeline also repeats every 100 rows. */
function isClientHeader({ cells }: Line): boolean {
  const start = cells.slice(0, 3).map(keyOf).join(" ").trim();
  return /^(colname datatype( comment)?|infoname infovalue|columnproperty value)$/.test(start);
}

function startsOutput({ cells: [first = ""] }: Line, previous: Line | undefined): boolean {
  if (keyOf(first) === "colname") return true;
  return keyOf(first) === "#colname" && !previous?.cells[0]?.startsWith("#");
}

type Splitter = (text: string, error: Line["error"]) => string[];

function splitterFor(texts: readonly string[]): Splitter {
  if (texts.some((text) => RULE.test(text))) return splitBoxed;
  const linesWith = (pattern: RegExp): number => texts.filter((text) => pattern.test(text)).length;
  const [separator] = [
    { mark: "\t", lines: linesWith(/\t/) },
    { mark: "|", lines: linesWith(/\|/) },
    { mark: ";", lines: linesWith(/;/) },
    { mark: ",", lines: linesWith(/,(?! [^\s,])/) },
    // Copied from a terminal, which turned the tabs into spaces.
    { mark: " ", lines: linesWith(/\S {2,}\S/) / 2 },
  ].sort((a, b) => b.lines - a.lines);
  const mark = separator?.mark ?? "\t";
  if (mark === " ") return (text) => text.trim().split(/ {2,}|(?<=^\w{20,}) /);
  return (text) => splitSeparated(text, mark);
}

/** Beeline's table, or Spark's `show()`, which cuts cells to 20 characters by default. */
function splitBoxed(text: string, error: Line["error"]): string[] {
  if (!/^\s*\|/.test(text)) return [];
  const cells = text
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|");
  const isCut = (cell: string): boolean => cell.length === 20 && cell.endsWith("...");
  if (cells.slice(0, 2).some(isCut)) throw error("Spark cut this row short", SHOW_ALL);
  return cells;
}

/** Beeline quotes every cell or none. Unquoted, a comma in `decimal(7,2)` or before a space separates nothing. */
function splitSeparated(text: string, mark: string): string[] {
  const plain = mark === "," ? String.raw`(?:\([^()]*\)|<.*>|, (?=[^\s,])|[^,])*` : `[^${mark}]*`;
  const cell = new RegExp(`[${mark}](?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|(${plain}))(?=[${mark}]|$)`, "g");
  // With a separator put in front, an empty first cell is matched like any other.
  return [...`${mark}${text}`.matchAll(cell)].map(
    ([, double, single, bare = ""]) => double?.replaceAll('""', '"') ?? single?.replaceAll("''", "'") ?? bare,
  );
}
