import type { CompareOp } from "../algebra/generated/enums.js";
import { satisfies } from "../algebra/scalars/fold.js";
import { compareValues } from "../algebra/scalars/index.js";
import type { Histogram } from "../algebra/table.js";
import { makeValue, type Value } from "../algebra/value.js";
import { compareKeys } from "../lists/methods.js";
import type { CommonValue } from "./sizes.js";

/** How many characters, after a common prefix, place a string between two others. */
const TELLING_CHARACTERS = 6;

export function shareBelow(histogram: Histogram, value: Value): number {
  return cumulative(histogram.bounds, value, false);
}

export function shareAbove(histogram: Histogram, value: Value): number {
  return 1 - cumulative(histogram.bounds, value, true);
}

export function shareBetween(histogram: Histogram, low: Value, high: Value): number {
  return Math.max(0, cumulative(histogram.bounds, high, true) - cumulative(histogram.bounds, low, false));
}

/** How many bounds are less than `value`, or up to it. Those of text may ascend in a locale's order, so all are tested. */
export function boundsBefore({ bounds }: Histogram, value: Value, inclusive: boolean): number {
  const isBefore = (bound: Value): boolean => (compareValues(bound, value) ?? 1) < (inclusive ? 1 : 0);
  return value.number === undefined ? bounds.filter(isBefore).length : countWhile(bounds, isBefore);
}

/** The share of a table's rows that hold a common value which compares so with `value`. */
export function shareThat(common: readonly CommonValue[], op: CompareOp, value: Value): number {
  let total = 0;
  for (const each of common) {
    const sign = compareValues(each.value, value);
    if (sign !== undefined && satisfies(op, sign)) total += each.share;
  }
  return total;
}

/** For each common value, the share that it has among `others`, or 0. `5` is `5.00`. */
export function sharesAmong(
  common: readonly CommonValue[],
  others: readonly CommonValue[],
): readonly number[] {
  if (common.length === 0) return [];
  const shares = new Map<number | string, number>();
  for (const { value, share } of others) shares.set(value.number ?? value.text, share);
  return common.map(({ value }) => shares.get(value.number ?? value.text) ?? 0);
}

/** The share of values before `value`, or up to and with it. Values are taken as even within a bucket. */
function cumulative(bounds: readonly Value[], value: Value, inclusive: boolean): number {
  const first = bounds[0];
  if (!first) return 0;
  // A query may compare a date or a number with a quoted literal.
  const probe = value.kind === "string" ? makeValue(first.kind, value.text) : value;
  const passed = countWhile(bounds, (bound) => order(bound, probe) < (inclusive ? 1 : 0));
  const [low, high] = [bounds[passed - 1], bounds[passed]];
  if (!low) return 0;
  if (!high) return 1;
  return (passed - 1 + position(low, high, probe, inclusive)) / (bounds.length - 1);
}

function countWhile(bounds: readonly Value[], test: (bound: Value) => boolean): number {
  let [from, to] = [0, bounds.length];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (test(bounds[middle] as Value)) from = middle + 1;
    else to = middle;
  }
  return from;
}

function order(a: Value, b: Value): number {
  if (a.number === undefined || b.number === undefined) return compareKeys(a.text, b.text);
  return a.number < b.number ? -1 : a.number > b.number ? 1 : 0;
}

/** How far from `low` to `high` the cut at `value` lies, from 0 to 1. */
function position(low: Value, high: Value, value: Value, inclusive: boolean): number {
  let share: number;
  if (low.number === undefined || high.number === undefined || value.number === undefined) {
    share = textPosition(low.text, high.text, value.text);
  } else {
    // Whole values each own a unit of the line, so the cut falls halfway between two of them.
    const whole = low.kind === "integer" || low.kind === "date" || low.kind === "boolean";
    const halfway = inclusive ? Math.floor(value.number) + 0.5 : Math.ceil(value.number) - 0.5;
    share = ((whole ? halfway : value.number) - low.number) / (high.number - low.number);
  }
  return Number.isNaN(share) ? 0.5 : Math.min(1, Math.max(0, share));
}

/** Reads the strings as fractions, whose digits are the range of characters that the three use. */
function textPosition(low: string, high: string, value: string): number {
  let prefix = 0;
  while (prefix < low.length && low[prefix] === high[prefix]) prefix++;
  const codes = [low, high, value].map((text) =>
    Array.from(text.slice(prefix, prefix + TELLING_CHARACTERS), (character) => character.charCodeAt(0)),
  );
  const least = Math.min(...codes.flat());
  const radix = Math.max(...codes.flat()) - least + 1;
  const [from = 0, to = 0, at = 0] = codes.map((digits) =>
    digits.reduceRight((fraction, code) => (code - least + fraction) / radix, 0),
  );
  return (at - from) / (to - from);
}
