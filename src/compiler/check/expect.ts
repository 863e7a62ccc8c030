import type * as syntax from "../../../grammar/syntax.js";
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { type Context, failed } from "./context.js";
import type { Scope } from "./scope.js";
import {
  aType,
  commonType,
  ERROR,
  fits,
  hasError,
  isOpaque,
  NEVER,
  NUMBER,
  presentOf,
  widen,
} from "./types.js";
import { suggestUnits } from "./units.js";

/** Checks an expression that must have this type. `what` is the subject of the error's sentence. */
export function expectType(
  scope: Scope,
  expression: syntax.Expression,
  type: Type,
  what: string,
): Expression {
  return coerce(scope.context, scope.infer(expression, type), type, what);
}

export function coerce(context: Context, found: Expression, type: Type, what: string): Expression {
  const value = adapt(found, type);
  if (fits(value.type, type)) return value;
  if (hasError(value.type) || hasError(type)) return failed(value.span);
  const message = `${what} must be ${aType(type)}, but this is ${aType(value.type)}`;
  return context.error(value.span, message, { help: suggestConversion(context, value, type) });
}

/** A bare `0` takes whatever dimension is wanted. */
export function adapt(value: Expression, wanted: Type | undefined): Expression {
  const type = wanted && presentOf(wanted);
  return type?.kind === "number" && isBareZero(value) ? { ...value, type } : value;
}

export function isBareZero(value: Expression): boolean {
  return value.kind === "number" && value.value === 0 && fits(value.type, NUMBER);
}

/** Gives the alternatives one type. `what` names them, in the plural. */
export function unify(
  context: Context,
  values: readonly Expression[],
  hint: Type | undefined,
  what: string,
): { readonly type: Type; readonly values: readonly Expression[] } {
  const lead = values.find((value) => !isBareZero(value) && presentOf(value.type).kind === "number");
  const adapted = values.map((value) => adapt(value, lead?.type ?? hint));
  let type = NEVER;
  for (const value of adapted) {
    const both = commonType(type, value.type);
    if (both) {
      type = both;
      continue;
    }
    // Blame whichever differs from what is wanted, or else the later.
    const odd = (hint && fits(value.type, hint) && adapted.find((other) => !fits(other.type, hint))) || value;
    const wanted = odd === value ? type : value.type;
    if (!hasError(wanted) && !hasError(odd.type)) {
      context.error(
        odd.span,
        `${what} must have one type, but this is ${aType(odd.type)} and another is ${aType(wanted)}`,
        {
          help: suggestConversion(context, odd, wanted),
        },
      );
    }
    return { type: ERROR, values: adapted };
  }
  return { type: widen(type), values: adapted };
}

/** How a value might be made into the type that is wanted. */
export function suggestConversion(
  context: Context,
  value: Expression,
  type: Type,
  near?: Expression,
): string | undefined {
  const [from, wanted, text] = [value.type, presentOf(type), context.textOf(value)];
  const short = text.length <= 40 ? text : "…";
  if (from.kind === "optional" && fits(from.value, type)) {
    return "it may be `none`: give a default with `??`, or unwrap it with `case` or `for`";
  }
  if (from.kind === "number" && wanted.kind === "number")
    return suggestUnits(context, value, from, wanted, near);
  if (wanted.kind === "list" && fits(from, wanted.element)) return `did you mean \`[${short}]\`?`;
  if (wanted.kind === "bool" && from.kind === "list") return `did you mean \`${short}.nonEmpty\`?`;
  if (wanted.kind === "bool" && from.kind === "optional") return `did you mean \`${short} != none\`?`;
  if (wanted.kind === "number" && from.kind === "rel") return `did you mean \`${short}.rows\`?`;
  if (wanted.kind === "number" && from.kind === "list") return `did you mean \`${short}.size\`?`;
  if (isOpaque(wanted, "Cost") && from.kind === "rel") return `did you mean \`${short}.cost\`?`;
  if (isOpaque(wanted, "Scalar") && isOpaque(from, "Column")) return `did you mean \`Ref(${short})\`?`;
  if (isOpaque(wanted, "Scalar") && isOpaque(from, "Value")) return `did you mean \`Literal(${short})\`?`;
  if (isOpaque(wanted, "Scalar") && from.kind === "list" && isOpaque(from.element, "Scalar")) {
    return `did you mean \`And(${short})\`?`;
  }
  if (isOpaque(wanted, "Value") && ["number", "string", "bool"].includes(from.kind)) {
    return `did you mean \`${from.kind}Value(${short})\`?`;
  }
  return undefined;
}
