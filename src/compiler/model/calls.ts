import type * as ir from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import type { Edge } from "./graph.js";
import type { Origins } from "./origins.js";

/** A function or a formula, as something that calls and is called. */
export interface Routine {
  readonly name: string;
  readonly isMetadata: boolean;
}

export interface Call extends Edge<Routine> {
  readonly module: ir.Module;
  readonly span: ir.Span;
  /** For each argument that is a part of one of the caller's: which, and whether it is smaller. */
  readonly descents: readonly ({ readonly parameter: number; readonly isSmaller: boolean } | undefined)[];
}

/** One version of a routine. */
export interface Body {
  readonly module: ir.Module;
  readonly parameters: readonly Local[];
  readonly parts: readonly Expression[];
  readonly origins: Origins;
}

export function callOf(
  from: Routine,
  to: Routine,
  { module, parameters, origins }: Body,
  part: Expression,
): Call {
  const descents = ("arguments" in part ? part.arguments : []).map((argument) => {
    const origin = origins.of(argument);
    const parameter = origin && origin.depth >= 0 ? parameters.indexOf(origin.of) : -1;
    return origin && parameter >= 0 ? { parameter, isSmaller: origin.depth > 0 } : undefined;
  });
  return { from, to, module, span: part.span, descents };
}
