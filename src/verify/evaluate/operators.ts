import type { Cell, Row } from "../../engines/engine.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import { addedColumns } from "../../runtime/algebra/extension.js";
import {
  type Apply,
  type Call,
  type Generate,
  type GroupingSets,
  inputsOf,
  type Join,
  listedColumns,
  type LogicalPlan,
  scalarsOf,
} from "../../runtime/algebra/operators.js";
import { generatedBy, outputs } from "../../runtime/algebra/facts/columns.js";
import { isVolatileNode } from "../../runtime/algebra/facts/repeatable.js";
import { kindOfType, typeNamed } from "../../runtime/algebra/types.js";
import { freeIn, operatorsOf } from "../../sql/columns.js";
import { rowsOf } from "../database.js";
import { aggregate } from "./calls.js";
import { asNumber, groupBy, Malformed, unsupported } from "./cells.js";
import { cast } from "./functions.js";
import { Machine, nameOf, positionOf, type Relation } from "./machine.js";
import { compileLimit, compileWindow } from "./ordered.js";

interface Scope {
  readonly machine: Machine;
  readonly outer: Columns;
  readonly ctes: ReadonlyMap<string, Relation>;
}

/** A join of more pairs than this is left to DuckDB. */
const MAX_PAIRS = 2000;

/** Turns a plan into closures that follow the operators' definitions to the letter. Throws `Malformed`. */
export function compileOperator(node: LogicalPlan, scope: Scope): Relation {
  const relation = compileNode(node, scope);
  const twice = relation.columns.find((column, i) => positionOf(column, relation.columns) < i);
  if (twice) throw new Malformed(`has a ${node.kind} that produces the column ${nameOf(twice)} twice`);
  const { seen } = scope.machine;
  return seen ? observed(relation, seen) : relation;
}

function observed({ columns, rows }: Relation, seen: Map<number, Set<Cell>>): Relation {
  return {
    columns,
    rows() {
      const given = rows();
      for (const [i, { id }] of columns.entries())
        seen.set(id, new Set([...(seen.get(id) ?? []), ...given.map((row) => row[i] ?? null)]));
      return given;
    },
  };
}

export function columnsIn(plan: LogicalPlan, outer: Columns = []): Columns {
  return compileOperator(plan, { machine: new Machine(), outer, ctes: new Map() }).columns;
}

function compileNode(node: LogicalPlan, scope: Scope): Relation {
  const { machine, outer } = scope;
  switch (node.kind) {
    case "Scan": {
      const names = node.table.columns.map(({ name }) => name);
      const positions = node.reads.map(({ source }) => names.indexOf(source?.column.name ?? ""));
      if (positions.includes(-1)) throw new Malformed(`reads a column that ${node.table.name} does not have`);
      const wide = node.reads.flatMap(({ type }, i) =>
        kindOfType(type) === "integer" && type !== "integer" ? [i] : [],
      );
      return {
        columns: node.reads,
        rows() {
          const rows = pick(rowsOf(machine.database, node.table), positions);
          // An integer past 2^53 is kept as text, and only DuckDB can compute with it.
          for (const i of wide) for (const row of rows) asNumber(row[i] ?? 0);
          return rows;
        },
      };
    }
    case "Values": {
      if (node.tuples.some((tuple) => tuple.length !== node.names.length))
        throw new Malformed("has a Values whose tuples do not fit its names");
      const tuples = node.tuples.map((tuple) => machine.mapper(tuple, [], outer));
      return { columns: node.names, rows: () => tuples.map((tuple) => tuple([])) };
    }
    case "Filter": {
      const input = compileOperator(node.input, scope);
      const passes = machine.predicate(node.where, input.columns, outer);
      return { columns: input.columns, rows: () => input.rows().filter(passes) };
    }
    case "Project": {
      const input = compileOperator(node.input, scope);
      const values = node.define.map(({ value }) => value);
      const compute = machine.mapper(values, input.columns, outer);
      return {
        columns: [...input.columns, ...outputs(node.define)],
        rows: () => input.rows().map((row) => row.concat(compute(row))),
      };
    }
    case "Join":
    case "Apply":
      return compileJoin(node, scope);
    case "Aggregate": {
      const input = compileOperator(node.input, scope);
      const group = grouper(node.keys, input.columns, machine);
      const fold = folder(node.calls, input.columns, scope);
      return {
        columns: [...node.keys, ...outputs(node.calls)],
        rows: () =>
          node.keys.length === 0
            ? [fold(input.rows())]
            : group(input.rows()).map(({ keys, rows }) => keys.concat(fold(rows))),
      };
    }
    case "GroupingSets":
      return compileGroupingSets(node, scope);
    case "Window":
      return compileWindow(node, compileOperator(node.input, scope), outer, machine);
    case "Generate":
      return compileGenerate(node, scope);
    case "Extension": {
      if (node.meaning) return compileOperator(node.meaning, scope);
      const offered = inputsOf(node).flatMap((input) => compileOperator(input, scope).columns);
      const added = addedColumns(node);
      machine.mapper(scalarsOf(node), offered, outer);
      for (const column of listedColumns(node)) positionOf(column, [...offered, ...added]);
      // Only its SQL says what its rows are.
      return { columns: [...(node.carries ?? offered), ...added], rows: unsupported };
    }
    case "Limit":
      return compileLimit(node, compileOperator(node.input, scope), machine);
    case "Union": {
      const sides = (["left", "right"] as const).map((side) => {
        const input = compileOperator(node[side], scope);
        const merged = node.merge.map((merge) => merge[side]);
        const pickCells = machine.picker(merged, input.columns, []);
        const converters = node.merge.map((merge) => converter(merge[side], merge.column));
        return {
          input,
          pickMerged: (row: Row) => pickCells(row).map((cell, i) => converters[i]?.(cell) ?? cell),
        };
      });
      return {
        columns: outputs(node.merge),
        rows: () => sides.flatMap(({ input, pickMerged }) => input.rows().map(pickMerged)),
      };
    }
    case "With": {
      const definition = compileOperator(node.definition, scope);
      let stored: readonly Row[] = [];
      const ctes = new Map(scope.ctes).set(node.name, { columns: definition.columns, rows: () => stored });
      const body = compileOperator(node.body, { ...scope, ctes });
      return {
        columns: body.columns,
        rows() {
          stored = definition.rows();
          return body.rows();
        },
      };
    }
    case "CteScan": {
      const cte = scope.ctes.get(node.name);
      if (!cte) throw new Malformed(`reads the CTE ${node.name} outside the With that defines it`);
      const positions = node.reads.map(({ source }) => positionOf(source, cte.columns));
      return { columns: outputs(node.reads), rows: () => pick(cte.rows(), positions) };
    }
  }
}

function pick(rows: readonly Row[], positions: readonly number[]): Row[] {
  return rows.map((row) => positions.map((position) => row[position] ?? null));
}

/** Numbers of all types are the same cells. */
function converter(source: Column, column: Column): ((cell: Cell) => Cell) | undefined {
  const [from, to] = [typeNamed(source.type), typeNamed(column.type)];
  const differs = from.kind !== to.kind && (to.kind === "string" || to.kind === "timestamp");
  return differs ? (cell) => (cell === null ? cell : cast(cell, from, to)) : undefined;
}

/** A function from rows to their groups. Under a collation, any row of a group may give its keys. */
function grouper(
  keys: Columns,
  columns: Columns,
  machine: Machine,
): (rows: readonly Row[]) => { keys: Row; rows: readonly Row[] }[] {
  const [groupOf, keysOf] = [machine.keyer(keys, columns, []), machine.picker(keys, columns, [])];
  const collated = keys.some(({ type }) => typeNamed(type).collation);
  machine.hasChoices ||= collated;
  return (all) =>
    groupBy(all, groupOf).map((rows) => {
      const spellings = collated ? groupBy(rows, keysOf) : [rows];
      return { keys: keysOf(spellings[machine.choose(spellings.length)]?.[0] as Row), rows };
    });
}

function folder(calls: readonly Call[], columns: Columns, scope: Scope): (rows: readonly Row[]) => Row {
  const { machine, outer } = scope;
  if (calls.some(({ name }) => name === "any_value")) machine.hasChoices = true;
  const compiled = calls.map((call) => ({ call, compute: machine.mapper(call.arguments, columns, outer) }));
  return (rows) => compiled.map(({ call, compute }) => aggregate(call, rows.map(compute), machine.choose));
}

/** Series of numbers only. */
function compileGenerate(node: Generate, scope: Scope): Relation {
  const { generators, position, origin } = node;
  const input = compileOperator(node.input, scope);
  const sequences = generators.map(({ name, arguments: operands }) => {
    const compute = scope.machine.mapper(operands, input.columns, scope.outer);
    return (row: Row): number[] => {
      const cells = name === "unnest" ? unsupported() : compute(row);
      if (cells.includes(null)) return [];
      const [start = 0, stop = 0, step = 1] = cells.map(asNumber);
      const length =
        name === "range" ? Math.ceil((stop - start) / step) : Math.floor((stop - start) / step) + 1;
      return length <= MAX_PAIRS ? Array.from({ length }, (_, at) => start + at * step) : unsupported();
    };
  });
  const added = generatedBy(node);
  const expand = (row: Row): Row[] => {
    const lists = sequences.map((sequence) => sequence(row));
    const length = Math.max(0, ...lists.map((list) => list.length));
    if (length === 0 && node.outer) return [row.concat(added.map(() => null))];
    return Array.from({ length }, (_, at) =>
      row.concat(
        lists.map((list) => list[at] ?? null),
        position ? [origin + at] : [],
      ),
    );
  };
  return { columns: [...input.columns, ...added], rows: () => input.rows().flatMap(expand) };
}

function compileGroupingSets(node: GroupingSets, scope: Scope): Relation {
  const input = compileOperator(node.input, scope);
  const keys = outputs(node.keys);
  const values = node.keys.map(({ value }) => value);
  const keysOf = scope.machine.mapper(values, input.columns, scope.outer);
  const fold = folder(node.calls, input.columns, scope);
  const sets = node.sets.map((set) => ({ set, group: grouper(set, keys, scope.machine) }));
  return {
    columns: [...keys, ...outputs(node.calls), node.set],
    rows() {
      const keyed = input.rows().map((row) => keysOf(row).concat(row));
      return sets.flatMap(({ set, group }, index) =>
        (set.length === 0 ? [{ keys: [], rows: keyed }] : group(keyed)).map(({ keys: cells, rows }) => [
          ...keys.map((key) => cells[set.indexOf(key)] ?? null),
          ...fold(rows.map((row) => row.slice(keys.length))),
          index,
        ]),
      );
    },
  };
}

/** An engine may run a volatile subquery that reads nothing of the outer row once, or for each row. */
function mayRunOnce(right: LogicalPlan, left: Columns): boolean {
  return operatorsOf(right).some(isVolatileNode) && !left.some((column) => freeIn(right).has(column));
}

function compileJoin(node: Join | Apply, scope: Scope): Relation {
  const { machine } = scope;
  const { joinKind, mark } = node;
  const lateral = node.kind === "Apply";
  if (lateral && joinKind === "Full") throw new Malformed("has an Apply of the kind Full");
  if (joinKind === "Mark" && !mark) throw new Malformed("has a Mark join with no mark");
  machine.hasSingle ||= joinKind === "Single";
  machine.hasApply ||= lateral;
  const left = compileOperator(node.left, scope);
  const withLeft = { ...scope, outer: [...scope.outer, ...left.columns] };
  const right = compileOperator(node.right, lateral ? withLeft : scope);
  const matches = machine.predicate(node.on, right.columns, withLeft.outer);
  const padding = (side: Relation): Cell[] => side.columns.map(() => null);
  const combine = (row: Row, found: readonly Row[]): readonly Row[] => {
    if (joinKind === "Mark") return [[...row, found.length > 0]];
    if (joinKind === "Semi") return found.length > 0 ? [row] : [];
    if (joinKind === "Anti") return found.length > 0 ? [] : [row];
    if (found.length === 0) return joinKind === "Inner" ? [] : [row.concat(padding(right))];
    if (joinKind !== "Single" || found.length === 1) return found.map((other) => row.concat(other));
    machine.sawSecondMatch = true;
    return [row.concat(found.at(machine.survivor) as Row)];
  };
  const added = joinKind === "Semi" || joinKind === "Anti" ? [] : right.columns;
  const open = lateral && machine.isVolatile && mayRunOnce(node.right, left.columns);
  return {
    columns: [...left.columns, ...(mark && joinKind === "Mark" ? [mark] : added)],
    rows() {
      const fixed = lateral && !(open && machine.choose(2) === 0) ? undefined : right.rows();
      const rows = left.rows();
      if (lateral && machine.seen && rows.length === 0) {
        // SQL lets a subquery run, and fail, though no row needs it.
        machine.load(left.columns, []);
        right.rows();
      }
      if (joinKind === "Single" && rows.length === 0) machine.sawIdleSingle = true;
      const unmatched = new Set(joinKind === "Full" ? fixed?.keys() : []);
      const joined: Row[] = [];
      for (const row of rows) {
        machine.load(left.columns, row);
        const candidates = fixed ?? right.rows();
        if (rows.length * candidates.length > MAX_PAIRS + (machine.database.copies?.count ?? 0) * 2)
          unsupported();
        // A copy of the left input inside the right one may have used the same registers.
        if (lateral) machine.load(left.columns, row);
        const found = candidates.filter((other, i) => {
          if (!matches(other)) return false;
          unmatched.delete(i);
          return true;
        });
        joined.push(...combine(row, found));
      }
      for (const i of unmatched) joined.push(padding(left).concat(fixed?.[i] as Row));
      return joined;
    },
  };
}
