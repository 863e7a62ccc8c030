/** A number in bytes and nanoseconds, with the power of each. */
export interface Quantity {
  readonly value: number;
  readonly bytes: number;
  readonly time: number;
}

const size = (value: number): Quantity => ({ value, bytes: 1, time: 0 });
const duration = (value: number): Quantity => ({ value, bytes: 0, time: 1 });

export const UNITS: ReadonlyMap<string, Quantity> = new Map([
  ["B", size(1)],
  ["KB", size(1e3)],
  ["MB", size(1e6)],
  ["GB", size(1e9)],
  ["TB", size(1e12)],
  ["KiB", size(2 ** 10)],
  ["MiB", size(2 ** 20)],
  ["GiB", size(2 ** 30)],
  ["ns", duration(1)],
  ["us", duration(1e3)],
  ["ms", duration(1e6)],
  ["s", duration(1e9)],
]);

const DIGITS = String.raw`\d+(?:_\d+)*(?:\.\d+)?(?:[eE][+-]?\d+)?`;

/** Any word may stand for the first unit, so that `10mb` is reported as a wrong unit. */
export const QUANTITY = new RegExp(
  String.raw`${DIGITS}(?:[A-Za-z]\w*(?:[*/](?:${[...UNITS.keys()].join("|")})(?!\w))*)?`,
);

const PARTS = new RegExp(`^(${DIGITS})(.*)$`);

/** The meaning of a `QUANTITY` token, or the word in it that is no unit. */
export function readQuantity(text: string): Quantity | { readonly unknownUnit: string } {
  const [, digits = "", units = ""] = PARTS.exec(text) ?? [];
  let [value, bytes, time] = [Number(digits.replaceAll("_", "")), 0, 0];
  for (const [, operator, name = ""] of units.matchAll(/([*/]?)(\w+)/g)) {
    const unit = UNITS.get(name);
    if (!unit) return { unknownUnit: name };
    const power = operator === "/" ? -1 : 1;
    value = power < 0 ? value / unit.value : value * unit.value;
    bytes += power * unit.bytes;
    time += power * unit.time;
  }
  return { value, bytes, time };
}
