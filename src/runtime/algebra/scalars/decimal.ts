/** An exact number: `units` / 10 ^ `scale`. */
export interface Decimal {
  readonly units: bigint;
  readonly scale: number;
}

export function parseDecimal(text: string): Decimal | undefined {
  const number = Number(text);
  if (Number.isSafeInteger(number) && String(number) === text) return { units: BigInt(number), scale: 0 };
  const [, sign, whole = "", fraction = ""] = /^([-+]?)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  if (whole + fraction === "") return undefined;
  return { units: BigInt(`${sign}${whole}${fraction}`), scale: fraction.length };
}

/** Its units at another scale; `undefined` if that would round it. */
export function unitsAt({ units, scale }: Decimal, wanted: number): bigint | undefined {
  if (wanted === scale) return units;
  if (wanted > scale) return units * 10n ** BigInt(wanted - scale);
  const divisor = 10n ** BigInt(scale - wanted);
  return units % divisor === 0n ? units / divisor : undefined;
}

export function add(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { units: (unitsAt(a, scale) as bigint) + (unitsAt(b, scale) as bigint), scale };
}

export function negate({ units, scale }: Decimal): Decimal {
  return { units: -units, scale };
}

export function multiply(a: Decimal, b: Decimal): Decimal {
  return { units: a.units * b.units, scale: a.scale + b.scale };
}

/** The digits of its units. */
export function digitsOf({ units }: Decimal): string {
  return String(units < 0n ? -units : units);
}

export function formatDecimal(decimal: Decimal): string {
  const { units, scale } = decimal;
  if (scale === 0) return String(units);
  const digits = digitsOf(decimal).padStart(scale + 1, "0");
  return `${units < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
