import { mentions } from "../check/types.js";
import type { Expression, Let, Local, Pattern } from "../ir/expressions.js";
import { childrenOf, subpatternsOf } from "../ir/tree.js";
import type { Type } from "../ir/types.js";

/** A value is no taller, as a tree, than the parameter `of` less `depth` levels: 0 for the parameter itself. */
export interface Origin {
  readonly of: Local;
  readonly depth: number;
}

const SUBLISTS = ["filter", "sortBy", "drop", "take", "distinct"];
const ELEMENTS = ["first", "last", "at", "find"];
/** The builtins that give a list of their receiver's children. */
const CHILD_LISTS = ["inputs", "operands"];

/** Traces which of a body's values are parts of its parameters. */
export class Origins {
  private readonly locals = new Map<Local, Origin | undefined>();
  private readonly definitions = new Map<Local, Expression>();
  private readonly values = new Map<Expression, Origin | undefined>();

  /** Traces them all. Few bodies are ever asked about, so it waits for the first question. */
  private start: (() => void) | undefined;

  constructor(
    parameters: readonly Local[],
    lets: readonly Let[],
    bodies: readonly Expression[],
    parts?: { of: Local; fields: readonly Local[] },
  ) {
    this.start = (): void => {
      this.start = undefined;
      for (const local of parameters) this.locals.set(local, { of: local, depth: 0 });
      for (const field of parts?.fields ?? []) this.locals.set(field, parts && { of: parts.of, depth: 1 });
      for (const { local, value } of lets) {
        this.locals.set(local, this.trace(value));
        this.definitions.set(local, value);
      }
      for (const body of bodies) this.trace(body);
    };
  }

  of(value: Expression): Origin | undefined {
    this.start?.();
    return this.values.get(value);
  }

  /** The value that a `let`, or an arm that is only a name, gives it. */
  definitionOf(local: Local): Expression | undefined {
    this.start?.();
    return this.definitions.get(local);
  }

  private trace(value: Expression): Origin | undefined {
    const origin = this.derive(value);
    this.values.set(value, origin);
    return origin;
  }

  private derive(value: Expression): Origin | undefined {
    switch (value.kind) {
      case "local":
        return this.locals.get(value.local);
      case "field":
        return deeper(this.trace(value.target), 1);
      case "chain":
        this.locals.set(value.present, this.trace(value.target));
        return this.trace(value.body);
      case "case": {
        const subject = this.trace(value.subject);
        for (const { pattern, guard } of value.arms) {
          this.match(pattern, subject, new Set());
          if (pattern.kind === "bind") this.definitions.set(pattern.local, value.subject);
          if (guard) this.trace(guard);
        }
        return this.tallest(value.arms.map(({ body }) => body));
      }
      case "if":
        this.trace(value.condition);
        return this.tallest([value.whenTrue, value.whenFalse]);
      case "list":
      case "variant":
        return deeper(this.tallest(childrenOf(value)), -1);
      case "listMethod": {
        const { method, argument } = value;
        const list = this.trace(value.target);
        const element = argument?.kind === "lambda" ? argument.parameters[0] : undefined;
        if (element) this.locals.set(element, deeper(list, 1));
        const result = argument && this.trace(argument);
        if (method === "map") return deeper(result, -1);
        if (method === "flatMap") return argument?.type.kind === "list" ? result : deeper(result, -1);
        return SUBLISTS.includes(method) ? list : ELEMENTS.includes(method) ? deeper(list, 1) : undefined;
      }
      case "lambda":
        return this.trace(value.body);
      case "binary":
        if (value.operator === "??" || (value.operator === "+" && value.type.kind === "list"))
          return this.tallest([value.left, value.right]);
        break;
      default:
    }
    const [first] = childrenOf(value).map((child) => this.trace(child));
    if (value.kind === "binary" && value.type.kind === "list") return first;
    return value.kind === "member" && CHILD_LISTS.includes(value.member.name) ? first : undefined;
  }

  /** Of values with one origin. Those that hold no tree, such as an enum or `none`, do not count. */
  private tallest(values: readonly Expression[]): Origin | undefined {
    const traced = values.map((value) => ({ value, origin: this.trace(value) }));
    const trees = traced
      .filter(({ value }) => value.kind !== "none" && holdsTree(value.type))
      .map(({ origin }) => origin);
    return trees.length > 0 ? trees.reduce(shallower) : undefined;
  }

  private match(pattern: Pattern, origin: Origin | undefined, bound: Set<Local>): void {
    if (pattern.kind === "bind") {
      const { local } = pattern;
      this.locals.set(local, bound.has(local) ? shallower(this.locals.get(local), origin) : origin);
      bound.add(local);
    }
    const inner = pattern.kind === "bind" || pattern.kind === "or" ? origin : deeper(origin, 1);
    for (const part of subpatternsOf(pattern)) this.match(part, inner, bound);
  }
}

function holdsTree(type: Type): boolean {
  return mentions(
    type,
    (part) =>
      ["rel", "list", "record"].includes(part.kind) || (part.kind === "opaque" && part.name === "Scalar"),
  );
}

function deeper(origin: Origin | undefined, levels: number): Origin | undefined {
  return origin && { of: origin.of, depth: origin.depth + levels };
}

function shallower(a: Origin | undefined, b: Origin | undefined): Origin | undefined {
  return a && b && a.of === b.of ? { of: a.of, depth: Math.min(a.depth, b.depth) } : undefined;
}
