import type { SqlType } from "../../../runtime/plan/value.js";
import type { Row } from "../../engine.js";
import { identifier, string } from "../quote.js";
import type { Spelling } from "./spellings.js";

/**
 * Among numbers or dates, these stand for NULL. A pattern, since DuckDB makes a hash join of each long IN list:
 * one for each column would shuffle the rows, show in profiles, and take minutes to plan for a wide file.
 */
const MISSING = "|-|NULL|null|Null|NA|N/A|n/a|#N/A|None";

export interface TextColumn {
  readonly name: string;
  readonly declared: SqlType | undefined;
  readonly spellings: readonly Spelling[];
}

/** A column of text, and how well the likely spellings fit all its values. */
export interface Field extends TextColumn {
  /** How many values are not missing. */
  readonly values: number;
  /** The least and the greatest of them. */
  readonly examples: readonly string[];
  /** Whether every value starts with a space. */
  readonly indented: boolean;
  readonly trials: Trial[];
}

export interface Trial {
  readonly spelling: Spelling;
  readonly misfits: number;
  readonly misfit: string;
}

/** Computes SQL aggregates over the whole file. */
export type Aggregate = (items: readonly string[]) => Promise<Row>;

/** SQL for a column's text, trimmed, or NULL where that stands for a missing value. */
export function presentText(name: string): string {
  const text = `trim(${identifier(name)})`;
  return `CASE WHEN NOT regexp_full_match(${text}, ${string(MISSING)}) THEN ${text} END`;
}

/** Reads the file at most three times, however many columns and spellings there are. */
export async function survey(columns: readonly TextColumn[], aggregate: Aggregate): Promise<Field[]> {
  const outline = await aggregate(
    columns.flatMap(({ name }) => [
      `bool_and(starts_with(${identifier(name)}, ' '))`,
      ...["count", "min", "max"].map((call) => `${call}(${presentText(name)})`),
    ]),
  );
  const fields = columns.map((column, at): Field => {
    const [indented, values, ...ends] = outline.slice(4 * at, 4 * at + 4);
    const examples = ends.filter((end) => typeof end === "string");
    // Only a spelling that fits an example is tried on every value; a declared type must show its misfits.
    const spellings = column.spellings.filter(
      ({ pattern }, rank) =>
        examples.some((text) => new RegExp(`^(${pattern})$`, "i").test(text)) ||
        (column.declared && rank === 0),
    );
    return {
      ...column,
      spellings,
      values: Number(values),
      examples,
      indented: indented === true,
      trials: [],
    };
  });

  async function attempt(choose: (field: Field) => readonly Spelling[]): Promise<void> {
    const pairs = fields.flatMap((field) => choose(field).map((spelling) => ({ field, spelling })));
    if (pairs.length === 0) return;
    const results = await aggregate(pairs.flatMap(({ field, spelling }) => misfitsOf(field.name, spelling)));
    for (const [at, { field, spelling }] of pairs.entries()) {
      field.trials.push({ spelling, misfits: Number(results[2 * at]), misfit: String(results[2 * at + 1]) });
    }
  }
  // The first nearly always fits and has no rival, which spares the rest.
  await attempt(({ spellings }) => spellings.slice(0, 1));
  await attempt(({ spellings, trials: [first] }) =>
    first?.misfits === 0 && !first.spelling.convention ? [] : spellings.slice(1),
  );
  return fields;
}

/** SQL for how many values a spelling does not fit, and for one of them. */
function misfitsOf(name: string, { pattern, parse, type }: Spelling): string[] {
  const text = presentText(name);
  const fits = `regexp_full_match(${text}, ${string(pattern)}, 'i') AND ${parse(text, type)} IS NOT NULL`;
  const misfit = `CASE WHEN NOT (${fits}) THEN ${text} END`;
  return [`count(${misfit})`, `min(${misfit})`];
}
