import type { FunctionDeclaration } from "../ir/declarations.js";
import type { Expression, Local } from "../ir/expressions.js";
import { descendantsOf } from "../ir/tree.js";
import { needsType } from "./annotations.js";
import { emit } from "./expressions.js";
import type { KeyReader, Meaning } from "./key-meanings.js";
import { Frame, Scope } from "./scope.js";
import type { Wiring } from "./wiring.js";

/** How deep calls are written out inside each other. */
const DEEPEST = 4;

function isListed(meaning: Meaning): boolean {
  return meaning === "on" || meaning === "allKeys";
}

/**
 * The body of a call that is given a join's conjuncts or keys, so that they need not be listed for it. `undefined`
 * for any other call, and for a body that is not one plain expression. `enter` sets up the body's frame.
 */
export function inlineCall(
  call: Extract<Expression, { readonly kind: "call" }>,
  scope: Scope,
  keys: KeyReader,
  wiring: Wiring,
  depth: number,
  enter: (frame: Frame, keys: KeyReader) => Frame,
): string | undefined {
  const callee = wiring.chain(call.callee).at(-1) as FunctionDeclaration;
  const { body, parameters } = callee;
  const meanings = call.arguments.map((argument) => keys.read(argument));
  if (body.kind !== "expression" || depth >= DEEPEST || !meanings.some(isListed)) return undefined;
  const parts = descendantsOf([body.value, ...body.lets.map(({ value }) => value)]);
  if (parts.some(({ kind }) => kind === "base" || kind === "case")) return undefined;
  // A function that does more with them than count needs their list anyway.
  const inner = keys.inside(callee, meanings);
  const counts = parts.some((part) => ["hasKeys", "hasNoKeys"].includes(inner.read(part) as string));
  if (!counts && !parts.some((part) => part.kind === "call" && part.callee !== call.callee)) return undefined;

  const frame = enter(new Frame(scope.file, [body.value], body.lets, callee.module), inner);
  frame.isNested = true;
  // Each name stands for its code, which must be cheap or be read once.
  const fits = (local: Local, value: Expression, meaning: Meaning): boolean =>
    (value.kind === "number" || !needsType(value)) &&
    (isListed(meaning) ||
      frame.usesOf(local) < 2 ||
      ["number", "local", "param", "metadata"].includes(value.kind));
  if (!parameters.every((local, i) => fits(local, call.arguments[i] as Expression, meanings[i])))
    return undefined;
  if (!body.lets.every(({ local, value }) => fits(local, value, inner.read(value)))) return undefined;
  const own = new Scope(frame, scope.child().names, undefined);
  parameters.forEach((local, i) => own.bind(local, () => emit(call.arguments[i] as Expression, scope)));
  for (const { local, value } of body.lets) own.bind(local, (reader) => emit(value, reader));
  return `(${emit(body.value, own)})`;
}
