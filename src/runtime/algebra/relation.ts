import type { Columns } from "./column.js";
import { ColumnSet } from "./column-set.js";
import { columnsOf, freeOf, holdsOf, isUnique, notNullOf, producedOf, wholeTableOf } from "./facts/index.js";
import { type Node, type Planning, Rel } from "./rel.js";
import type { Conjuncts } from "./scalar.js";
import type { Table } from "./table.js";

/** A `Rel` with its facts, each derived on first use. */
export class Relation extends Rel {
  private knownColumns: Columns | undefined = undefined;
  protected knownProduced: ColumnSet | undefined = undefined;
  private knownFree: Columns | undefined = undefined;
  private knownNotNull: Columns | undefined = undefined;
  private knownHolds: Conjuncts | undefined = undefined;

  // An implicit constructor would spread its arguments, and could not be inlined.
  constructor(planning: Planning, node: Node | undefined, inputs: readonly Rel[] | undefined) {
    super(planning, node, inputs);
  }

  get columns(): Columns {
    return (this.knownColumns ??= columnsOf(this));
  }

  get produced(): ColumnSet {
    return (this.knownProduced ??= producedOf(this));
  }

  get free(): Columns {
    return (this.knownFree ??= freeOf(this));
  }

  get notNull(): Columns {
    return (this.knownNotNull ??= notNullOf(this));
  }

  get holds(): Conjuncts {
    return (this.knownHolds ??= holdsOf(this));
  }

  get wholeTable(): Table | undefined {
    return wholeTableOf(this);
  }

  unique(columns: Columns): boolean {
    return isUnique(this, ColumnSet.of(columns));
  }
}
