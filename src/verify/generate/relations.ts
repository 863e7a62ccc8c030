import { dialect } from "../../backends/duckdb/dialect.js";
import type { Pattern } from "../../compiler/ir/expressions.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import { generatedBy, outputs } from "../../runtime/algebra/facts/columns.js";
import type { JoinKind, LogicalPlan, Merge } from "../../runtime/algebra/operators.js";
import type { Table } from "../../runtime/algebra/table.js";
import { commonTypeOf } from "../../sql/bind/operators.js";
import { apply, integer, ref } from "../../sql/build.js";
import { ODD } from "../tables.js";
import { beside, type Built, type Context, fieldOf, type Reach } from "./context.js";
import { declared } from "./declared.js";
import {
  calls,
  conjuncts,
  definition,
  focus,
  frame,
  joinCondition,
  ordering,
  rowCount,
  someColumns,
} from "./fields.js";
import { unrepeatable } from "./hazards.js";
import { Scalars } from "./scalars.js";
import { type Sort, sortOf, TYPES } from "./signatures.js";

export type Kind = Exclude<LogicalPlan["kind"], "Extension">;

const LEAVES = { Scan: 12, Values: 1 };
const OPERATORS = {
  Filter: 5,
  Project: 3,
  Join: 6,
  Apply: 0.7,
  Aggregate: 4,
  GroupingSets: 0.7,
  Window: 1,
  Generate: 0.7,
  Union: 1.5,
  Limit: 1.5,
  With: 0.4,
};
const JOIN_KINDS = { Inner: 4, Left: 4, Full: 2, Semi: 2, Anti: 2, Single: 1.5, Mark: 1.5 };

/** Where a relation goes. */
export interface Slot {
  /** How many operators may stand between it and its leaves, beyond what a pattern asks for. */
  readonly depth: number;
  readonly outer: Columns;
  /** Whether it should read `outer`, as the right side of an `Apply` mostly does. */
  readonly correlated?: boolean;
}

/** A relation that matches the pattern. */
export function relation(context: Context, slot: Slot, pattern?: Pattern): Built {
  const { random, setting } = context;
  return random.nested(() => {
    const hinted = slot.depth >= 0 && setting.hints.operators.length > 0 && random.chance(0.25);
    const given = context.narrow(pattern);
    const form = given ?? (hinted ? random.pick(setting.hints.operators) : undefined);
    const below = { ...slot, depth: given ? slot.depth : slot.depth - 1 };
    const input = (name: string, inner: Slot = below): Built => relation(context, inner, fieldOf(form, name));
    if (form?.kind !== "operator") {
      const built = operator(context, anyKind(context, slot), below, input);
      return built.plan.kind === "Scan" ? unrepeatable(context, built) : built;
    }
    if (form.operator.isDeclared) return declared(context, form, slot.outer, input);
    return operator(context, form.operator.name as Kind, below, input, form);
  });
}

function anyKind(context: Context, { depth, correlated }: Slot): Kind {
  const { random } = context;
  if (depth > 0 && random.chance(0.3 + context.richness / 2)) return random.weighted(OPERATORS);
  if (correlated && random.chance(0.85)) return "Filter";
  return context.ctes.length > 0 && random.chance(0.7) ? "CteScan" : random.weighted(LEAVES);
}

/** One standard operator over the relations that `input` gives. */
export function operator(
  context: Context,
  kind: Kind,
  slot: Slot,
  input: (name: string, slot?: Slot) => Built,
  pattern?: Pattern,
): Built {
  const { random } = context;
  const { outer } = slot;
  const field = (name: string): Pattern | undefined => fieldOf(pattern, name);
  const built = (plan: LogicalPlan, columns: Columns, groups: readonly Columns[]): Built => {
    const visible = groups.map((group) => group.filter((column) => columns.includes(column)));
    return { plan, columns, groups: visible.filter((group) => group.length > 0), outer };
  };
  const atMostHalf = { ...slot, correlated: slot.correlated === true && random.chance(0.5) };
  switch (kind) {
    case "Scan":
      return scan(context, anyTable(context), outer);
    case "Values": {
      const sorts = context.list(field("names"), random.pick([1, 2]), () =>
        random.pick<Sort>(["integer", "integer", "string"]),
      );
      const scalars = new Scalars(context, { columns: [], groups: [], outer });
      const names = sorts.map((sort) => context.column("k", TYPES[sort]));
      const tuples = context.list(field("tuples"), random.pick([0, 0, 1, 1, 2, 3]), () =>
        sorts.map((sort) => (random.chance(0.2) ? { kind: "Null" as const } : scalars.make(sort, -1))),
      );
      return built({ kind, names, tuples }, names, []);
    }
    case "Filter": {
      const from = input("input", { ...slot, correlated: slot.correlated === true && random.chance(0.15) });
      const where = conjuncts(context, from, field("where"));
      return built({ kind, input: from.plan, where }, from.columns, from.groups);
    }
    case "Project": {
      const from = input("input");
      const define = context.list(field("define"), random.pick([1, 1, 2]), () => definition(context, from));
      const added = outputs(define);
      return built(
        { kind, input: from.plan, define },
        [...from.columns, ...added],
        [...from.groups, from.columns, added, added],
      );
    }
    case "Join":
    case "Apply": {
      const weights = kind === "Apply" ? { ...JOIN_KINDS, Full: 0 } : JOIN_KINDS;
      const joinKind = context.constant<JoinKind>(field("kind"), () => random.weighted(weights));
      const left = input("left", atMostHalf);
      const correlated = random.chance(0.85);
      const lateral = { ...slot, outer: correlated ? [...outer, ...left.columns] : outer, correlated };
      const right = input(
        "right",
        kind === "Apply"
          ? lateral
          : { ...slot, correlated: slot.correlated === true && !atMostHalf.correlated },
      );
      const both = beside([left, right], outer);
      const start = context.reads.length;
      const bare = kind === "Apply" && context.length(field("on")) === undefined && random.chance(0.5);
      const on = bare ? [] : joinCondition(context, left, right, both, field("on"));
      const compared = new Set(context.reads.slice(start));
      const keys = [left, right].map((side) => side.columns.filter((column) => compared.has(column)));
      const marks = joinKind === "Mark" ? [context.column("mark", "boolean")] : [];
      const hidesRight = joinKind === "Semi" || joinKind === "Anti" || joinKind === "Mark";
      const plan = { kind, left: left.plan, right: right.plan, joinKind, on, mark: marks[0] };
      return built(plan, hidesRight ? [...left.columns, ...marks] : both.columns, [
        ...both.groups,
        ...keys,
        marks,
        marks,
      ]);
    }
    case "Aggregate": {
      const from = input("input");
      const keys = someColumns(context, from, field("keys"), 0.3);
      // With neither keys nor calls it is one row of no columns: rare, but pruning makes it.
      const some = keys.length === 0 && random.chance(0.9);
      const made = calls(context, from, field("calls"), "aggregate", some);
      return built(
        { kind, input: from.plan, keys, calls: made },
        [...keys, ...outputs(made)],
        [keys, keys, outputs(made)],
      );
    }
    case "GroupingSets": {
      const from = input("input");
      const keys = someColumns(context, from, field("keys"), 0)
        .slice(0, 3)
        .map((column) => ({
          column: context.column("g", column.type),
          value: ref(column),
        }));
      const copies = outputs(keys);
      const sets = context.list(field("sets"), random.pick([1, 2, 2, 3]), () =>
        copies.filter(() => random.chance(0.65)),
      );
      const made = calls(context, from, field("calls"), "aggregate");
      const set = context.column("grouping", "integer");
      const plan = { kind, input: from.plan, keys, sets, calls: made, set };
      return built(plan, [...copies, ...outputs(made), set], [copies, ...sets, outputs(made)]);
    }
    case "Window": {
      const from = input("input");
      const partition = someColumns(context, from, field("partition"), 0.25);
      const order = ordering(context, from, field("order"));
      const made = calls(context, from, field("calls"), "window");
      const plan = { kind, input: from.plan, partition, order, frame: frame(context), calls: made };
      return built(
        plan,
        [...from.columns, ...outputs(made)],
        [from.columns, partition, partition, outputs(order), outputs(made)],
      );
    }
    case "Generate": {
      const from = input("input");
      const scalars = new Scalars(context, from);
      const generators = context.list(field("generators"), random.pick([1, 1, 1, 2]), () => {
        const stop = apply("%", scalars.make("integer", -1), integer(4));
        const name = random.pick(["range", "generate_series"]);
        return {
          columns: [context.column("n", "bigint")],
          name,
          arguments: [integer(random.below(2)), stop],
        };
      });
      const position = random.chance(0.5) ? context.column("position", "bigint") : undefined;
      const isOuter = context.constant(field("outer"), () => random.chance(0.4));
      const plan = { kind, input: from.plan, generators, position, origin: random.below(2), outer: isOuter };
      const added = generatedBy(plan);
      return built(plan, [...from.columns, ...added], [...from.groups, from.columns, added, added]);
    }
    case "Union": {
      const [left, right] = [input("left"), input("right", atMostHalf)];
      const merge = context.list(field("merge"), random.pick([1, 2, 2, 3]), () =>
        merged(context, left, right),
      );
      return built({ kind, left: left.plan, right: right.plan, merge }, outputs(merge), []);
    }
    case "Limit": {
      const from = input("input");
      const order = ordering(context, from, field("order"));
      const count = rowCount(context, field("count"), [1, 1, 1, 2, 2, 2, 3, 0, Infinity]);
      const offset = rowCount(context, field("offset"), [0, 0, 0, 1, 1, 2]);
      return built({ kind, input: from.plan, order, count, offset }, from.columns, [
        ...from.groups,
        outputs(order),
      ]);
    }
    case "With": {
      const cte = { name: context.name("cte"), definition: input("definition", atMostHalf) };
      context.ctes.push(cte);
      const body = input("body", { ...slot, depth: slot.depth + random.below(2) });
      context.ctes.pop();
      return built(
        { kind, name: cte.name, definition: cte.definition.plan, body: body.plan },
        body.columns,
        body.groups,
      );
    }
    case "CteScan": {
      if (context.ctes.length + context.hoisted.length === 0)
        context.hoisted.push({
          name: context.name("cte"),
          definition: relation(context, { depth: 1, outer: [] }),
        });
      const { name, definition: from } = random.pick([...context.ctes, ...context.hoisted]);
      const reads = from.columns.map((source) => ({
        column: context.column(source.name, source.type),
        source,
      }));
      const groups = from.groups.map((group) =>
        outputs(reads.filter(({ source }) => group.includes(source))),
      );
      return built({ kind, name, reads, alias: context.name(`${name}_read`) }, outputs(reads), groups);
    }
  }
}

export function scan(context: Context, table: Table, outer: Columns): Built {
  const alias = context.name(table.name);
  const stored = context.random.chance(0.85) ? table.columns : context.random.sample(table.columns, 2);
  const reads = stored.map((column) => context.column(column.name, column.type, { table, column, alias }));
  const lists = [
    ...table.keys,
    ...table.keys,
    ...table.foreignKeys.map((key) => key.columns),
    table.bucketedBy,
  ];
  const groups = lists.map((names) => reads.filter(({ name }) => names.includes(name)));
  return {
    plan: { kind: "Scan", table, reads, alias },
    columns: reads,
    groups: groups.filter((group) => group.length > 0),
    outer,
  };
}

/** Half the time, a table that a foreign key ties to the last one. Opaque types come only as a hazard. */
function anyTable(context: Context): Table {
  const { random, tables, scanned } = context;
  const last = scanned.at(-1);
  const refers = (from: Table, to: Table): boolean => from.foreignKeys.some((key) => key.table === to.name);
  const related = last ? tables.filter((table) => refers(last, table) || refers(table, last)) : [];
  const odd = context.hazard === "opaque" && random.chance(0.7);
  const table = random.pick(
    !odd && related.length > 0 && random.chance(0.5)
      ? related
      : tables.filter((each) => (each.name === ODD) === odd),
  );
  scanned.push(table);
  return table;
}

/** Types that a union may bring together, though they differ. */
const CONVERTED = new Set(["integer and varchar", "double and integer", `varchar and ${TYPES.collated}`]);

function merged(context: Context, left: Reach, right: Reach): Merge {
  const convert = context.random.chance(0.2);
  const meet = (a: Column, b: Column): boolean =>
    convert ? CONVERTED.has([a.type, b.type].toSorted().join(" and ")) : sortOf(a.type) === sortOf(b.type);
  const pairs = (from: Columns): Omit<Merge, "column">[] =>
    from.flatMap((a) => right.columns.filter((b) => meet(a, b)).map((b) => ({ left: a, right: b })));
  const near = pairs(focus(context, left).columns);
  const pair = context.pick(near.length > 0 ? near : pairs(left.columns));
  const refs = [pair.left, pair.right].map(ref);
  const type = pair.left.type === pair.right.type ? pair.left.type : commonTypeOf(dialect, refs);
  return { column: context.column("u", type), ...pair };
}
