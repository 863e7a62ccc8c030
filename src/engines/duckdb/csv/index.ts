import type { TableEntry } from "../../../catalog/file.js";
import { named } from "../../../catalog/names.js";
import { CostcError } from "../../../runtime/errors.js";
import type { Cell } from "../../engine.js";
import type { FileTable } from "../../files.js";
import { identifier, string } from "../quote.js";
import { isOwnColumn, type ReadOptions, selected, type Selection } from "../selection.js";
import type { Session } from "../session.js";
import { isUnnamed, sniffDialect } from "./dialect.js";
import { type Convention, declaredSpellings, guessedSpellings, type Spelling } from "./spellings.js";

/** Among numbers or dates, these stand for NULL. */
const MISSING = ["", "-", "NULL", "null", "Null", "NA", "N/A", "n/a", "#N/A", "None"];

/** A column of text, and how well each spelling fits all its values. */
interface Field {
  readonly name: string;
  /** SQL for its text, trimmed, or NULL where that stands for a missing value. */
  readonly text: string;
  readonly declared: string | undefined;
  readonly values: number;
  readonly example: string;
  readonly trials: Trial[];
}

interface Trial {
  readonly spelling: Spelling;
  misfits: number;
  misfit: string;
}

/**
 * Reads CSV files as text, and gives each column the first spelling that fits all its values. DuckDB's own
 * guess rests on the first rows, knows no decimal comma, and takes 01/02/2024 for February without a word.
 */
export async function csvSelection(
  session: Session,
  table: FileTable,
  declared: TableEntry | undefined,
  options: ReadOptions,
): Promise<Selection> {
  const { signal, warn } = options;
  const dialect = await sniffDialect(session, table, declared, options);
  const all = (await session.columns(`FROM ${dialect.reader}`, { signal })).filter(({ name }) =>
    isOwnColumn(table, name),
  );
  const stored = all.filter(({ name }) => !table.partitionedBy.includes(name));
  const aggregate = async (items: readonly string[]): Promise<Cell[]> =>
    items.length === 0
      ? []
      : [
          ...((await session.query(`SELECT ${items.join(", ")} FROM ${dialect.reader}`, { signal }))
            .rows[0] ?? []),
        ];

  const blank = `coalesce(${stored.map(({ name }) => identifier(name)).join(", ")}) IS NULL`;
  const texts = stored.map(({ name }) => textOf(name));
  const survey = await aggregate([
    `count(*) FILTER (${blank})`,
    ...texts.flatMap((t) => [`count(${t})`, `min(${t})`, `max(${t})`]),
  ]);
  const blankRows = stored.length > 1 ? Number(survey[0]) : 0;
  if (blankRows > 0) warn?.(`${table.path}: ${blankRows} row(s) with every field empty are left out`);

  // Only a spelling that fits the least or the greatest value is tried on all of them.
  const fields = stored.map(({ name }, at): Field => {
    const [values, least, greatest] = survey.slice(1 + 3 * at);
    const type = named(declared?.columns ?? [], name)?.type;
    const spellings = type
      ? declaredSpellings(type)
      : guessedSpellings(named(dialect.columns, name)?.type ?? "varchar");
    const fits = ({ pattern }: Spelling): boolean =>
      [least, greatest].some(
        (value) => value !== null && new RegExp(`^(${pattern})$`, "i").test(String(value)),
      );
    const trials = spellings.filter((spelling, rank) => fits(spelling) || (type && rank === 0));
    return {
      name,
      text: textOf(name),
      declared: type,
      values: Number(values),
      example: String(greatest),
      trials: trials.map((spelling) => ({ spelling, misfits: 0, misfit: "" })),
    };
  });
  // The first nearly always fits and has no rival, which spares the rest.
  const attempt = async (choose: (field: Field) => Trial[]): Promise<void> => {
    const trials = fields.flatMap((field) => choose(field).map((trial) => ({ field, trial })));
    const results = await aggregate(
      trials.flatMap(({ field, trial }) => misfitsOf(field.text, trial.spelling)),
    );
    trials.forEach(({ trial }, at) =>
      Object.assign(trial, { misfits: results[2 * at], misfit: results[2 * at + 1] }),
    );
  };
  await attempt((field) => field.trials.slice(0, 1));
  for (const { trials } of fields)
    if (trials[0]?.misfits === 0 && !trials[0].spelling.convention) trials.length = 1;
  await attempt((field) => field.trials.slice(1));

  const proven = new Set(
    fields.map(conventionsOf).flatMap((possible) => (possible.length === 1 ? possible : [])),
  );
  const columns = all.flatMap(({ name, type }) => {
    const field = named(fields, name);
    if (!field) return [selected(name, type, declared)];
    // A separator at the end of every line makes no column.
    if (isUnnamed(name) && field.values === 0 && fields.length > 1 && !field.declared) return [];
    const spelling = choose(field, proven, `${table.path}: column \`${name}\``, options);
    return [
      spelling ? `${spelling.parse(field.text, spelling.type)} AS ${identifier(name)}` : identifier(name),
    ];
  });
  return { columns, from: blankRows > 0 ? `${dialect.reader} WHERE NOT (${blank})` : dialect.reader };
}

function textOf(name: string): string {
  const text = `trim(${identifier(name)})`;
  return `CASE WHEN ${text} NOT IN (${MISSING.map(string).join(", ")}) THEN ${text} END`;
}

/** SQL for how many values a spelling does not fit, and for one of them. */
function misfitsOf(text: string, { pattern, parse, type }: Spelling): string[] {
  const fits = `regexp_full_match(${text}, ${string(pattern)}, 'i') AND ${parse(text, type)} IS NOT NULL`;
  const misfit = `CASE WHEN NOT (${fits}) THEN ${text} END`;
  return [`count(${misfit})`, `min(${misfit})`];
}

function fitting(field: Field): Spelling[] {
  return field.trials.filter((trial) => trial.misfits === 0).map((trial) => trial.spelling);
}

function conventionsOf(field: Field): Convention[] {
  return [...new Set(fitting(field).flatMap((spelling) => spelling.convention ?? []))];
}

/** `proven` holds the conventions that some column of the file leaves no doubt of. None is chosen for text. */
function choose(
  field: Field,
  proven: ReadonlySet<Convention>,
  subject: string,
  { warn }: ReadOptions,
): Spelling | undefined {
  let [spelling] = fitting(field);
  if (!spelling) {
    const [best] = field.trials.toSorted((a, b) => a.misfits - b.misfits);
    if (!best) return undefined;
    const odd = `"${best.misfit}"${best.misfits > 1 ? ` and ${best.misfits - 1} more` : ""}`;
    if (field.declared) throw new CostcError(`${subject} is declared ${field.declared}, but holds ${odd}`);
    if (best.misfits * 2 <= field.values)
      warn?.(`${subject} is read as text, not ${best.spelling.type}, since it holds ${odd}`);
    return undefined;
  }
  const possible = conventionsOf(field);
  if (spelling.convention && possible.length > 1) {
    const likely = possible.filter((convention) => proven.has(convention));
    if (likely.length === 1)
      spelling = fitting(field).find(({ convention }) => convention === likely[0]) ?? spelling;
    else if (spelling.label) {
      const plain = spelling.label.startsWith("dates") ? "dates as 2024-12-31" : "numbers as 1234.5";
      throw new CostcError(`${subject} is ambiguous: "${field.example}" may have ${possible.join(" or ")}`, {
        help: `save its ${plain}, or declare it VARCHAR with --schema`,
      });
    }
  }
  if (spelling.label) warn?.(`${subject} is read as ${spelling.label}`);
  return spelling;
}
