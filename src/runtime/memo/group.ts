import { keyColumns } from "../algebra/scalars/implication.js";
import { filterMap } from "../lists/methods.js";
import { concat, grown } from "../lists/short.js";
import type { Rule } from "../model/rules.js";
import type { Column, Columns } from "../algebra/column.js";
import type { Scalar } from "../algebra/scalar.js";
import { kindBits, type Node, type Planning, type Rel } from "../algebra/rel.js";
import { Relation } from "../algebra/relation.js";
import type { RowFacts } from "../properties/property.js";

/** One way to compute a group: an operator whose inputs are groups. */
export interface Expression {
  readonly node: Node;
  /** The `explore` rules that had a hand in it. None of them matches it again. */
  readonly builtBy: readonly Rule[];
}

export const NOBODY: readonly Rule[] = [];
const NONE: readonly never[] = [];
const EXTENSION = kindBits(["Extension"]);

/** A memo group: plans that give the same rows. */
export class Group extends Relation implements RowFacts {
  /** The expressions that are kept as nodes. A group of joins has its pairs besides. */
  stored: readonly Expression[] = NONE;
  /** Other groups that a rule showed to give the same rows. */
  equivalents: readonly Group[] = NONE;
  /** It is what a true count for its tables counts: joins and filters only, with no filter left above. */
  isCounted = false;
  /** Of what holds: the pairs of equal columns, and the columns that have one value. */
  private equalities: readonly (readonly [Column, Column])[] | undefined = undefined;
  private constants: Columns | undefined = undefined;

  constructor(planning: Planning, node: Node | undefined) {
    super(planning, node, undefined);
  }

  /** Takes over from the relation that it was made of. */
  succeed(rel: Rel): void {
    // The meaning of a declared operator has columns of its own in each place.
    if (!(this.planning.kinds & EXTENSION)) this.knownProduced = rel.produced;
    this.place(rel.neededSet, rel.needed);
  }

  add(node: Node, builtBy: readonly Rule[]): void {
    this.stored = concat(this.stored, [{ node, builtBy }]);
  }

  override nodesOf(kind: Node["kind"]): readonly Node[] {
    return this.expressionsOf(kind).map(({ node }) => node);
  }

  expressionsOf(kind: Node["kind"]): readonly Expression[] {
    return this.stored.filter(({ node }) => node.kind === kind);
  }

  equalTo(column: Column): Columns {
    const equalities = (this.equalities ??= filterMap(this.holds, keyColumns));
    let equal = [column];
    for (let i = 0; i < equal.length; i++) {
      for (const sides of equalities) {
        const other = sides[0] === equal[i] ? sides[1] : sides[1] === equal[i] ? sides[0] : undefined;
        if (other && !equal.includes(other)) equal = grown(equal, other);
      }
    }
    return equal;
  }

  isConstant(column: Column): boolean {
    const constants = (this.constants ??= filterMap(this.holds, fixedColumn));
    return constants.length > 0 && this.equalTo(column).some((equal) => constants.includes(equal));
  }
}

function fixedColumn(conjunct: Scalar): Column | undefined {
  const { kind } = conjunct;
  const fixes =
    kind === "IsNull" ||
    (kind === "Compare" && (conjunct.op === "Eq" || conjunct.op === "Same") && conjunct.b.kind === "Literal");
  return fixes && conjunct.a.kind === "Ref" ? conjunct.a.column : undefined;
}
