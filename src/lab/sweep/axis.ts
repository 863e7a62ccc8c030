import { CostcError } from "../../runtime/errors.js";
import type { ParamInfo, ParamValue } from "../../runtime/planner.js";
import { type Feedback, type LoadedVariant, withSettings } from "../variant.js";

/** A param and the values that it takes. */
export interface Axis {
  readonly param: ParamInfo;
  /** `listed` values have nothing between them. */
  readonly scale: "log" | "linear" | "listed";
  readonly values: readonly ParamValue[];
  /** Its value while the other param varies: the variant's own, or the nearest in range. */
  readonly rest: ParamValue;
}

const FORMS = "write `NEt=15ns/B..15000ns/B`, or list the values: `smoothing=Backoff,Log`";

/** Reads `param=low..high` or `param=a,b,c`. A range that spans a factor of 10 is stepped geometrically. */
export function parseAxis(text: string, { planner, variant }: LoadedVariant, steps: number): Axis {
  const wrong = (message: string, part: string, help: string | undefined): CostcError => {
    const place = { file: "<vary>", line: 1, column: text.lastIndexOf(part) + 1, length: part.length };
    return new CostcError(message, { place, source: text, help });
  };
  const [name = "", range = ""] = text.split(/=(.*)/s).map((part) => part.trim());
  const ends = range.split("..");
  const parts = (ends.length > 1 ? ends : range.split(",")).map((part) => part.trim());
  if (ends.length > 2 || parts.length < 2 || parts.includes(""))
    throw wrong("expected a param and its range", text, FORMS);

  const param = planner.model.params.find((candidate) => candidate.name === name);
  const valueOf = (part: string): ParamValue => {
    try {
      return planner.params(withSettings(variant, { [name]: part }))[name] ?? part;
    } catch (error) {
      throw error instanceof CostcError ? wrong(error.message, param ? part : name, error.help) : error;
    }
  };
  const values = parts.map(valueOf);
  if (!param) throw wrong(`the model has no param \`${name}\``, name, undefined);
  if (new Set(values).size < values.length) throw wrong("the values must differ", range, FORMS);
  const own = planner.params(variant)[name] ?? 0;
  if (ends.length === 1)
    return { param, scale: "listed", values, rest: values.includes(own) ? own : (values[0] ?? own) };
  if (param.type.kind !== "number")
    throw wrong(`\`${name}\` is not a number, so it has no range`, range, FORMS);

  const [low, high] = [Math.min(...values.map(Number)), Math.max(...values.map(Number))];
  const scale = low > 0 && high / low >= 10 ? "log" : "linear";
  const inner = Array.from({ length: steps - 2 }, (_, i) => between(scale, low, high, (i + 1) / (steps - 1)));
  return { param, scale, values: [low, ...inner, high], rest: Math.min(high, Math.max(low, Number(own))) };
}

export function between(scale: Axis["scale"], low: number, high: number, share: number): number {
  return scale === "log" ? low * (high / low) ** share : low + (high - low) * share;
}

export function warnOfUnread(axes: readonly Axis[], { onWarning }: Feedback): void {
  for (const { param } of axes)
    if (param.readBy.length === 0) onWarning?.(`${param.name} is read by no formula, so it changes nothing`);
}
