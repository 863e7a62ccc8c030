import type { Column } from "../../runtime/algebra/column.js";
import type { Scalar } from "../../runtime/algebra/scalar.js";
import { isVolatile, mapOperands, operandsOf, typeOf } from "../../runtime/algebra/scalars/index.js";
import { replacing } from "../../runtime/algebra/scalars/substitute.js";
import { scalarSize } from "../../runtime/algebra/scalars/summary.js";
import { boundTraits, traitsFrom } from "../../runtime/algebra/scalars/typing.js";
import {
  areAlike,
  kindOfType,
  type SqlType,
  type Type,
  typeNamed,
  UNKNOWN,
} from "../../runtime/algebra/types.js";
import { makeValue, type Value } from "../../runtime/algebra/value.js";
import { CostcError } from "../../runtime/errors.js";
import { invocation } from "../bind/functions.js";
import { constant } from "../bind/literals.js";
import { choice, commonTypeOf } from "../bind/operators.js";
import { cast, NULL, ref } from "../build.js";
import { LIMITS } from "../source.js";
import type { System } from "../system.js";
import {
  fits,
  parametersFor,
  type Signature,
  signaturesOf,
  stringOf,
  type Translations,
} from "./signatures.js";
import { expand } from "./templates.js";

/** An operand of more terms than this is computed once, and not written again for each use. */
const LARGE = 40;

/** The type to which a system converts an operand that does not fit a parameter of each sort. */
const IMPLICIT: Readonly<Record<string, SqlType>> = {
  text: "varchar",
  date: "date",
  moment: "timestamp",
  timestamp: "timestamp",
  number: "double",
  double: "double",
};

/** The types that a bare NULL and a string get in a parameter of each sort. Without one, an engine may find no overload. */
const UNTYPED: Readonly<Record<string, Readonly<Record<string, SqlType>>>> = {
  null: { date: "date", moment: "date", timestamp: "date", small: "integer", long: "integer" },
  string: { any: "varchar", plain: "varchar" },
};

/** A call, a cast or LIKE, in the terms of a signature. */
interface Use {
  readonly name: string;
  readonly operands: readonly Scalar[];
  readonly type: SqlType;
}

class Untranslatable extends CostcError {}

/** Restates the scalars of one system in another. Each keeps its value, and a type that holds it. */
export class Translator {
  private readonly table: Translations | undefined;
  /** The two steps through the hub, for what no table says directly. */
  private readonly steps: readonly Translator[];

  constructor(
    private readonly source: System,
    private readonly target: System,
    hub: System,
  ) {
    this.table = source.to?.[target.dialect.name] ?? target.from?.[source.dialect.name];
    const direct = source === hub || target === hub;
    this.steps = direct ? [] : [new Translator(source, hub, hub), new Translator(hub, target, hub)];
  }

  scalar(scalar: Scalar): Scalar {
    const translate = (operand: Scalar): Scalar => this.scalar(operand);
    switch (scalar.kind) {
      case "Ref":
      case "Null":
        return scalar;
      case "Literal":
        return this.literal(scalar.value);
      case "Compare":
      case "In":
      case "Between": {
        const meet = this.meeting(operandsOf(scalar), "comparison");
        return mapOperands(scalar, (operand) => translate(meet(operand)));
      }
      case "Case": {
        // A choice that is text makes text of its other values, where a comparison converts the text.
        const isText = kindOfType(typeOf(scalar)) === "string";
        const asText = (result: Scalar): Scalar =>
          (kindOfType(typeOf(result)) ?? "string") === "string" ? result : cast(result, "varchar");
        const results = scalar.results
          .map(isText ? asText : this.meeting(scalar.results, "CASE"))
          .map(translate);
        return this.conform(
          choice(this.target.dialect, scalar.conditions.map(translate), results),
          typeOf(scalar),
        );
      }
      case "Cast":
        if (scalar.a.kind === "Null") return cast(NULL, this.type(scalar.type) ?? UNKNOWN);
        return this.use(scalar);
      case "Like":
        return this.use(scalar);
      case "Function":
        return this.call(scalar);
      default:
        return mapOperands(scalar, translate);
    }
  }

  /** Refuses values that the two systems may convert in different ways where they meet. */
  requireAlike(types: readonly SqlType[], place: string): void {
    const [first = UNKNOWN, ...others] = types.filter((type) => type !== UNKNOWN);
    const odd = others.find((type) => !areAlike(first, type));
    if (odd) throw this.refusal(`${place} of ${first} with ${odd}`);
  }

  private literal({ kind, text, type }: Value): Scalar {
    const natural = constant(this.target.dialect, makeValue(kind, text));
    return type !== undefined && kind !== "string" ? this.conform(natural, type) : natural;
  }

  /** Spells out how text is converted beside values of another type. */
  private meeting(scalars: readonly Scalar[], place: string): (scalar: Scalar) => Scalar {
    const { dialect } = this.source;
    const isText = (scalar: Scalar): boolean => kindOfType(typeOf(scalar)) === "string";
    const other = commonTypeOf(
      dialect,
      scalars.filter((scalar) => !isText(scalar)),
    );
    const type = other === UNKNOWN ? undefined : dialect.textAs(typeNamed(other));
    const meet = (scalar: Scalar): Scalar => (type && isText(scalar) ? cast(scalar, type) : scalar);
    this.requireAlike(
      scalars
        .filter((scalar) => stringOf(scalar) === undefined || kindOfType(other))
        .map(meet)
        .map(typeOf),
      place,
    );
    return meet;
  }

  private call(call: Extract<Scalar, { kind: "Function" }>): Scalar {
    const traits = boundTraits(call);
    const keep = (): Scalar => mapOperands(call, (operand) => this.scalar(operand));
    if (traits?.declared && !traits.form) return keep();
    if (traits) return this.use(call);
    if (Object.hasOwn(this.target.target.own, call.name)) return keep();
    const record = this.source.dialect.functions.get(call.name);
    return this.use(record ? { ...call, traits: traitsFrom(call.name, record, call.arguments) } : call);
  }

  /** Translates the node over columns that stand for its operands, and then puts those in their place. */
  private use(node: Scalar): Scalar {
    const operands = new Map<Column, Scalar>();
    const shallow = mapOperands(node, (operand) => {
      if (operand.kind === "Literal" || operand.kind === "Null") return operand;
      const column = { id: -1 - operands.size, name: "operand", type: typeOf(operand), source: undefined };
      operands.set(column, this.scalar(operand));
      return ref(column);
    });
    const use = useOf(shallow);
    const result = this.direct(use) ?? this.throughHub(shallow);
    if (!result) throw this.refusal(describe(use));
    return this.filled(result, operands, use);
  }

  private direct(use: Use): Scalar | undefined {
    const signatures = (this.table && signaturesOf(this.table).get(use.name)) ?? [];
    // As in an engine, a signature that fits as it is comes before one that needs an implicit cast.
    for (const converts of [false, true])
      for (const signature of signatures) {
        const operands = this.fitted(signature, use, converts);
        const result = operands && this.apply(signature, { ...use, operands });
        if (result) return result;
      }
    return undefined;
  }

  private fitted(signature: Signature, { name, operands }: Use, converts: boolean): Scalar[] | undefined {
    const fitted = parametersFor(signature, operands.length)?.map((choices, at) => {
      const operand = operands[at] as Scalar;
      const own =
        UNTYPED[operand.kind === "Null" ? "null" : stringOf(operand) === undefined ? "other" : "string"]?.[
          choices[0] ?? ""
        ];
      if (own && !isCast(name)) return cast(operand, own);
      if (choices.some((each) => fits(each, operand))) return operand;
      const type = converts && !isCast(name) ? IMPLICIT[choices[0] ?? ""] : undefined;
      return type && this.source.dialect.converts(operand, typeNamed(type), name)
        ? cast(operand, type)
        : undefined;
    });
    return fitted?.every((operand) => operand !== undefined) ? fitted : undefined;
  }

  private apply({ template }: Signature, { name, operands, type }: Use): Scalar | undefined {
    const text = typeof template === "string" ? template : template(operands, typeNamed(type), name);
    const spelled = this.target.target.type(typeNamed(type));
    if (text === undefined || (spelled === undefined && text.includes("$type"))) return undefined;
    const all = operands.map((_, at) => `$${at + 1}`).join(", ");
    // A template's own strings may hold anything.
    const filled = text.replace(/'(?:[^'\\]|\\.|'')*'|\$(name|type|\*)/gs, (whole, hole?: string) =>
      hole === undefined ? whole : hole === "name" ? name : hole === "type" ? (spelled ?? "") : all,
    );
    const translated = operands.map((operand) => this.scalar(operand));
    return this.conform(expand(this.target.dialect, filled, translated), type);
  }

  private throughHub(shallow: Scalar): Scalar | undefined {
    try {
      return this.steps.length > 0
        ? this.steps.reduce((scalar, step) => step.scalar(scalar), shallow)
        : undefined;
    } catch (error) {
      if (error instanceof Untranslatable) return undefined;
      throw error;
    }
  }

  /** An operand that the template repeats is computed once if it is volatile or large. */
  private filled(body: Scalar, operands: ReadonlyMap<Column, Scalar>, use: Use): Scalar {
    const count = (scalar: Scalar, column: Column): number =>
      scalar.kind === "Ref"
        ? Number(scalar.column === column)
        : operandsOf(scalar).reduce((sum, operand) => sum + count(operand, column), 0);
    const costly = [...operands].filter(
      ([column, operand]) => (isVolatile(operand) || scalarSize(operand) > LARGE) && count(body, column) > 1,
    );
    const once =
      costly.length > 0 && !aggregates(body) ? this.target.target.once?.(costly.length) : undefined;
    const scalarOf = (
      name: string,
      type: SqlType,
      parts: readonly Scalar[],
      form: readonly (string | number)[],
    ): Scalar => invocation(name, { kind: "scalar", returns: type }, parts, form);
    const names = new Map(once?.names.map((name, at) => [costly[at]?.[0], name]));
    const whole = replacing((column) => {
      const name = names.get(column);
      return name === undefined ? operands.get(column) : scalarOf(name, column.type, [], [name]);
    })(body);
    if (once)
      return scalarOf("once", typeOf(body), [...costly.map(([, operand]) => operand), whole], once.form);
    if (costly.some(([, operand]) => isVolatile(operand)))
      throw this.refusal(`${describe(use)} of a volatile value`);
    if (costly.length > 0 && scalarSize(whole) > LIMITS.expressionSize)
      throw this.refusal(`${describe(use)}, nested so deeply,`);
    return whole;
  }

  /** The target's nearest type. */
  private type(name: SqlType): SqlType | undefined {
    const spelled = this.target.target.type(typeNamed(name));
    return spelled === undefined ? undefined : this.target.dialect.typeNamed(spelled);
  }

  /** Casts a result unless its own type holds the values that the source's did, to the same digit. */
  private conform(result: Scalar, wanted: SqlType): Scalar {
    const type = this.type(wanted);
    if (type === undefined || holds(typeNamed(typeOf(result)), typeNamed(type), typeNamed(wanted)))
      return result;
    return cast(result, type);
  }

  refusal(what: string): Untranslatable {
    const [from, to] = [this.source.dialect, this.target.dialect];
    return new Untranslatable(`${from.title}'s ${what} cannot be written in ${to.title} SQL`, {
      help: `write the plan with --target ${from.name}, or read the query with --dialect ${to.name}; a function of your own can be declared in the catalog`,
    });
  }
}

function isCast(name: string): boolean {
  return name === "cast" || name === "try_cast";
}

function useOf(node: Scalar): Use {
  const name = node.kind === "Function" ? node.name : node.kind.toLowerCase();
  const [type, operands] = [typeOf(node), operandsOf(node)];
  return { name, type, operands: isCast(name) ? [...operands, cast(NULL, type)] : operands };
}

function describe({ name, operands, type }: Use): string {
  const types = operands.map((operand) => {
    const text = stringOf(operand);
    return text !== undefined && text.length <= 40
      ? `'${text}'`
      : operand.kind === "Null"
        ? "NULL"
        : typeOf(operand);
  });
  return isCast(name) ? `${name} of ${types[0]} to ${type}` : `\`${name}\` of (${types.join(", ")})`;
}

function aggregates(scalar: Scalar): boolean {
  const kind = scalar.kind === "Function" ? boundTraits(scalar)?.kind : undefined;
  return kind === "aggregate" || kind === "window" || operandsOf(scalar).some(aggregates);
}

/** `nearest` is the target's type for the source's `wanted`. */
function holds(have: Type, nearest: Type, wanted: Type): boolean {
  if (have.name === nearest.name || !wanted.kind || wanted.kind === "interval") return true;
  // No engine but DuckDB has 128 bits, and only a sum can need them.
  if (wanted.bits === 128 && have.bits === 64 && have.kind === "integer") return true;
  // PostgreSQL's numeric has the scale that its operation gave it, and a cast would round that.
  if (wanted.kind === "decimal" && wanted.scale === undefined) return true;
  if (have.kind !== nearest.kind) return false;
  if (have.kind === "decimal") return have.scale === undefined || have.scale === nearest.scale;
  return (have.bits ?? 0) >= (nearest.bits ?? 0);
}
