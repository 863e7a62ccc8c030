import type * as ir from "../ir/declarations.js";
import type { Expression, Let, Local } from "../ir/expressions.js";
import { descendantsOf } from "../ir/tree.js";
import { standardOperators } from "./completeness.js";
import type { Composition } from "./composition.js";
import { cyclesOf, cycleThrough, type Edge, groupBy, showPath } from "./graph.js";
import { Origins } from "./origins.js";

/** A function or a formula, as something that calls and is called. */
interface Routine {
  readonly name: string;
  readonly isMetadata: boolean;
}

interface Call extends Edge<Routine> {
  readonly module: ir.Module;
  readonly span: ir.Span;
  /** For each argument that is a part of one of the caller's: which, and whether it is smaller. */
  readonly descents: readonly ({ readonly parameter: number; readonly isSmaller: boolean } | undefined)[];
}

/** One version of a routine. */
interface Body {
  readonly module: ir.Module;
  readonly parameters: readonly Local[];
  readonly parts: readonly Expression[];
  readonly origins: Origins;
}

/** Refuses recursion that might not end: of functions, and of metadata at one node. */
export function checkTermination(model: Composition): void {
  const bodies = new Map(model.originals("function").map((each) => [each, bodiesOf(model, each)]));
  const routines = new Map([...bodies.keys()].map((each) => [each, { name: each.name, isMetadata: false }]));
  const calls = [...routines].flatMap(([each, from]) =>
    (bodies.get(each) ?? []).flatMap((body) =>
      body.parts.flatMap((part) => {
        const to = part.kind === "call" && routines.get(part.callee);
        return to ? [callOf(from, to, body, part)] : [];
      }),
    ),
  );
  for (const { call, path } of endlessCalls(calls)) {
    model.report("error", call.module, call.span, `this recursion may never end: ${path}`, {
      help: "a fn may recurse only on a part of an argument, such as one that `case` binds",
    });
  }
  const reported = new Set<ir.Span>();
  for (const { call, path } of endlessCalls(new MetadataCalls(model, bodies).all())) {
    if (!call.from.isMetadata || reported.has(call.span)) continue;
    reported.add(call.span);
    model.report(
      "error",
      call.module,
      call.span,
      `${call.from.name} depends on itself at one node: ${path}`,
      {
        help: "read it from an input; in an override, the replaced value is `base`",
      },
    );
  }
}

function bodiesOf(model: Composition, original: ir.FunctionDeclaration): Body[] {
  const versions = model.live(original);
  return versions.flatMap((version, index) => {
    const { module, parameters, body } = version;
    if (body.kind === "extern") return [];
    // What an override passes to `base` may be anything, and then nothing is known of the replaced body's parameters.
    const isTraced = versions
      .slice(index + 1)
      .every((later) => passesOn(model.within(later), later.parameters));
    return [
      {
        module,
        parameters,
        parts: model.within(version),
        origins: new Origins(isTraced ? parameters : [], body.lets, [body.value]),
      },
    ];
  });
}

function passesOn(parts: readonly Expression[], parameters: readonly Local[]): boolean {
  return parts.every(
    (part) =>
      part.kind !== "base" ||
      part.arguments.every((each, index) =>
        each.kind === "local" ? each.local === parameters[index] : each.type.kind === "number",
      ),
  );
}

function callOf(from: Routine, to: Routine, { module, parameters, origins }: Body, part: Expression): Call {
  const descents = ("arguments" in part ? part.arguments : []).map((argument) => {
    const origin = origins.of(argument);
    const parameter = origin && origin.depth >= 0 ? parameters.indexOf(origin.of) : -1;
    return origin && parameter >= 0 ? { parameter, isSmaller: origin.depth > 0 } : undefined;
  });
  return { from, to, module, span: part.span, descents };
}

/** One call of each cycle on which no argument is sure to shrink. */
function endlessCalls(calls: readonly Call[]): { readonly call: Call; readonly path: string }[] {
  return cyclesOf(calls).flatMap((cycle) => {
    for (const index of cycle[0]?.descents.keys() ?? []) {
      const level = levelCalls(cycle, index);
      if (level && level.length < cycle.length) return endlessCalls(level);
    }
    const suspects = cycle.filter(({ from }) => from.isMetadata);
    const among = suspects.length > 0 ? suspects : cycle;
    const users = among.filter(({ module }) => !module.standard);
    const call = (users.length > 0 ? users : among).toSorted((a, b) => shrinking(a) - shrinking(b))[0];
    return call ? [{ call, path: showPath(cycleThrough(call, cycle).map(({ name }) => name)) }] : [];
  });
}

function shrinking({ descents }: Call): number {
  return Number(descents.some((descent) => descent?.isSmaller));
}

/**
 * Takes one argument of the cycle's first call as a measure, and follows it back through every call. Gives the calls
 * that keep it level; or nothing, if one may raise it.
 */
function levelCalls(cycle: readonly Call[], index: number): Call[] | undefined {
  const callers = groupBy(cycle, ({ to }) => to);
  const measures = new Map(cycle.slice(0, 1).map(({ to }) => [to, index]));
  const level: Call[] = [];
  for (const [routine, measure] of measures) {
    for (const call of callers.get(routine) ?? []) {
      const descent = call.descents[measure];
      if (!descent || (measures.get(call.from) ?? descent.parameter) !== descent.parameter) return undefined;
      measures.set(call.from, descent.parameter);
      if (!descent.isSmaller) level.push(call);
    }
  }
  return level;
}

/** What each formula reads of its own node, or of one that it builds, directly or through functions. */
class MetadataCalls {
  private readonly calls: Call[] = [];
  private readonly routines = new Map<string, Routine>();
  private readonly work: (() => void)[] = [];
  private readonly derives: Map<ir.OperatorDeclaration, ir.DeriveDeclaration[]>;
  private readonly ids: Map<ir.Declaration, number>;

  constructor(
    private readonly model: Composition,
    private readonly bodies: ReadonlyMap<ir.FunctionDeclaration, readonly Body[]>,
  ) {
    this.derives = groupBy(model.all("derive"), ({ operator }) => operator);
    this.ids = new Map(model.declarations.map((each, index) => [each, index]));
  }

  all(): Call[] {
    const [standard, metadata] = [standardOperators(this.model), this.model.originals("metadata")];
    for (const operator of standard) for (const each of metadata) this.formula(operator, each);
    for (const { operator, assignments } of this.model.all("derive"))
      for (const each of assignments) this.formula(operator, each.metadata);
    for (const step of this.work) step();
    return this.calls;
  }

  private formula(operator: ir.OperatorDeclaration, metadata: ir.MetadataDeclaration): Routine {
    return this.routine([operator, metadata], -1, `\`${metadata.name}\` of ${operator.name}`, (from) => {
      const versions = (this.derives.get(operator) ?? []).flatMap((derive) =>
        derive.assignments.filter((each) => each.metadata === metadata).map((each) => ({ derive, ...each })),
      );
      for (const { derive, parameters, value } of versions.toReversed()) {
        const { module, self, lets, fields } = derive;
        const parts = reachedFrom(value, lets);
        const origins = new Origins([self, ...parameters], lets, [value], { of: self, fields });
        this.scan(from, operator, self, { module, parameters, parts, origins });
        if (!parts.some(({ kind }) => kind === "base")) return;
      }
      for (const { module, self, parameters, fallback } of this.model.live(metadata)) {
        const roots = fallback ? [fallback] : [];
        this.scan(from, operator, self, {
          module,
          parameters,
          parts: descendantsOf(roots),
          origins: new Origins([self, ...parameters], [], roots),
        });
      }
    });
  }

  /** A function, one of whose parameters is a node of this operator. */
  private helper(operator: ir.OperatorDeclaration, callee: ir.FunctionDeclaration, index: number): Routine {
    return this.routine([operator, callee], index, callee.name, (from) => {
      for (const body of this.bodies.get(callee) ?? [])
        this.scan(from, operator, body.parameters[index], body);
    });
  }

  private routine(
    parts: readonly ir.Declaration[],
    index: number,
    name: string,
    scan: (routine: Routine) => void,
  ): Routine {
    const key = [...parts.map((part) => this.ids.get(part)), index].join();
    const known = this.routines.get(key);
    if (known) return known;
    const routine = { name, isMetadata: index < 0 };
    this.routines.set(key, routine);
    this.work.push(() => scan(routine));
    return routine;
  }

  private scan(from: Routine, operator: ir.OperatorDeclaration, self: Local | undefined, body: Body): void {
    /** The operator of a relation that is no smaller than this node: itself, or one that is built here. */
    const operatorOf = (value: Expression): ir.OperatorDeclaration | undefined => {
      const origin = body.origins.of(value);
      if (value.type.kind !== "rel") return undefined;
      if (origin) return origin.of === self && origin.depth <= 0 ? operator : undefined;
      return value.type.operator;
    };
    for (const part of body.parts) {
      if (part.kind === "metadata") {
        const at = operatorOf(part.target);
        if (at) this.calls.push(callOf(from, this.formula(at, part.metadata), body, part));
      } else if (part.kind === "call") {
        part.arguments.forEach((argument, index) => {
          const at = operatorOf(argument);
          if (at) this.calls.push(callOf(from, this.helper(at, part.callee, index), body, part));
        });
      }
    }
  }
}

/** The parts of a value, and of the `let`s that it reads: they are lazy. */
function reachedFrom(value: Expression, lets: readonly Let[]): Expression[] {
  const unread = new Map(lets.map((each) => [each.local, each.value]));
  const parts = descendantsOf([value]);
  for (const part of parts) {
    const bound = part.kind === "local" && unread.get(part.local);
    if (!bound) continue;
    unread.delete(part.local);
    for (const each of descendantsOf([bound])) parts.push(each);
  }
  return parts;
}
