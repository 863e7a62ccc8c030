import { isColumn } from "../runtime/algebra/column.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Table } from "../runtime/algebra/table.js";
import { orNothing, type Place } from "../runtime/errors.js";
import type { RewriteOptions } from "../runtime/optimizer/choose-rules.js";
import type { Planner } from "../runtime/planner.js";
import { textOf } from "./counterexample.js";
import { nameOf } from "./evaluate/machine.js";
import { shrink, smallerQueries } from "./shrink.js";
import type { Subject } from "./subjects.js";
import { compiled, fires, type Input } from "./trial.js";

/** Another rewrite that applies to the same input, and leads to another plan. */
export interface Rival {
  readonly name: string;
  readonly place: Place;
  /** Whether its name comes first, so that it is the one that fires. */
  readonly wins: boolean;
  readonly sql: string;
  /** What the rules settle on when the user's rule is tried first, and when this one is. */
  readonly ownFirst: string;
  readonly rivalFirst: string;
}

/**
 * The rewrites whose order against a user's rule matters. All the rules run to their end, with that one moved
 * along the alphabet: where the plan changes, it has just passed a rival.
 */
export async function rivalsOf(
  planner: Planner,
  subject: Subject,
  inputs: Iterable<Input>,
): Promise<Rival[]> {
  const rewrites = planner.model.rules.filter(({ kind }) => kind === "rewrite");
  const others = rewrites.filter(({ name }) => name !== subject.name);
  const names = others.map(({ name }) => name);
  /** `undefined` if the rules never settle. */
  const settle = ({ query, variant }: Input, place: number): Query | undefined => {
    const options: RewriteOptions = { ...variant, rewrites: names.toSpliced(place, 0, subject.name) };
    return orNothing(() => planner.rewrite(query, options));
  };
  const differ = (input: Input, early: number, late: number): boolean => {
    const [a, b] = [settle(input, early), settle(input, late)];
    return a !== undefined && b !== undefined && shapeOf(a.root) !== shapeOf(b.root);
  };
  function* smaller(input: Input): Generator<Input> {
    for (const query of smallerQueries(input.query, (whole) => planner.expand(whole)))
      yield { ...input, query };
  }

  const rivals = new Map<number, Rival>();
  for (const input of inputs) {
    if (!(input.origin ?? fires(planner, subject, input)) || !differ(input, 0, others.length)) continue;
    let [early, late] = [0, others.length];
    while (late - early > 1) {
      const middle = (early + late) >> 1;
      if (differ(input, early, middle)) late = middle;
      else early = middle;
    }
    const rival = others[early];
    if (!rival || rivals.has(early) || !differ(input, early, late)) continue;
    const least = await shrink(input, smaller, (each: Input) =>
      compiled(planner, each.query) && differ(each, early, late) ? each : undefined,
    );
    const [ownFirst, rivalFirst] = [early, late].map((place) => textOf(settle(least, place) as Query)) as [
      string,
      string,
    ];
    const wins = rewrites.indexOf(rival) < rewrites.findIndex(({ name }) => name === subject.name);
    // Plans that are written alike differ in nothing that the user could see.
    if (ownFirst !== rivalFirst)
      rivals.set(early, {
        name: rival.name,
        place: rival.place,
        wins,
        sql: textOf(least.query),
        ownFirst,
        rivalFirst,
      });
  }
  return [...rivals].toSorted(([a], [b]) => a - b).map(([, rival]) => rival);
}

/** Lists whose order makes no other plan. */
const UNORDERED = new Set(["where", "on", "terms", "define", "reads", "keys", "calls", "merge"]);

/** A text that two plans share if they differ only in such order, and in the ids of the columns that rules made. */
function shapeOf(part: unknown, field = ""): string {
  if (typeof part !== "object" || part === null) return JSON.stringify(part);
  if (Array.isArray(part)) {
    const elements = part.map((element) => shapeOf(element));
    return `[${(UNORDERED.has(field) ? [...new Set(elements)].toSorted() : elements).join()}]`;
  }
  if (isColumn(part)) return nameOf(part);
  if (field === "table") return (part as Table).name;
  const fields = Object.entries(part).filter(([name, value]) => value !== undefined && name !== "traits");
  return `{${fields
    .map(([name, value]) => `${name}:${shapeOf(value, name)}`)
    .toSorted()
    .join()}}`;
}
