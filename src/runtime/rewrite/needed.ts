import { intersection, union } from "../lists/sets.js";
import { emptyList } from "../lists/short.js";
import type { Column, Columns } from "../algebra/column.js";
import { listedColumns, scalarsOf } from "../algebra/operators.js";
import type { Rel } from "../algebra/rel.js";
import { scalarColumns } from "../algebra/scalars/index.js";

/** By column id: the number of the last call of `inputNeeds` that wanted the column. */
const wantedIn: number[] = [];
let calls = 0;

/** What each of `rel.inputs` must supply, for `rel` to supply `needed`: those of its columns that `rel` mentions. */
export function inputNeeds(rel: Rel, needed: Columns): readonly Columns[] {
  const { node, inputs } = rel;
  if (inputs.length === 0) return emptyList();
  if (rel.meaning !== rel) needed = [...placeMeaning(rel, needed).values()].flat();
  if (rel.is("With")) {
    const { definition, body, name } = rel.node;
    return [intersection(definition.columns, readFromCte(body, name, [])), needed];
  }
  // These come first, since deriving them may make columns.
  const supplies = inputs.map(columnsOf);
  const free = rel.is("Apply") ? rel.node.right.free : undefined;
  calls++;
  while (wantedIn.length < rel.planning.columnCount) wantedIn.push(0);
  want(needed);
  want(listedColumns(node));
  if (free) want(free);
  for (const scalar of scalarsOf(node)) want(scalarColumns(scalar));
  for (let i = 0; i < supplies.length; i++) supplies[i] = wanted(supplies[i] as Columns);
  return supplies;
}

function columnsOf(rel: Rel): Columns {
  return rel.columns;
}

function want(columns: Columns): void {
  for (let i = 0; i < columns.length; i++) wantedIn[(columns[i] as Column).id] = calls;
}

function wanted(columns: Columns): Columns {
  let count = 0;
  for (let i = 0; i < columns.length; i++) if (wantedIn[(columns[i] as Column).id] === calls) count++;
  if (count === columns.length) return columns;
  const kept = Array<Column>(count);
  for (let i = 0, at = 0; at < count; i++)
    if (wantedIn[(columns[i] as Column).id] === calls) kept[at++] = columns[i] as Column;
  return kept;
}

function readFromCte(rel: Rel, name: string, into: Column[]): Columns {
  if (rel.is("CteScan") && rel.node.name === name) for (const { source } of rel.node.reads) into.push(source);
  for (const input of rel.inputs) readFromCte(input, name, into);
  return into;
}

/** Gives the operators of a declared one's meaning their places, and returns what they need of each of its inputs. */
export function placeMeaning(
  rel: Rel,
  needed: Columns,
  see?: (part: Rel) => void,
): ReadonlyMap<Rel, Columns> {
  const needs = new Map<Rel, Columns>(rel.inputs.map((input) => [input, []]));
  const descend = (part: Rel, wanted: Columns): void => {
    const known = needs.get(part);
    if (known) return void needs.set(part, union(known, wanted));
    part.place(wanted);
    see?.(part);
    const below = inputNeeds(part, wanted);
    part.inputs.forEach((input, i) => descend(input, below[i] as Columns));
  };
  descend(rel.meaning, needed);
  return needs;
}
