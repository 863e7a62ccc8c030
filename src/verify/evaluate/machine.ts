import type { Cell, Row } from "../../engines/engine.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { ref } from "../../sql/build.js";
import type { Database } from "../database.js";
import type { Choose } from "./calls.js";
import { asBoolean, comparedAs, fail, Failure, Malformed } from "./cells.js";
import { compileScalar, type Thunk } from "./scalars.js";

/** A compiled operator. Its rows have a cell for each of `columns`. */
export interface Relation {
  readonly columns: Columns;
  rows(): readonly Row[];
}

/** What the compiled operators of one query share while they run. */
export class Machine {
  database: Database = { rows: new Map() };
  choose: Choose = () => 0;
  /** Which match a `Single` join keeps when it should fail: the first (0) or the last (-1). */
  survivor = 0;
  sawSecondMatch = false;
  /** A `Single` join had no left row to fail on. */
  sawIdleSingle = false;
  hasSingle = false;
  /** Whether it has an operator whose result SQL may leave open. */
  hasChoices = false;
  hasApply = false;
  isVolatile = false;
  /** How many of this run's choices were draws of `random()`. */
  draws = 0;
  /** The conjunct that is being tested, and so after a failure the one that failed. */
  conjunct: Scalar | undefined;
  /** By column id. Correlation needs no more than this: an outer row stays loaded. */
  private readonly registers: Cell[] = [];

  /**
   * With `seen`, the run notes there every value that each column has, by its id. It also spares a conjunct
   * the rows that another one drops.
   */
  constructor(readonly seen?: Map<number, Set<Cell>>) {}

  load(columns: Columns, row: Row): void {
    for (let i = 0; i < columns.length; i++) this.registers[(columns[i] as Column).id] = row[i] ?? null;
  }

  /** A function from a row of `columns` to the scalars' values. They may read `outer` too. */
  mapper(scalars: readonly Scalar[], columns: Columns, outer: Columns): (row: Row) => Row {
    const thunks = scalars.map((scalar) => this.compile(scalar, columns, outer));
    return (row) => {
      this.load(columns, row);
      return thunks.map((thunk) => thunk());
    };
  }

  predicate(conjuncts: Conjuncts, columns: Columns, outer: Columns): (row: Row) => boolean {
    const thunks = conjuncts.map((conjunct) => this.compile(conjunct, columns, outer));
    const sparing = (): boolean => {
      const truths = thunks.map(unlessFailing);
      const passes = truths.every((truth) => truth === undefined || asBoolean(truth));
      return passes && truths.includes(undefined) ? fail() : passes;
    };
    return (row) => {
      this.load(columns, row);
      if (this.seen) return sparing();
      let passes = true;
      for (let i = 0; i < thunks.length; i++) {
        this.conjunct = conjuncts[i];
        if (!asBoolean((thunks[i] as Thunk)())) passes = false;
      }
      this.conjunct = undefined;
      return passes;
    };
  }

  /** Like `picker`, with each value as it is grouped and sorted. */
  keyer(keys: Columns, columns: Columns, outer: Columns): (row: Row) => Row {
    const pick = this.picker(keys, columns, outer);
    const forms = keys.map(({ type }) => comparedAs([type]));
    return forms.some(Boolean) ? (row) => pick(row).map((cell, i) => forms[i]?.(cell) ?? cell) : pick;
  }

  picker(picked: Columns, columns: Columns, outer: Columns): (row: Row) => Row {
    return this.mapper(picked.map(ref), columns, outer);
  }

  compile(scalar: Scalar, columns: Columns, outer: Columns): Thunk {
    return compileScalar(scalar, {
      read: (column) => {
        if (!outer.some(({ id }) => id === column.id)) positionOf(column, columns);
        return () => this.registers[column.id] ?? null;
      },
      // Two values are enough to tell one draw from two, and few enough to try them all.
      random: () => {
        this.isVolatile = true;
        return () => {
          this.draws++;
          return 0.25 + this.choose(2) / 2;
        };
      },
    });
  }
}

/** `undefined` if the scalar fails. */
export function unlessFailing(thunk: Thunk): Cell | undefined {
  try {
    return thunk();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

export function positionOf(column: Column, columns: Columns): number {
  const position = columns.findIndex(({ id }) => id === column.id);
  if (position < 0) throw new Malformed(`reads the column ${nameOf(column)} where no input produces it`);
  return position;
}

export function nameOf({ name, source }: Column): string {
  return source ? `${source.alias}.${name}` : name;
}
