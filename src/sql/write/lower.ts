import type { Column } from "../../runtime/algebra/column.js";
import type { Apply, Call, Definition, Join, Limit, LogicalPlan } from "../../runtime/algebra/operators.js";
import type { Conjuncts, Scalar } from "../../runtime/algebra/scalar.js";
import { type SqlType, compareExactly } from "../../runtime/algebra/types.js";
import { isVolatile, typeOf } from "../../runtime/algebra/scalars/index.js";
import { apply, compare, counting, filter, integer, isNull, not, project, ref, TRUE } from "../build.js";
import { columnsIn, producedBy } from "../columns.js";

// SQL has no words for Single and Mark joins. Here they become left joins that an engine can hash.

/** A column that lives only in the text being written. */
export function scratchColumn(name: string, of: SqlType | Scalar): Column {
  return { id: -1, name, type: typeof of === "string" ? of : typeOf(of), source: undefined };
}

export interface Equality {
  readonly op: "Eq" | "Same";
  readonly left: Scalar;
  readonly right: Scalar;
}

/** A join's conjuncts by the inputs that they read. */
export class Condition {
  readonly leftOnly: Scalar[] = [];
  readonly rightOnly: Scalar[] = [];
  readonly mixed: Scalar[] = [];
  private readonly left: ReadonlySet<Column>;
  private readonly right: ReadonlySet<Column>;

  constructor({ left, right, on }: Join | Apply) {
    this.left = producedBy(left);
    this.right = producedBy(right);
    for (const conjunct of on) {
      const side = this.sideOf(conjunct);
      (side === "left" ? this.leftOnly : side === "right" ? this.rightOnly : this.mixed).push(conjunct);
    }
  }

  equality(scalar: Scalar): Equality | undefined {
    if (scalar.kind !== "Compare" || (scalar.op !== "Eq" && scalar.op !== "Same")) return undefined;
    const { op, a, b } = scalar;
    const sides = `${this.sideOf(a)} ${this.sideOf(b)}`;
    if (sides === "left right") return { op, left: a, right: b };
    return sides === "right left" ? { op, left: b, right: a } : undefined;
  }

  private sideOf(scalar: Scalar): "left" | "right" | "both" {
    const reads = [...columnsIn([scalar])];
    if (isVolatile(scalar)) return "both";
    if (!reads.some((column) => this.right.has(column))) return "left";
    return reads.some((column) => this.left.has(column)) ? "both" : "right";
  }
}

/** The left join with the right input grouped by its keys; `undefined` unless equalities are all that link the two. */
function joinGrouped(node: Join | Apply, calls: (keys: readonly Column[]) => Call[]): Join | undefined {
  if (node.kind === "Apply") return undefined;
  const condition = new Condition(node);
  const own = producedBy(node.right);
  const define: Definition[] = [];
  const keys = new Set<Column>();
  const on: Scalar[] = [];
  for (const conjunct of condition.mixed) {
    const equality = condition.equality(conjunct);
    if (!equality || !compareExactly(typeOf(equality.left), typeOf(equality.right))) return undefined;
    const { op, left, right } = equality;
    const key = right.kind === "Ref" ? right.column : scratchColumn("key", right);
    if (!own.has(key)) define.push({ column: key, value: right });
    keys.add(key);
    on.push(compare(op, left, ref(key)));
  }
  const input = project(filter(node.right, condition.rightOnly), define);
  const right: LogicalPlan = { kind: "Aggregate", input, keys: [...keys], calls: calls([...keys]) };
  return { ...node, joinKind: "Left", right, on: [...on, ...condition.leftOnly], mark: undefined };
}

function moreThan(count: Column, limit: number): Scalar {
  return compare("Gt", ref(count), integer(limit));
}

export function lowerSingle(node: Join | Apply): LogicalPlan {
  const matches = scratchColumn("matches", "bigint");
  const calls = (keys: readonly Column[]): Call[] => [
    counting(matches),
    ...[...producedBy(node.right)]
      .filter((column) => !keys.includes(column))
      .map((column) => ({ column, name: "any_value", arguments: [ref(column)], distinct: false })),
  ];
  const joined = joinGrouped(node, calls) ?? {
    ...node,
    kind: "Apply",
    joinKind: "Inner",
    right: { kind: "Aggregate", input: filter(node.right, node.on), keys: [], calls: calls([]) },
    on: [] as Conjuncts,
  };
  return filter(joined, [apply("at_most_one", ref(matches))]);
}

/** For a target with no anti join: the left rows that a left join pads. */
export function lowerAnti(node: Join): LogicalPlan {
  const matched = scratchColumn("matched", "boolean");
  const right = project(node.right, [{ column: matched, value: TRUE }]);
  return filter({ ...node, joinKind: "Left", right }, [isNull(ref(matched))]);
}

export function lowerMark(node: Join | Apply, mark: Column): LogicalPlan | undefined {
  const matches = scratchColumn("matches", "bigint");
  const joined = joinGrouped(node, () => [counting(matches)]);
  if (joined?.right.kind !== "Aggregate") return undefined;
  // With no keys the count is there even when it is 0.
  const value =
    joined.right.keys.length > 0 ? not(isNull(ref(matches))) : compare("Same", moreThan(matches, 0), TRUE);
  return project(joined, [{ column: mark, value }]);
}

/** For a count that the target's LIMIT cannot hold. Where `row_number` has 32 bits, a running count has 64. */
export function lowerLimit({ input, order, count, offset }: Limit): LogicalPlan {
  const position = scratchColumn("position", "bigint");
  const frame = { byRows: true, start: undefined, end: 0 };
  const numbered: LogicalPlan = {
    kind: "Window",
    input,
    partition: [],
    order,
    frame,
    calls: [counting(position)],
  };
  const within = count === Infinity ? [] : [not(moreThan(position, offset + count))];
  return filter(numbered, [moreThan(position, offset), ...within]);
}
