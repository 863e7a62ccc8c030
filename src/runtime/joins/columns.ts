import type { Column, Columns } from "../algebra/column.js";
import type { ColumnSet } from "../algebra/column-set.js";
import type { Rel } from "../algebra/rel.js";
import { conjunctColumns, scalarColumns } from "../algebra/scalars/index.js";
import { grown } from "../lists/short.js";
import type { EqualColumns } from "./equalities.js";
import type { JoinGraph } from "./graph.js";
import type { Sets } from "./sets.js";

interface Entry<S> {
  readonly column: Column;
  /** The leaves that it takes to have the column: its own, or for a mark those of its join. */
  readonly source: S;
  /** With all of these, a semi, anti or mark join has dropped it. */
  droppedBy: S | undefined;
  /** The plan above the region needs it. */
  isOutput: boolean;
  /** Until all of these are joined, a condition still reads it. */
  readUntil: S;
  equal: EqualColumns<S> | undefined;
  /** The leaves whose member of `equal` would stand in for it, while the class is incomplete. */
  outrankedBy: S;
}

/** Which columns each set of a region's leaves has, and which it must carry. */
export class RegionColumns<S> {
  /** What the joins read, and the plan above them. */
  readonly wanted: ColumnSet;
  private readonly sets: Sets<S>;
  /** By column id. */
  private readonly entries: (Entry<S> | undefined)[];
  private readonly scratch: Column[] = [];
  private readonly carried: readonly Entry<S>[];

  constructor({ sets, edges }: JoinGraph<S>, leaves: readonly Rel[], output: ColumnSet) {
    this.sets = sets;
    this.entries = Array<Entry<S> | undefined>(edges.leafOf.length);
    const all: Entry<S>[] = [];
    for (let leaf = 0; leaf < leaves.length; leaf++)
      for (const column of (leaves[leaf] as Rel).columns) all.push(this.enter(column, sets.of(leaf)));
    for (const { join, needs } of edges.operations) {
      if (join.kind === "Semi" || join.kind === "Anti" || join.kind === "Mark") {
        for (const entry of all) if (sets.contains(join.right, entry.source)) entry.droppedBy ??= needs;
      }
      if (join.mark) all.push(this.enter(join.mark, needs));
      this.read(conjunctColumns(join.on), needs);
    }
    for (const { conjunct, needs } of edges.conditions) this.read(scalarColumns(conjunct), needs);
    for (const equal of edges.equalities) {
      let earlier = sets.empty;
      for (const { column, leaf } of equal.members) {
        const entry = this.entries[column.id] as Entry<S>;
        entry.equal = equal;
        // A column that nothing can stand in for is read until its class is complete.
        if (earlier === sets.empty || equal.members.length === 2)
          entry.readUntil = sets.or(entry.readUntil, equal.leaves);
        else entry.outrankedBy = earlier;
        earlier = sets.or(earlier, sets.of(leaf));
      }
    }
    let carried = 0;
    this.wanted = output;
    for (const entry of all) {
      entry.isOutput = output.has(entry.column);
      if (!entry.isOutput && !entry.equal && entry.readUntil === sets.empty) continue;
      all[carried++] = entry;
      this.wanted = this.wanted.with(entry.column);
    }
    this.carried = carried === all.length ? all : all.slice(0, carried);
  }

  private enter(column: Column, source: S): Entry<S> {
    const { empty } = this.sets;
    return (this.entries[column.id] = {
      column,
      source,
      droppedBy: undefined,
      isOutput: false,
      readUntil: empty,
      equal: undefined,
      outrankedBy: empty,
    });
  }

  private read(columns: Columns, until: S): void {
    for (const { id } of columns) {
      const entry = this.entries[id];
      if (entry) entry.readUntil = this.sets.or(entry.readUntil, until);
    }
  }

  has(set: S, column: Column): boolean {
    const entry = column.id < this.entries.length ? this.entries[column.id] : undefined;
    if (!entry || !this.sets.contains(set, entry.source)) return false;
    return entry.droppedBy === undefined || !this.sets.contains(set, entry.droppedBy);
  }

  needed(set: S): Columns {
    const sets = this.sets;
    const columns = this.scratch;
    let count = 0;
    for (const { column, source, isOutput, readUntil, equal, outrankedBy } of this.carried) {
      columns[count] = column;
      if (isOutput) count += sets.contains(set, source) ? 1 : 0;
      else if (outrankedBy === sets.empty) count += sets.containsOnly(set, source, readUntil);
      else if (sets.contains(set, source)) {
        const joinsLater =
          !sets.overlap(set, outrankedBy) && !sets.contains(set, (equal as EqualColumns<S>).leaves);
        if (joinsLater || !sets.contains(set, readUntil)) count++;
      }
    }
    return columns.slice(0, count);
  }

  /** The members of a column's class, itself first. */
  classOf(column: Column): Columns {
    let columns = [column];
    for (const member of this.entries[column.id]?.equal?.members ?? [])
      if (member.column !== column) columns = grown(columns, member.column);
    return columns;
  }
}
