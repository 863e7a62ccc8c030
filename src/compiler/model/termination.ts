import type * as ir from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import { type Body, type Call, callOf, descentOf } from "./calls.js";
import type { Composition } from "./composition.js";
import { cyclesOf, cycleThrough, groupBy, showPath } from "./graph.js";
import { MetadataCalls } from "./metadata-calls.js";
import { Origins } from "./origins.js";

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
    model.report("error", call.body.module, call.span, `this recursion may never end: ${path}`, {
      help: "a fn may recurse only on a part of an argument, such as one that `case` binds",
    });
  }
  const reported = new Set<ir.Span>();
  for (const { call, path } of endlessCalls(new MetadataCalls(model, bodies).all())) {
    if (!call.from.isMetadata || reported.has(call.span)) continue;
    reported.add(call.span);
    model.report(
      "error",
      call.body.module,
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

/** One call of each cycle on which no argument is sure to shrink. */
function endlessCalls(calls: readonly Call[]): { readonly call: Call; readonly path: string }[] {
  return cyclesOf(calls).flatMap((cycle) => {
    for (const index of cycle[0]?.arguments.keys() ?? []) {
      const level = levelCalls(cycle, index);
      if (level && level.length < cycle.length) return endlessCalls(level);
    }
    const suspects = cycle.filter(({ from }) => from.isMetadata);
    const among = suspects.length > 0 ? suspects : cycle;
    const users = among.filter(({ body }) => !body.module.standard);
    const call = (users.length > 0 ? users : among).toSorted((a, b) => shrinking(a) - shrinking(b))[0];
    return call ? [{ call, path: showPath(cycleThrough(call, cycle).map(({ name }) => name)) }] : [];
  });
}

function shrinking(call: Call): number {
  return Number(call.arguments.some((_, index) => descentOf(call, index)?.isSmaller));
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
      const descent = descentOf(call, measure);
      if (!descent || (measures.get(call.from) ?? descent.parameter) !== descent.parameter) return undefined;
      measures.set(call.from, descent.parameter);
      if (!descent.isSmaller) level.push(call);
    }
  }
  return level;
}
