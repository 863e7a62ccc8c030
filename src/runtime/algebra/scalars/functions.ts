import type { Scalar } from "../scalar.js";
import type { Behaviour, Traits } from "../traits.js";
import { areAlike, isMoment, isNumber, type SqlType, type Type, typeNamed, UNKNOWN } from "../types.js";

export type TypeRule = (types: readonly Type[], operands: readonly Scalar[]) => SqlType;
export type Safety = (types: readonly Type[], result: Type, operands: readonly Scalar[]) => boolean;

/** One function of one system. */
export interface FunctionRecord extends Behaviour {
  /** Its exact result type, or else `unknown`: a rule may write a NULL of this type in its place. */
  readonly returns?: SqlType | TypeRule | undefined;
  /** When it raises no error. By default it may. */
  readonly safe?: boolean | Safety | undefined;
  /** The least and the greatest number of operands, where rules count on it. */
  readonly arity?: readonly [number, number] | undefined;
}

export type FunctionTable = ReadonlyMap<string, FunctionRecord>;

/** Each key of `changes` lists names. Its fields go on top of what `base` says of them. */
export function functionTable(
  base: Iterable<readonly [string, FunctionRecord]>,
  changes: Readonly<Record<string, Partial<FunctionRecord>>>,
): Map<string, FunctionRecord> {
  const table = new Map(base);
  for (const [names, change] of Object.entries(changes))
    for (const name of names.trim().split(/\s+/))
      table.set(name, { kind: "scalar", ...table.get(name), ...change });
  return table;
}

export function applyRecord(
  name: string,
  record: FunctionRecord,
  operands: readonly Scalar[],
  types: readonly Type[],
): Traits {
  const { returns = UNKNOWN, safe = false } = record;
  const type = typeof returns === "string" ? returns : returns(types, operands);
  const canFail = !(typeof safe === "boolean" ? safe : safe(types, typeNamed(type), operands));
  // Every field, so that all traits have one shape. A spread would give each function its own.
  return {
    kind: record.kind,
    volatility: record.volatility,
    strict: record.strict,
    notNull: record.notNull,
    folds: record.folds,
    empty: record.empty,
    orderless: record.orderless,
    rounds: record.rounds,
    skipsNulls: record.skipsNulls,
    split: record.split,
    showsOrder: record.showsOrder,
    declared: record.declared,
    framed: record.framed,
    name,
    type,
    canFail,
  } satisfies Record<keyof Omit<Traits, "form">, unknown>;
}

/** The type of the first operand. */
export const first: TypeRule = ([type]) => type?.name ?? UNKNOWN;

/** Plain text, unless an operand's collation or nesting may carry over. */
export const text: TypeRule = (types, operands) =>
  types.every((type, at) => type.kind || operands[at]?.kind === "Null") && types.some(({ kind }) => kind)
    ? "varchar"
    : UNKNOWN;

/** The one type of all the operands but bare NULLs. */
export const shared: TypeRule = (types, operands) => {
  const [type, ...others] = new Set(types.filter((_, at) => operands[at]?.kind !== "Null"));
  return type && others.length === 0 ? type.name : UNKNOWN;
};

const FITS = {
  text: ({ kind }: Type) => kind === "string",
  /** A position or a count. Engines refuse those past 32 bits. */
  small: ({ kind, bits = Infinity }: Type) => kind === "integer" && bits <= 32,
  number: ({ kind }: Type) => isNumber(kind),
  moment: ({ kind }: Type) => isMoment(kind),
};

/** Safe on operands of these sorts, of which the last repeats. Any other is converted, and that may fail. */
export function on(...sorts: readonly (keyof typeof FITS)[]): Safety {
  return (types) => types.every((type, at) => FITS[sorts[at] ?? sorts.at(-1) ?? "text"](type));
}

export const onAlike: Safety = (types, result, operands) =>
  types.every(({ name }, at) => operands[at]?.kind === "Null" || areAlike(name, result.name));

/** Every system gives arithmetic on these two types the wider of them. */
const wholeArithmetic: TypeRule = (types) => {
  if (!types.every(({ name }) => name === "integer" || name === "bigint")) return UNKNOWN;
  return types.some(({ name }) => name === "bigint") ? "bigint" : "integer";
};

const widest: TypeRule = (types, operands) =>
  shared(types, operands) === UNKNOWN ? wholeArithmetic(types, operands) : shared(types, operands);

export const STATISTIC = { kind: "aggregate", empty: "null", orderless: true, skipsNulls: true } as const;
export const COUNT = {
  ...STATISTIC,
  empty: "zero",
  notNull: "always",
  returns: "bigint",
  safe: true,
} as const;
const ONE = [1, 1] as const;

/**
 * The functions that the systems share, with what is true of them in all. Each backend adds to these. A call
 * that a rule or a program builds has no more than what stands here.
 */
export const STANDARD: FunctionTable = functionTable([], {
  "+ - *": { strict: true, folds: true, returns: wholeArithmetic },
  "/ %": { strict: true, folds: true },
  "abs sign round floor ceil ceiling sqrt ln log10 exp pow power mod": { strict: true },
  "||": { folds: true },
  "lower upper": { strict: true, folds: true, returns: text, safe: on("text") },
  "substr substring": { strict: true, folds: true, returns: text },
  "trim ltrim rtrim replace reverse": { strict: true, returns: text, safe: on("text") },
  length: { strict: true, folds: true, safe: on("text") },
  "year month day": { strict: true, folds: true, safe: on("moment") },
  "quarter hour minute second": { strict: true, safe: on("moment") },
  "coalesce greatest least": { returns: widest, safe: onAlike, arity: [1, Infinity] },
  nullif: { returns: shared, safe: onAlike, arity: [2, 2] },

  count: { ...COUNT, split: "count" },
  sum: { ...STATISTIC, notNull: "onValues", split: "self", arity: ONE },
  avg: { ...STATISTIC, notNull: "onValues", split: "average", arity: ONE },
  "min max": { ...STATISTIC, notNull: "onValues", split: "self", returns: first, safe: true },
  "bool_and bool_or": { ...STATISTIC, split: "self", returns: "boolean", safe: true, arity: ONE },
  "bit_and bit_or": { ...STATISTIC, split: "self", returns: first, safe: true, arity: ONE },
  "stddev_pop stddev_samp var_pop var_samp": { ...STATISTIC, arity: ONE },
  "corr covar_pop covar_samp": { ...STATISTIC, returns: "double" },
  any_value: { kind: "aggregate", empty: "null", returns: first, safe: true },
  // The second steps of a count and of an average. No system has them: each backend says how to write them.
  sum0: { ...COUNT, split: "self" },
  avg_merge: { ...STATISTIC, returns: "double", safe: true },

  row_number: { kind: "window", notNull: "always", safe: true, arity: [0, 0] },
  "rank dense_rank percent_rank cume_dist": {
    kind: "window",
    notNull: "always",
    orderless: true,
    safe: true,
    arity: [0, 0],
  },
  ntile: { kind: "window", arity: ONE },
  "lag lead": { kind: "window", arity: [1, 4] },
  "first_value last_value nth_value": { kind: "window", framed: true, returns: first },
  "sum avg avg_merge stddev_pop stddev_samp var_pop var_samp corr covar_pop covar_samp": { rounds: true },
  "row_number ntile lag lead first_value last_value nth_value": { showsOrder: true },
});

/** A call with no record, in a place where only a scalar can stand. */
export const UNKNOWN_SCALAR: FunctionRecord = { kind: "scalar", volatility: "volatile" };
