/** Three significant digits, or a dash for what was not measured. */
export function figure(value: number | undefined): string {
  return value === undefined ? "–" : value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

export function printTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly string[])[],
): void {
  if (rows.length === 0) return;
  const widths = header.map((name, i) => Math.max(3, name.length, ...rows.map((row) => row[i]?.length ?? 0)));
  const line = (cells: readonly string[]): string =>
    `| ${widths.map((width, i) => cells[i]?.[i === 0 ? "padEnd" : "padStart"](width)).join(" | ")} |`;
  const rule = widths.map((width, i) => (i === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  console.log([`## ${title}`, "", line(header), line(rule), ...rows.map(line), ""].join("\n"));
}

/** The targets that this run could judge. */
export class Targets {
  private readonly rows: string[][] = [];

  atLeast(what: string, value: number | undefined, limit: number, unit: string): void {
    if (value !== undefined) this.add(what, `≥ ${limit}${unit}`, figure(value) + unit, value >= limit);
  }

  atMost(what: string, value: number | undefined, limit: number, unit: string): void {
    if (value !== undefined) this.add(what, `≤ ${limit}${unit}`, figure(value) + unit, value <= limit);
  }

  add(what: string, wanted: string, measured: string, met: boolean): void {
    this.rows.push([what, wanted, measured, met ? "met" : "MISSED"]);
  }

  print(): void {
    printTable("Targets", ["target", "wanted", "measured", "result"], this.rows);
  }
}
