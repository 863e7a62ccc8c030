export const DIALECTS = ["duckdb", "postgres", "hive", "spark"] as const;

export type Dialect = (typeof DIALECTS)[number];

/** Spark SQL descends from HiveQL, and differs from it in little. */
export function isHiveLike(dialect: Dialect): boolean {
  return dialect === "hive" || dialect === "spark";
}

/** Where NULL sorts when ORDER BY does not say. */
export function nullsComeFirst(dialect: Dialect, descending: boolean): boolean {
  return dialect === "postgres" ? descending : isHiveLike(dialect) && !descending;
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
