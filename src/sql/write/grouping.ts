import type { Column } from "../../runtime/algebra/column.js";
import type {
  Aggregate,
  Call,
  Definition,
  GroupingSets,
  LogicalPlan,
  Window,
} from "../../runtime/algebra/operators.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { isBarrier } from "../../runtime/algebra/facts/barriers.js";
import { traitsOf } from "../../runtime/algebra/scalars/index.js";
import { counting, nullOf, project, ref } from "../build.js";
import { columnsIn, groupingMasks, producedBy } from "../columns.js";
import { scratchColumn } from "./lower.js";
import type { Bindings, Select } from "./select.js";
import { including, type Needed, type Statement } from "./statement.js";
import { list } from "./text.js";

function argumentsOf(calls: readonly Call[]): Set<Column> {
  return columnsIn(calls.flatMap((call) => call.arguments));
}

/** SQL gives an aggregate of outer columns alone to the outer query, so such arguments are projected first. */
function localized(
  out: Statement,
  input: LogicalPlan,
  calls: readonly Call[],
): [LogicalPlan, readonly Call[]] {
  if (!out.correlated) return [input, calls];
  const local = producedBy(input);
  const define: Definition[] = [];
  const localize = (value: Scalar): Scalar => {
    const reads = [...columnsIn([value])];
    if (reads.length === 0 || reads.some((column) => local.has(column))) return value;
    const column = scratchColumn("argument", value);
    define.push({ column, value });
    return ref(column);
  };
  const changed = calls.map((call) => ({ ...call, arguments: call.arguments.map(localize) }));
  return [project(input, define), changed];
}

function group(out: Statement, select: Select, keys: readonly Column[], calls: readonly Call[]): void {
  const scalars = out.scalars(select);
  const bindings: Bindings = new Map(keys.map((key) => [key, select.binding(key)]));
  for (const call of calls) {
    const text = scalars.call(call);
    bindings.set(
      call.column,
      traitsOf(call).volatility === "volatile" ? { kind: "once", text } : { kind: "inline", text },
    );
  }
  select.bindings = bindings;
  select.stage = "grouped";
}

/** DuckDB computes equal subplans once, but not when its join order is pinned: so a repeat becomes a CTE. */
export function writeAggregate(out: Statement, node: Aggregate, needed: Needed): Select {
  const first = out.correlated ? undefined : out.repeats.get(node);
  const outputs = [...node.keys, ...node.calls.map((call) => call.column)];
  if (!first || outputs.length === 0) return aggregate(out, node, needed);
  let shared = out.repeated.get(first);
  if (!shared) {
    const { cte, declaration } = out.declare("repeated", aggregate(out, node, new Set(outputs)));
    out.hoist(declaration);
    shared = { name: cte.name, columns: outputs.map((column) => cte.names.get(column) ?? "") };
    out.repeated.set(first, shared);
  }
  const { name, columns } = shared;
  return out.scan(name, "repeated", new Map(outputs.map((column, index) => [column, columns[index] ?? ""])));
}

/** A barrier keeps the calls that nothing reads too, since they may decide how many rows it has. */
function callsToWrite(node: Aggregate | GroupingSets, needed: Needed): readonly Call[] {
  return isBarrier(node) ? node.calls : node.calls.filter((call) => needed.has(call.column));
}

function aggregate(out: Statement, node: Aggregate, needed: Needed): Select {
  const wanted = callsToWrite(node, needed);
  const [input, calls] = localized(out, node.input, wanted);
  const reads = including(argumentsOf(calls), node.keys);
  const select = out.open(out.write(input, reads), reads, "from");
  if (node.keys.length > 0) {
    select.groupBy = list(node.keys.map(out.scalars(select).column), ",");
  } else if (calls.length === 0) {
    // Without an aggregate in its select list, the query would not give exactly one row.
    group(out, select, [], [counting(scratchColumn("n", "bigint"))]);
    return out.nest(select);
  }
  group(out, select, node.keys, calls);
  return isBarrier(node) ? out.nest(select) : select;
}

export function writeGroupingSets(out: Statement, node: GroupingSets, needed: Needed): Select {
  const { target } = out;
  const wanted = callsToWrite(node, needed);
  const [input, calls] = localized(out, node.input, wanted);
  const keys = node.keys.map((key) => key.column).filter((key) => node.sets.some((set) => set.includes(key)));
  const reads = including(argumentsOf(calls), keys);
  const below = out.open(out.write(project(input, node.keys), reads), reads, "from");
  // Each key must be a column of its own, even where two have one value.
  const stored = new Set(
    keys.map((key) => below.binding(key)).flatMap(({ kind, text }) => (kind === "stored" ? [text] : [])),
  );
  const select = stored.size === keys.length ? below : out.nest(below);
  const { column } = out.scalars(select);
  const mask = keys.length > 0 ? target.groupingMask(keys.map(column)) : "0";
  const masks = groupingMasks(node.sets, keys);
  const sets = new Set(
    node.sets.map(
      (set) =>
        `(${keys
          .filter((key) => set.includes(key))
          .map(column)
          .join(", ")})`,
    ),
  );
  select.groupBy = [target.groupingSets(keys.map(column)), " (", list([...sets], ","), ")"];
  group(out, select, keys, calls);
  for (const { column: key } of node.keys)
    if (!keys.includes(key) && needed.has(key))
      select.bindings.set(key, {
        kind: "once",
        text: out.scalars().operand(nullOf(key)),
      });

  if (sets.size === node.sets.length) {
    const arms = masks.map((bits, index) => `WHEN ${bits} THEN ${index}`).join(" ");
    if (needed.has(node.set))
      select.bindings.set(node.set, { kind: "once", text: `CASE ${mask} ${arms} END` });
    return out.nest(select);
  }
  // GROUPING cannot tell two equal sets apart. So each distinct set is computed once, and joined to a table of its positions.
  select.bindings.set(node.set, { kind: "once", text: mask });
  const grouped = out.nest(select);
  const [alias, bits, index] = [out.alias("sets"), target.quote("mask"), target.quote("set")];
  const numbers = out.constantRows(
    masks.map((value, at) => [String(value), String(at)]),
    [bits, index],
    alias,
  );
  const on = `${out.scalars(grouped).column(node.set)} = ${alias}.${bits}`;
  const joined = grouped.joined([" JOIN ", numbers, " ON ", on]);
  joined.bindings.set(node.set, { kind: "stored", text: `${alias}.${index}` });
  return joined;
}

export function writeWindow(out: Statement, node: Window, needed: Needed): Select {
  const calls = node.calls.filter((call) => needed.has(call.column));
  if (calls.length === 0) return out.write(node.input, needed);
  const reads = including(argumentsOf(calls), [...node.partition, ...node.order.map((key) => key.column)]);
  const select = out.open(out.write(node.input, including(needed, reads)), reads, "from", "windowed");
  const scalars = out.scalars(select);
  for (const call of calls)
    select.bindings.set(call.column, {
      kind: "once",
      text: scalars.over(call, node.partition, node.order, node.frame),
    });
  select.stage = "windowed";
  return select;
}
