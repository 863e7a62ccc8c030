import { makeValue, type Value } from "../value.js";

const MS_PER_DAY = 86_400_000;
const MONTHS = new Map([
  ["month", 1],
  ["quarter", 3],
  ["year", 12],
]);
const MILLISECONDS = new Map([
  ["second", 1000],
  ["minute", 60_000],
  ["hour", 3_600_000],
  ["day", MS_PER_DAY],
  ["week", 7 * MS_PER_DAY],
]);

/** A real date of the years 1000 to 9999, with or without a time in whole seconds. */
export function parseMoment(text: string): Date | undefined {
  const match = /^([1-9]\d{3})-(\d\d?)-(\d\d?)(?: ([01]\d|2[0-3]):([0-5]\d):([0-5]\d))?$/.exec(text);
  if (!match) return undefined;
  const part = (at: number): number => Number(match[at] ?? 0);
  const [month, day] = [part(2), part(3)];
  const moment = new Date(Date.UTC(part(1), month - 1, day, part(4), part(5), part(6)));
  return moment.getUTCMonth() === month - 1 && moment.getUTCDate() === day ? moment : undefined;
}

/** `undefined` outside the years that `parseMoment` reads, and for a date that would lose a time of day. */
export function momentValue(kind: "date" | "timestamp", moment: Date): Value | undefined {
  const year = moment.getUTCFullYear();
  if (!(year >= 1000 && year <= 9999)) return undefined;
  const number = moment.getTime() / MS_PER_DAY;
  const day = `${year}-${twoDigits(moment.getUTCMonth() + 1)}-${twoDigits(moment.getUTCDate())}`;
  const isMidnight = moment.getTime() % MS_PER_DAY === 0;
  if (kind === "date") return isMidnight ? { kind, text: day, number } : undefined;
  return isMidnight
    ? { kind, text: `${day} 00:00:00`, number }
    : makeValue(kind, `${day} ${moment.toISOString().slice(11, 19)}`);
}

function twoDigits(number: number): string {
  return number < 10 ? `0${number}` : String(number);
}

/** `start + sign * step`. A date plus days is a date, and anything plus an interval a timestamp. */
export function shift(start: Value, step: Value, sign: 1 | -1): Value | undefined {
  const moment = parseMoment(start.text);
  if (!moment) return undefined;
  if (step.kind === "integer" && start.kind === "date") {
    return momentValue("date", new Date(moment.getTime() + sign * Number(step.text) * MS_PER_DAY));
  }
  if (step.kind !== "interval") return undefined;
  const [amount, unit = ""] = step.text.split(" ");
  const count = sign * Number(amount);
  const months = MONTHS.get(unit);
  if (months === undefined) {
    return momentValue("timestamp", new Date(moment.getTime() + count * (MILLISECONDS.get(unit) ?? NaN)));
  }
  const day = moment.getUTCDate();
  moment.setUTCMonth(moment.getUTCMonth() + count * months);
  // January 31 plus a month is the last of February.
  if (moment.getUTCDate() !== day) moment.setUTCDate(0);
  return momentValue("timestamp", moment);
}
