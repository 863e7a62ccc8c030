import type { Model } from "../compiler/ir/declarations.js";
import type { Pattern } from "../compiler/ir/expressions.js";
import type { Columns } from "../runtime/algebra/column.js";
import type { Query } from "../runtime/algebra/operators.js";
import type { Scalar } from "../runtime/algebra/scalar.js";
import type { Facts, Planner } from "../runtime/planner.js";
import { isNull, not, ref } from "../sql/build.js";
import { nameOf } from "./evaluate/machine.js";
import { hintsIn } from "./generate/hints.js";
import { selecting } from "./generate/queries.js";
import { anyUseOf, type Claim, operatorsIn, type Subject } from "./subjects.js";

// A fact is checked as the rewrite that it would justify: a filter or a DISTINCT that changes nothing.

const FACTS: Readonly<Record<string, (query: Query, facts: Facts) => readonly Claim[]>> = {
  holds: (query, { holds }) =>
    holds.map((test) => ({
      after: filtered(query, test),
      statement: "the planner claims that the added condition is true of every row",
    })),

  notNull: (query, { notNull }) =>
    notNull.map((column) => ({
      after: filtered(query, not(isNull(ref(column)))),
      statement: `the planner claims that ${nameOf(column)} is never NULL`,
    })),

  unique: ({ root }, facts) =>
    keysOf(facts).map((keys) => {
      if (keys.length === 0) {
        const first = { kind: "Limit", input: root, order: [], count: 1, offset: 0 } as const;
        const [before, after] = [selecting(root, facts.columns), selecting(first, facts.columns)];
        return { before, after, statement: "the planner claims that there is at most one row" };
      }
      return {
        before: selecting(root, keys),
        after: selecting({ kind: "Aggregate", input: root, keys, calls: [] }, keys),
        statement: `the planner claims that no two rows agree on ${keys.map(nameOf).join(", ")}`,
      };
    }),

  wholeTable: ({ root }, { wholeTable: table, columns }) => {
    const reads = columns.filter(({ source }) => table && source?.table === table);
    const alias = reads[0]?.source?.alias;
    // With two mentions of the table, the fact does not say which is whole.
    if (!table || !alias || reads.some(({ source }) => source?.alias !== alias)) return [];
    const after = selecting({ kind: "Scan", table, reads, alias }, reads);
    return [
      {
        before: selecting(root, reads),
        after,
        statement: `the planner claims that it has every row of ${table.name}, once`,
      },
    ];
  },
};

/** Each kind of built-in fact, and each fact that an operator declares. */
export function factsOf(model: Model, planner: Planner): readonly Subject[] {
  const subject = (name: string, fact: string, pattern?: Pattern): Subject => ({
    name,
    kind: "fact",
    place: undefined,
    pattern,
    hints: hintsIn([]),
    shipped: !pattern,
    variants: [],
    claims: (query) =>
      FACTS[fact]?.(pattern ? planner.expand(query) : query, planner.facts(query.root)) ?? [],
  });
  const declared = operatorsIn(model).flatMap((operator) => {
    const pattern = anyUseOf(operator);
    return operator.facts.map(({ name }) => subject(`${operator.name}.${name}`, name, pattern));
  });
  return [...Object.keys(FACTS).map((name) => subject(name, name)), ...declared];
}

function filtered(query: Query, test: Scalar): Query {
  return { ...query, root: { kind: "Filter", input: query.root, where: [test] } };
}

/** The least sets of columns that are claimed unique, found by dropping columns from each starting point in turn. */
function keysOf(facts: Facts): readonly Columns[] {
  const { columns } = facts;
  if (!facts.unique(columns)) return [];
  const keys = new Map<string, Columns>();
  for (const start of columns.keys()) {
    let key = columns;
    for (const dropped of [...columns.slice(start), ...columns.slice(0, start)]) {
      const rest = key.filter((column) => column !== dropped);
      if (facts.unique(rest)) key = rest;
    }
    keys.set(key.map(({ id }) => id).join(), key);
  }
  return [...keys.values()];
}
