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
  readonly span: ir.Span;
  readonly body: Body;
  readonly arguments: readonly Expression[];
}

/** One version of a routine. */
export interface Body {
  readonly module: ir.Module;
  readonly parameters: readonly Local[];
  readonly parts: readonly Expression[];
  readonly origins: Origins;
}

export function callOf(from: Routine, to: Routine, body: Body, part: Expression): Call {
  return { from, to, span: part.span, body, arguments: "arguments" in part ? part.arguments : [] };
}

/** If an argument is a part of one of the caller's: which, and whether it is smaller. */
export function descentOf(
  { body, arguments: given }: Call,
  index: number,
): { readonly parameter: number; readonly isSmaller: boolean } | undefined {
  const origin = given[index] && body.origins.of(given[index]);
  const parameter = origin && origin.depth >= 0 ? body.parameters.indexOf(origin.of) : -1;
  return origin && parameter >= 0 ? { parameter, isSmaller: origin.depth > 0 } : undefined;
}
