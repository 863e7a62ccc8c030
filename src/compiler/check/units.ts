import type { Expression } from "../ir/expressions.js";
import { descendantsOf } from "../ir/tree.js";
import type { Context } from "./context.js";
import { fits, multiply, NUMBER, type NumberType, showType } from "./types.js";

/** The likeliest repair for a number of the wrong dimension. `near` is its neighbour in a sum or comparison. */
export function suggestUnits(
  context: Context,
  value: Expression,
  found: NumberType,
  wanted: NumberType,
  near?: Expression,
): string {
  const missing = multiply(wanted, found, -1);
  const text = context.textOf(value);
  if (value.kind === "number" && fits(found, NUMBER) && unitOf(wanted)) {
    return `give it a unit, as in \`${text}${unitOf(wanted)}\``;
  }
  if (value.kind === "number" && unitOf(wanted)) return `write it in a unit such as \`${unitOf(wanted)}\``;
  const [surplus, isShort] = [multiply(NUMBER, missing, -1), text.length <= 60];
  const factor = value.kind === "binary" && !["*", "/", "^"].includes(value.operator) ? `(${text})` : text;
  const isPlain = isShort && value.kind !== "if" && value.kind !== "case";
  const params = [
    ...descendantsOf(near ? [near] : []).flatMap((part) => (part.kind === "param" ? [part.param] : [])),
    ...(missing.time === 0 ? [] : context.names.all("value").filter((other) => other.kind === "param")),
  ];
  const price = params.find(({ type }) => type.kind === "number" && fits(type, missing));
  const other = otherEstimate(context, value, missing);
  if (other) return other;
  if (price && isPlain) return `did you mean \`${factor} * ${price.name}\`?`;
  if (fits(wanted, NUMBER) && unitOf(surplus) && isPlain) {
    const unit = `1${unitOf(surplus)}`;
    return `divide by a unit to get a Number, as in \`${factor} / ${unit}\``;
  }
  return missing.time < 0 || (missing.time === 0 && missing.bytes < 0)
    ? `it has a factor of ${showType(surplus)} too many`
    : `a factor of ${showType(missing)} is missing`;
}

/** `small.bytes` for `small.rows`, or the reverse. */
function otherEstimate(context: Context, value: Expression, missing: NumberType): string | undefined {
  for (const factor of factorsOf(value)) {
    if (factor.kind !== "metadata" || factor.type.kind !== "number") continue;
    const name = factor.metadata.name === "rows" ? "bytes" : factor.metadata.name === "bytes" ? "rows" : "";
    const other = context.names.find("metadata", name);
    if (other && fits(other.type, multiply(factor.type, missing))) {
      return `did you mean \`${context.textOf(factor.target)}.${name}\` in place of \`${context.textOf(factor)}\`?`;
    }
  }
  return undefined;
}

function factorsOf(value: Expression): Expression[] {
  if (value.kind !== "binary") return [value];
  if (value.operator === "*") return [...factorsOf(value.left), ...factorsOf(value.right)];
  return value.operator === "/" ? factorsOf(value.left) : [value];
}

function unitOf({ bytes, time }: NumberType): string | undefined {
  if (time === 0 && bytes === 1) return "B";
  if (time === 1 && bytes === 0) return "ns";
  return time === 1 && bytes === -1 ? "ns/B" : time === -1 && bytes === 1 ? "B/s" : undefined;
}
