import { ColumnSet } from "../algebra/column-set.js";
import { listedColumns, scalarsOf } from "../algebra/operators.js";
import { kindBits, type Rel } from "../algebra/rel.js";
import type { Scalar } from "../algebra/scalar.js";
import { scalarColumns } from "../algebra/scalars/index.js";

const CTE_SCAN = kindBits(["CteScan"]);

/** What is wanted of the input at a position of a relation that has its place. It may name other columns too. */
export function wantedOfInput(rel: Rel, at: number): ColumnSet {
  if (at > 0 && rel.kind === "With") return rel.neededSet;
  return (rel.wantedBelow ??= wantedBelow(rel));
}

function wantedBelow(rel: Rel): ColumnSet {
  if (rel.is("With")) return readFromCte(rel.node.body, rel.node.name, ColumnSet.EMPTY);
  const needed = rel.meaning === rel ? rel.neededSet : placeMeaning(rel);
  const { kind, node } = rel;
  let wanted = kind === "Filter" || kind === "Join" ? needed : needed.withAll(listedColumns(node));
  const scalars = scalarsOf(node);
  for (let at = 0; at < scalars.length; at++) wanted = wanted.withAll(scalarColumns(scalars[at] as Scalar));
  return rel.is("Apply") ? wanted.withAll(rel.node.right.free) : wanted;
}

function readFromCte(rel: Rel, name: string, read: ColumnSet): ColumnSet {
  if (!(rel.kinds & CTE_SCAN)) return read;
  if (rel.is("CteScan") && rel.node.name === name)
    for (const { source } of rel.node.reads) read = read.with(source);
  for (const input of rel.inputs) read = readFromCte(input, name, read);
  return read;
}

/** Gives the operators of a declared one's meaning their places, and returns what they want of its inputs. */
export function placeMeaning(rel: Rel, see?: (part: Rel) => void): ColumnSet {
  let ofInputs = ColumnSet.EMPTY;
  const descend = (part: Rel, wanted: ColumnSet): void => {
    if (rel.inputs.includes(part))
      return void (ofInputs = ofInputs.union(part.produced.intersection(wanted)));
    part.place(wanted);
    see?.(part);
    part.inputs.forEach((input, at) => descend(input, wantedOfInput(part, at)));
  };
  descend(rel.meaning, rel.neededSet);
  return ofInputs;
}
