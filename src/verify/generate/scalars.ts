import { dialect } from "../../backends/duckdb/dialect.js";
import type { Pattern } from "../../compiler/ir/expressions.js";
import type { Column, Columns } from "../../runtime/algebra/column.js";
import type { CompareOp, Scalar } from "../../runtime/algebra/scalar.js";
import { choice } from "../../sql/bind/operators.js";
import { integer, literal } from "../../sql/build.js";
import { type Context, fieldOf, type Reach } from "./context.js";
import { hazardous } from "./hazards.js";
import {
  called,
  COMMON,
  constantOf,
  type Signature,
  type Sort,
  sortOf,
  STORED,
  TYPES,
} from "./signatures.js";

type Form = Scalar["kind"];

const PREDICATES = { Compare: 10, Or: 4, And: 2, Not: 3, IsNull: 3, In: 2, Between: 1, Like: 0.7 };
const VALUES = { Function: 5, Case: 2, Cast: 1 };
const BOOLEANS = { ...PREDICATES, Function: 0.7, Case: 0.7, Cast: 0.1, Ref: 0.5, Literal: 0.7, Null: 0.3 };
const OPS: readonly CompareOp[] = ["Eq", "Eq", "Eq", "Same", "Same", "Ne", "Lt", "Le", "Gt", "Ge"];
const NUMERIC: readonly Sort[] = ["integer", "decimal", "double"];
const OPAQUE: readonly Sort[] = ["collated", "list"];
const LIKE_PATTERNS = ["a", "ab", "a%", "%b", "%", "_", "a_", "%a%", "a%b", "_%", ""];
/** The sorts that are cast to each. */
const CAST_FROM: Readonly<Partial<Record<Sort, readonly Sort[]>>> = {
  string: ["integer", "integer", "string", "date"],
  date: ["date", "timestamp", "timestamp"],
  timestamp: ["date", "date", "timestamp"],
};

/** Builds well-typed scalars over some columns. */
export class Scalars {
  /** In a constant scalar every leaf is a literal, which folding rules look for. */
  private readonly literals: number;

  constructor(
    private readonly context: Context,
    private readonly reach: Reach,
  ) {
    this.literals = context.rich() ? context.pick([0.15, 0.15, 0.4, 1]) : 0.1;
  }

  /** A sort that all the patterns can have, most often that of a column in reach. */
  sortFor(...patterns: readonly (Pattern | undefined)[]): Sort {
    const { context, reach } = this;
    const possible = STORED.filter((sort) => patterns.every((pattern) => this.fits(pattern, sort)));
    const readable = [
      ...possible,
      ...OPAQUE.filter((sort) => patterns.every((pattern) => this.fits(pattern, sort))),
    ];
    const present = [
      ...reach.columns,
      ...reach.outer.filter((column) => context.hot.includes(column)),
    ].flatMap(({ type }) => readable.find((sort) => sort === sortOf(type)) ?? []);
    return context.pick(present.length > 0 && context.random.chance(0.9) ? present : possible);
  }

  /** `depth` bounds the nesting below what the pattern asks for. */
  make(sort: Sort, depth: number, pattern?: Pattern): Scalar {
    const { context } = this;
    return context.random.nested(() => {
      const form = context.narrow(pattern) ?? this.hint(sort, depth);
      const again = form === undefined && context.random.chance(0.2) ? this.again(sort) : undefined;
      if (again) return again;
      const start = context.reads.length;
      const kind = form?.kind === "variant" ? (form.name as Form) : this.formFor(sort, depth);
      const trap = form === undefined && depth >= 0 ? this.hazardous(sort) : undefined;
      const scalar = trap ?? this.build(kind, sort, depth - 1, form);
      context.earlier.push({ scalar, sort, reads: context.reads.slice(start) });
      return scalar;
    });
  }

  ref(column: Column): Scalar {
    this.context.reads.push(column);
    return { kind: "Ref", column };
  }

  /** A function of a role, for the most part one over columns in reach. */
  signature(roles: readonly Signature["role"][], accept: (signature: Signature) => boolean): Signature {
    const { context, reach } = this;
    const suits = (signature: Signature): boolean => roles.includes(signature.role) && accept(signature);
    const named = context.setting.named.filter(suits);
    const common = COMMON.filter(suits);
    const all = named.length > 0 && (common.length === 0 || context.random.chance(0.5)) ? named : common;
    const sorts = new Set(reach.columns.map(({ type }) => sortOf(type)));
    const near = all.filter(({ parameters: [first] }) => first === undefined || sorts.has(first));
    return context.pick(near.length > 0 && context.random.chance(0.9) ? near : all);
  }

  private hazardous(sort: Sort): Scalar | undefined {
    const { context } = this;
    if (!context.random.chance(context.danger)) return undefined;
    const hot = (): Scalar | undefined => {
      const column = this.reach.columns.findLast((each) => context.hot.includes(each));
      return column && this.ref(column);
    };
    return hazardous(context, sort, { hot, any: (of) => this.make(of, -1), column: (of) => this.column(of) });
  }

  private hint(sort: Sort, depth: number): Pattern | undefined {
    const { random, setting } = this.context;
    if (depth < 0 || setting.hints.scalars.length === 0 || !random.chance(0.3)) return undefined;
    const hint = random.pick(setting.hints.scalars);
    return this.fits(hint, sort) ? hint : undefined;
  }

  private again(wanted: Sort): Scalar | undefined {
    const { context, reach } = this;
    const visible = (column: Column): boolean =>
      reach.columns.includes(column) || reach.outer.includes(column);
    const usable = context.earlier.filter(({ sort, reads }) => sort === wanted && reads.every(visible));
    if (usable.length === 0) return undefined;
    const { scalar, reads } = context.pick(usable);
    context.reads.push(...reads);
    return scalar;
  }

  private fits(pattern: Pattern | undefined, sort: Sort): boolean {
    if (pattern?.kind === "bind") return this.fits(pattern.pattern, sort);
    if (pattern?.kind === "or") return pattern.alternatives.some((form) => this.fits(form, sort));
    if (pattern?.kind !== "variant") return true;
    if (OPAQUE.includes(sort)) return pattern.name === "Ref" || pattern.name === "Case";
    if (pattern.name in PREDICATES) return sort === "boolean";
    if (pattern.name !== "Function" && pattern.name !== "Cast") return true;
    const name = fieldOf(pattern, pattern.name === "Cast" ? "type" : "name");
    if (name?.kind !== "constant" || name.value.kind !== "string") return true;
    const text = name.value.value;
    if (pattern.name === "Cast") return sortOf(text) === sort;
    return this.context.setting.named.some((known) => known.name === text && known.returns === sort);
  }

  private formFor(sort: Sort, depth: number): Form {
    const { random } = this.context;
    if (sort === "interval") return "Literal";
    if (OPAQUE.includes(sort)) return "Ref";
    if (sort === "boolean" && depth >= 0)
      return depth > 0 && this.context.rich()
        ? random.weighted(BOOLEANS)
        : random.weighted({ Compare: 8, IsNull: 1, Not: 0.5 });
    if (depth > 0 && this.context.rich()) return random.weighted(VALUES);
    return random.chance(this.literals) ? random.weighted({ Literal: 5, Null: 1 }) : "Ref";
  }

  private build(kind: Form, sort: Sort, depth: number, pattern: Pattern | undefined): Scalar {
    const { context } = this;
    const { random } = context;
    const field = (name: string): Pattern | undefined => fieldOf(pattern, name);
    // DuckDB takes a number for a truth value.
    const test = (form: Pattern | undefined, below = depth): Scalar =>
      random.chance(0.02) && !context.narrow(form)
        ? this.make("integer", -1)
        : this.make("boolean", below, form);
    switch (kind) {
      case "Ref":
        return this.column(sort) ?? this.literal(sort);
      case "Literal":
        return this.literal(sort);
      case "Null":
        return { kind };
      case "And":
        return { kind, terms: context.list(field("terms"), random.pick([2, 2, 2, 3, 1, 0]), test) };
      case "Or": {
        const shared = random.chance(0.3) ? [test(undefined)] : [];
        const term = (form: Pattern | undefined): Scalar =>
          form || shared.length === 0 || random.chance(0.15)
            ? test(form)
            : {
                kind: "And",
                terms: [...shared, ...random.times(random.pick([1, 1, 0, 2]), () => test(undefined))],
              };
        return { kind, terms: context.list(field("terms"), random.pick([2, 2, 2, 2, 3, 3, 1, 0]), term) };
      }
      case "Not":
        return { kind, a: test(field("a"), Math.max(0, depth)) };
      case "IsNull":
        return { kind, a: this.make(this.sortFor(field("a")), depth, field("a")) };
      case "In": {
        const of = this.sortFor(field("a"));
        const items = context.list(field("items"), 1 + random.below(3), (form) =>
          this.bound(of, depth, form),
        );
        return { kind, a: this.make(of, depth, field("a")), items };
      }
      case "Between": {
        const of = this.sortFor(field("a"), field("low"), field("high"));
        const a = this.make(of, depth, field("a"));
        return {
          kind,
          a,
          low: this.bound(of, depth, field("low")),
          high: this.bound(of, depth, field("high")),
        };
      }
      case "Like": {
        const text = literal("string", random.pick(LIKE_PATTERNS));
        const b = this.make("string", depth, field("b"));
        const plain = b.kind === "Literal" || context.narrow(field("b")) === undefined;
        return { kind, a: this.make("string", depth, field("a")), b: plain && random.chance(0.8) ? text : b };
      }
      case "Compare": {
        const of = this.sortFor(field("a"), field("b"));
        const op = context.constant(field("op"), () => random.pick(OPS));
        const a = this.make(of, depth, field("a"));
        const b = random.chance(0.35) ? this.make(of, depth, field("b")) : this.bound(of, depth, field("b"));
        const flip = a.kind === "Literal" && b.kind !== "Literal" && context.narrow(field("a")) === undefined;
        return flip ? { kind, op, a: b, b: a } : { kind, op, a, b };
      }
      case "Case": {
        const arms = (context.length(field("results")) ?? random.pick([2, 2, 3])) - 1;
        const conditions = context.list(field("conditions"), arms, test);
        // An integer beside wider numbers takes their type.
        const result = (form: Pattern | undefined): Scalar => {
          const of = NUMERIC.includes(sort) && random.chance(0.3) ? "integer" : sort;
          return random.chance(0.5) ? this.make(of, depth, form) : this.bound(of, -1, form, of);
        };
        return choice(dialect, conditions, context.list(field("results"), conditions.length + 1, result));
      }
      case "Cast": {
        const sources = CAST_FROM[sort] ?? NUMERIC;
        const from =
          random.pick(sources.filter((source) => this.fits(field("a"), source))) ?? this.sortFor(field("a"));
        return {
          kind,
          a: this.make(from, depth, field("a")),
          type: context.constant(field("type"), () => TYPES[sort]),
        };
      }
      case "Function":
        return this.call(sort, depth, field("name"), field("arguments"));
    }
  }

  private call(
    sort: Sort,
    depth: number,
    namePattern: Pattern | undefined,
    list: Pattern | undefined,
  ): Scalar {
    const { context } = this;
    const wanted = context.constant<string | undefined>(namePattern, () => undefined);
    const form = context.narrow(list);
    const forms = form?.kind === "list" ? form.elements : undefined;
    const { name, parameters } = this.signature(
      ["scalar"],
      (known) =>
        known.returns === sort &&
        (wanted === undefined || known.name === wanted) &&
        (!forms ||
          (forms.length === known.parameters.length &&
            known.parameters.every((p, i) => this.fits(forms[i], p)))),
    );
    const divides = (name === "/" || name === "%") && !forms;
    const operands = parameters.map((of, i): Scalar => {
      if (i === 0) return this.make(of, depth, forms?.[i]);
      if (divides) return integer(context.pick([2, 1, -2]));
      return context.random.chance(0.5)
        ? this.make(of, depth, forms?.[i])
        : this.bound(of, depth, forms?.[i], of);
    });
    return called(name, operands);
  }

  /** What something is compared with: most often a literal, and now and then one of a kindred type. */
  private bound(sort: Sort, depth: number, pattern: Pattern | undefined, exactly?: Sort): Scalar {
    const { context } = this;
    const of = exactly ?? this.kindred(sort);
    if (context.narrow(pattern)) return this.make(this.fits(pattern, of) ? of : sort, depth, pattern);
    if (context.random.chance(0.2)) return this.make(of, depth);
    return context.random.chance(0.1) && sort !== "interval" ? { kind: "Null" } : this.literal(of);
  }

  private kindred(sort: Sort): Sort {
    const { random } = this.context;
    if (sort === "date" || sort === "timestamp")
      return random.chance(0.2) ? random.pick(["date", "timestamp"]) : sort;
    return NUMERIC.includes(sort) && random.chance(sort === "integer" ? 0.15 : 0.6)
      ? random.pick(NUMERIC)
      : sort;
  }

  private column(sort: Sort): Scalar | undefined {
    const { context, reach } = this;
    const ofSort = (from: Columns): Columns => from.filter(({ type }) => sortOf(type) === sort);
    const [own, outer] = [ofSort(reach.columns), ofSort(reach.outer)];
    const drawsOuter = own.length === 0 || outer.some((column) => context.hot.includes(column));
    const columns = outer.length > 0 && context.random.chance(drawsOuter ? 0.7 : 0.2) ? outer : own;
    return columns.length > 0 ? this.ref(context.pick(columns)) : undefined;
  }

  private literal(sort: Sort): Scalar {
    const { random, setting } = this.context;
    return constantOf(sort, setting.domain.literal(random, TYPES[sort]));
  }
}
