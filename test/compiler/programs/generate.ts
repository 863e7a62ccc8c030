import type { Random } from "../fuzz/mutate.js";
import { randomPattern, type Variable } from "./patterns.js";
import * as t from "./types.js";
import { BOOL, compare, equal, listOf, NUMBER, optionalOf, STRING, type Type } from "./types.js";

// Random well-typed functions, each with its value by the rules of docs/reference/language.md.

/** Source text, and its value given those of the variables. */
export interface Term {
  text: string;
  run(variables: object);
}

export interface Fn {
  name: string;
  parameters: Variable[];
  returns: Type;
  text: string;
  call(values: unknown[]): unknown;
}

const term = (text: string, run: Term["run"]): Term => ({ text, run });
const constant = (text: string, value): Term => term(text, () => value);
const texts = (terms: Term[]) => terms.map(({ text }) => text).join(", ");
/** `$0`, `$1`… stand for the parts, which are all evaluated. */
const form = (text: string, parts: Term[], compute: (...values) => unknown): Term =>
  term(
    text.replace(/\$(\d)/g, (_, i) => parts[i].text),
    (variables) => compute(...parts.map((part) => part.run(variables))),
  );

const has = (list, value) => list.some((other) => equal(other, value));
const distinct = (list) => list.filter((value, i) => !has(list.slice(0, i), value));
const orders = (list) =>
  list.length < 2 ? [list] : list.flatMap((x, i) => orders(list.toSpliced(i, 1)).map((rest) => [x, ...rest]));

/** Names that generated code uses itself. */
const NAMES = ["x", "m", "rt", "it", "subject", "present", "value", "node", "new", "a", "b", "undefined"];

export class Generator {
  readonly functions: Fn[] = [];
  private used = new Set<string>();

  constructor(private readonly random: Random) {}

  private readonly fresh = (): string => {
    const wish = this.random.pick(NAMES);
    const name = this.used.has(wish) ? `${wish}${this.used.size + 100}` : wish;
    this.used.add(name);
    return name;
  };

  private some<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: least + this.random.below(most - least + 1) }, make);
  }

  addFunction(depth: number): Fn {
    this.used = new Set();
    const name = `f${this.functions.length}`;
    const parameters = this.some(1, 3, () => ({ name: this.fresh(), type: t.randomType(this.random) }));
    const returns = t.randomType(this.random);
    const body = this.block(returns, parameters, depth, true);
    const text = `fn ${name}(${parameters.map((p) => `${p.name}: ${t.show(p.type)}`).join(", ")}): ${t.show(returns)} ${body.text}`;
    const call = (values) => body.run(Object.fromEntries(parameters.map((p, i) => [p.name, values[i]])));
    this.functions.push({ name, parameters, returns, text, call });
    return this.functions.at(-1)!;
  }

  callOf(fn: Fn, scope: Variable[], depth: number): Term {
    const given = fn.parameters.map(({ type }) => this.term(type, scope, depth, true));
    return term(`${fn.name}(${texts(given)})`, (v) => fn.call(given.map((each) => each.run(v))));
  }

  private block(type: Type, scope: Variable[], depth: number, loose: boolean): Term {
    const inner = [...scope];
    const lets = this.some(1, 3, () => {
      const own = this.random.below(2) ? type : this.anyType(inner);
      const [value, name] = [this.term(own, inner, depth - 1), this.fresh()];
      inner.push({ name, type: own });
      return { name, value };
    });
    const result = this.term(type, inner, depth, loose);
    return term(
      `{\n${lets.map((l) => `let ${l.name} = ${l.value.text}\n`).join("")}return ${result.text}\n}`,
      (v) => result.run(lets.reduce((known, l) => ({ ...known, [l.name]: l.value.run(known) }), v)),
    );
  }

  /** Often the type of a variable, so that one is tested more than once. */
  private anyType(scope: Variable[]): Type {
    return scope.length > 0 && this.random.below(2)
      ? this.random.pick(scope).type
      : t.randomType(this.random, 1);
  }

  /** A `loose` term may have a narrower type, as `none` and `[]` have. */
  private term(type: Type, scope: Variable[], depth: number, loose = false): Term {
    const { below, pick } = this.random;
    if (loose && type.kind === "optional" && below(2))
      return below(2) ? constant("none", undefined) : this.term(type.of, scope, depth, true);
    if (loose && type.kind === "list" && below(6) === 0) return constant("[]", []);
    const variables = scope.filter((variable) => equal(variable.type, type));
    if (variables.length > 0 && below(3) > (depth > 0 ? 1 : 0)) {
      const { name } = pick(variables);
      return term(name, (v) => v[name]);
    }
    if (depth <= 0 || below(8) === 0) return this.literal(type, scope, depth - 1, loose);
    const forms =
      below(5) < 2 ? this.general(type, scope, depth - 1, loose) : this.particular(type, scope, depth - 1);
    return pick(forms)();
  }

  private literal(type: Type, scope: Variable[], depth: number, loose: boolean): Term {
    const { below, pick } = this.random;
    const of = (part: Type, isLoose = loose) => this.term(part, scope, depth, isLoose);
    const n = below(6) - 1;
    switch (type.kind) {
      case "Number":
        return pick([constant(`(${n})`, n), constant(`(${n})`, n), constant("10", 10), constant("0.5", 0.5)]);
      case "Time":
        return pick([constant(`(${n}ns)`, n), constant("2us", 2000)]);
      case "Bool":
        return constant(`${n > 1}`, n > 1);
      case "String":
        return pick(["", "a", "b", "B", "ab", "10", "9", '"\\`'].map((s) => constant(JSON.stringify(s), s)));
      case "Side":
        return pick(t.SIDES.map((side) => constant(side === "Near" || n > 1 ? `Side.${side}` : side, side)));
      case "Value":
        return constant(`numberValue(${n * 3})`, { number: n * 3 });
      case "Scalar":
        return form("Literal($0)", [of(t.VALUE)], (value) => ({ kind: "Literal", value }));
      case "optional":
        return form("(if $0 then $1 else none)", [of(BOOL), of(type.of)], (c, a) => (c ? a : undefined));
      case "list": {
        // Past two dozen elements, sets are hashed.
        const others = depth === 0 && below(8) === 0 ? [25, 40] : [0, 3];
        const items = [of(type.of, false), ...this.some(others[0], others[1], () => of(type.of, true))];
        return term(`[${texts(items)}]`, (v) => items.map((item) => item.run(v)));
      }
      case "record": {
        const fields = type.fields.map(([name, field]) => [name, of(field, false)] as const);
        const written = below(2) ? fields : fields.toReversed();
        return term(`({ ${written.map(([name, { text }]) => `${name}: ${text}`).join(", ")} })`, (v) =>
          Object.fromEntries(fields.map(([name, value]) => [name, value.run(v)])),
        );
      }
    }
  }

  /** The forms that may have any type. */
  private general(type: Type, scope: Variable[], depth: number, loose: boolean): (() => Term)[] {
    const { below, pick } = this.random;
    const of = (part: Type, isLoose = false, more: Variable[] = []) =>
      this.term(part, [...scope, ...more], depth, isLoose);
    const callees = this.functions.filter(({ returns }) => equal(returns, type));
    return [
      () =>
        form("(if $0 then $1 else $2)", [of(BOOL), of(type, loose), of(type, true)], (c, a, b) =>
          c ? a : b,
        ),
      () => form("($0 ?? $1)", [of(optionalOf(type), below(4) === 0), of(type)], (a, b) => a ?? b),
      () => form("$0.a", [of({ kind: "record", fields: [["a", type]] })], ({ a }) => a),
      () => this.block(type, scope, depth, loose),
      () => (callees.length > 0 ? this.callOf(pick(callees), scope, depth - 1) : of(type, loose)),
      () => {
        const own = optionalOf(this.anyType(scope));
        const name = this.fresh();
        const [subject, absent, present] = [
          of(own),
          of(type, loose),
          of(type, true, [{ name, type: own["of"] }]),
        ];
        return term(`(case ${subject.text} { none => ${absent.text}, ${name} => ${present.text} })`, (v) =>
          subject.run(v) === undefined ? absent.run(v) : present.run({ ...v, [name]: subject.run(v) }),
        );
      },
      () => {
        const own = this.anyType(scope);
        const subject = of(own);
        const arms = this.some(1, 3, () => {
          const pattern = randomPattern(this.random, own, this.fresh);
          const guard = below(3) === 0 ? of(BOOL, false, pattern.binds) : undefined;
          return { pattern, guard, body: of(type, loose, pattern.binds) };
        });
        const otherwise = of(type, true);
        const written = arms.map(
          (a) => `${a.pattern.text}${a.guard ? ` if ${a.guard.text}` : ""} => ${a.body.text},`,
        );
        return term(`(case ${subject.text} {\n${written.join("\n")}\n_ => ${otherwise.text} })`, (v) => {
          const [value, bound] = [subject.run(v), { ...v }];
          const arm = arms.find((a) => a.pattern.matches(value, bound) && (a.guard?.run(bound) ?? true));
          return (arm?.body ?? otherwise).run(bound);
        });
      },
    ];
  }

  /** The operators and members that give this type. */
  private particular(type: Type, scope: Variable[], depth: number): (() => Term)[] {
    const { below, pick } = this.random;
    const other = this.anyType(scope);
    const of = (part: Type, loose = false) => this.term(part, scope, depth, loose);
    const op = (text: string, parts: Type[], compute: (...values) => unknown) => () =>
      form(
        text,
        parts.map((part) => of(part)),
        compute,
      );
    const each = (method: string, element: Type, body: Type, compute: (list, f) => unknown) => () => {
      const parameters = [element, NUMBER].slice(0, method === "sortBy" ? 1 : 1 + below(2));
      const names = parameters.map(() => this.fresh());
      const inner = [...scope, ...parameters.map((own, i) => ({ name: names[i], type: own }))];
      const [list, f] = [of(listOf(element)), this.term(body, inner, depth)];
      return term(`${list.text}.${method}((${names.join(", ")}) => ${f.text})`, (v) =>
        compute(list.run(v), (x, i) => f.run({ ...v, [names[0]]: x, [names[1] ?? "_"]: i })),
      );
    };
    const quantities = [
      op("($0 + $1)", [type, type], (a, b) => a + b),
      op("($0 - $1)", [type, type], (a, b) => a - b),
      op("($0 * $1)", [NUMBER, type], (a, b) => a * b),
      op("($0 / 4)", [type], (a) => a / 4),
      op("(-$0)", [type], (a) => -a),
      op("abs($0)", [type], Math.abs),
      op("min($0, $1, $2)", [type, type, type], Math.min),
      op("max($0, $1)", [type, type], Math.max),
      op("$0.sum", [listOf(type)], (list) => list.reduce((a, b) => a + b, 0)),
    ];
    switch (type.kind) {
      case "Time":
        return quantities;
      case "Number":
        return [
          ...quantities,
          op("(-$0 ^ 2)", [type], (a) => -(a ** 2)),
          op("floor($0)", [type], Math.floor),
          op("($0 / 2ns)", [t.TIME], (a) => a / 2),
          op("$0.size", [pick([STRING, listOf(other)])], (a) => a.length),
          op("$0.take(3).product", [listOf(type)], (list) => list.slice(0, 3).reduce((a, b) => a * b, 1)),
        ];
      case "Bool": {
        const ordered = pick(t.ORDERED);
        const [sign, signs] = pick(Object.entries({ "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] }));
        return [
          op("($0 and $1)", [type, type], (a, b) => a && b),
          op("($0 or $1)", [type, type], (a, b) => a || b),
          op("(not $0)", [type], (a) => !a),
          op(`($0 ${sign} $1)`, [ordered, ordered], (a, b) => signs.includes(Math.sign(compare(a, b)))),
          () => form("($0 == $1)", [of(other), of(other, true)], equal),
          () => form("($0 != $1)", [of(other), of(other, true)], (a, b) => !equal(a, b)),
          op("($0 == $0)", [t.randomType(this.random)], () => true),
          op("(none != $0)", [optionalOf(other)], (a) => a !== undefined),
          op("($0 within $1)", [listOf(other), listOf(other)], (a, b) => a.every((x) => has(b, x))),
          () => form("$0.has($1)", [of(listOf(other)), of(other, true)], has),
          op("$0.isEmpty", [listOf(other)], (list) => list.length === 0),
          op("$0.nonEmpty", [listOf(other)], (list) => list.length > 0),
          op("$0.startsWith($1)", [STRING, STRING], (a, b) => a.startsWith(b)),
          each("any", other, BOOL, (list, f) => list.some(f)),
          each("all", other, BOOL, (list, f) => list.every(f)),
          () => {
            const pattern = randomPattern(this.random, other);
            return form(`($0 is ${pattern.text})`, [of(other)], (value) => pattern.matches(value, {}));
          },
        ];
      }
      case "String":
        return [
          op("($0 + $1)", [type, type], (a, b) => a + b),
          op("$0.text", [t.VALUE], (a) => `${a.number}`),
        ];
      case "Scalar": {
        const kind = pick(["And", "Or"]);
        return [
          op("Not($0)", [type], (a) => ({ kind: "Not", a })),
          () => form(`${kind}($0)`, [of(listOf(type), true)], (terms) => ({ kind, terms })),
        ];
      }
      case "record": {
        const [name, field] = pick(type.fields);
        return [
          () =>
            form(`($0 with { ${name}: $1 })`, [of(type), of(field, true)], (a, b) => ({ ...a, [name]: b })),
        ];
      }
      case "optional": {
        const list = listOf(pick([type.of, type]));
        const sorted = (at: number) => (values) => values.toSorted(compare).at(at);
        return [
          op("$0.first", [list], (values) => values[0]),
          op("$0.last", [list], (values) => values.at(-1)),
          op("$0?.last", [optionalOf(list)], (values) => values?.at(-1)),
          op("$0?.a", [optionalOf({ kind: "record", fields: [["a", list["of"]]] })], (record) => record?.a),
          each("find", list["of"], BOOL, (values, f) => values.find(f)),
          ...(t.ORDERED.includes(type.of)
            ? [op("$0.min", [listOf(type.of)], sorted(0)), op("$0.max", [listOf(type.of)], sorted(-1))]
            : []),
        ];
      }
      case "list": {
        const n = below(5) - 1;
        const present = type.of.kind === "optional" ? type : optionalOf(type.of);
        return [
          op("($0 + $1)", [type, type], (a, b) => [...a, ...distinct(b.filter((x) => !has(a, x)))]),
          op("($0 - $1)", [type, type], (a, b) => a.filter((x) => !has(b, x))),
          op("($0 & $1)", [type, type], (a, b) => a.filter((x) => has(b, x))),
          op("$0.distinct", [type], distinct),
          op(`$0.take(${n})`, [type], (list) => list.filter((_, i) => i < n)),
          op(`$0.drop(${n})`, [type], (list) => list.filter((_, i) => i >= n)),
          each("filter", type.of, BOOL, (list, f) => list.filter(f)),
          each("map", other, type.of, (list, f) => list.map(f)),
          each("flatMap", other, type, (list, f) => list.flatMap(f)),
          each("flatMap", other, present, (list, f) =>
            list.flatMap((x, i) => (present === type ? f(x, i) : [f(x, i)].filter((y) => y !== undefined))),
          ),
          each("sortBy", type.of, pick(t.ORDERED), (list, f) =>
            list
              .map((x) => [x, f(x)])
              .sort((a, b) => compare(a[1], b[1]))
              .map(([x]) => x),
          ),
          ...(type.of.kind === "list"
            ? [op("$0.permutations", [type.of], (l) => (l.length > 3 ? [l] : orders(l)))]
            : []),
        ];
      }
      default:
        return [() => of(type)];
    }
  }
}
