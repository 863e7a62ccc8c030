import {
  type ColumnEntry,
  NULL_PARTITION,
  type PartitionEntry,
  type TableEntry,
} from "../../../catalog/file.js";
import { sparkColumn, sparkPartition, sparkTable } from "../../../catalog/import/spark.js";
import { placeInSpark } from "../../../catalog/import/table.js";
import { literalOf } from "../../../catalog/literal.js";
import { partsOf, type Placed, wholeName } from "../../../catalog/lookup.js";
import { named, select } from "../../../catalog/names.js";
import { pairsOf, partitionKey } from "../../../catalog/partitions.js";
import { statisticsKind } from "../../../catalog/types.js";
import { CostcError } from "../../../runtime/errors.js";
import { kindOfType } from "../../../runtime/algebra/types.js";
import { backticked as quote, escapedString as string } from "../../hive/lexis.js";
import { type AnalyzeRequest, isRefusal, type RunOptions } from "../../../engines/engine.js";
import { type Ask, estimate, measure, type Rows } from "./measure.js";
import type { Session } from "./session.js";

/** Each partition costs a round trip to the metastore. Past this many, a table's are not listed one by one. */
const MAX_PARTITIONS = 5000;

/** Spark's refusal of a command for a Delta or Iceberg table, or any other of its second kind of source. */
const NOT_FOR_V2 = /for v2 tables?|FOR_V2_TABLE|PARTITION_MANAGEMENT|not support partition management/i;

function asking(session: Session, { signal }: RunOptions): Ask {
  return async (sql) => {
    const { rows } = await session.query(sql, { signal });
    return rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
  };
}

/** The catalog and the database in which the session looks for a bare name. */
async function currentNamespace(ask: Ask): Promise<string[]> {
  const [catalog, namespace] = (await ask("SHOW CURRENT NAMESPACE"))[0] ?? [];
  return [catalog ?? "", ...partsOf(namespace ?? "")];
}

function placeOf([catalog, ...namespace]: readonly string[]): Pick<TableEntry, "schema" | "database"> {
  return namespace.length > 0 ? placeInSpark(catalog, namespace.join(".")) : { schema: catalog };
}

export async function defaultSchemaOf(session: Session, options: RunOptions): Promise<string | undefined> {
  return placeOf(await currentNamespace(asking(session, options))).schema;
}

/** Reads tables and their statistics. Unless it is to compute nothing, it runs ANALYZE TABLE, which writes to the metastore. */
export async function analyze(session: Session, request: AnalyzeRequest): Promise<TableEntry[]> {
  const ask = asking(session, request);
  const current = await currentNamespace(ask);
  const names = new Map<string, { parts: readonly string[]; place: Placed }>();
  for (const parts of request.mentioned ?? (await chosen(ask, request.tables))) {
    const whole = [...current.slice(0, [current.length, 1][parts.length - 1] ?? 0), ...parts];
    // The metastore keeps names in lower case.
    const path = /^spark_catalog$/i.test(whole[0] ?? "") ? whole.map((part) => part.toLowerCase()) : whole;
    const place = { name: path.at(-1) ?? "", ...placeOf(path.slice(0, -1)) };
    names.set(wholeName(place).toLowerCase(), { parts, place });
  }

  const tables: TableEntry[] = [];
  for (const [done, { parts, place }] of [...names.values()].entries()) {
    request.onProgress?.({ table: place.name, done, total: names.size });
    try {
      tables.push({
        ...(await new TableAnalysis(ask, place.name, parts.map(quote).join("."), request).run()),
        ...place,
      });
    } catch (error) {
      // Only the queries that name it fail, and the binder says where.
      if (!request.mentioned || !isRefusal(error)) throw error;
      if (!/NOT_FOUND|not found/i.test(error.message))
        request.onWarning?.(`cannot read \`${wholeName(place)}\`: ${error.message}`);
    }
  }
  return tables;
}

/** The tables that `names` ask for, or all of the current database. */
async function chosen(ask: Ask, names: readonly string[] | undefined): Promise<string[][]> {
  const listed = async (namespace: readonly string[]): Promise<{ name: string }[]> => {
    const rows = await ask(
      `SHOW TABLES${namespace.length > 0 ? ` IN ${namespace.map(quote).join(".")}` : ""}`,
    );
    return rows
      .filter(([, , isTemporary]) => isTemporary !== "true")
      .map(([, name]) => ({ name: name ?? "" }));
  };
  if (!names) {
    const all = await listed([]);
    if (all.length > 0) return all.map(({ name }) => [name]);
    const help = "name a database in the URL: hive2://host:port/database";
    throw new CostcError("the database has no tables", { help });
  }
  const paths: string[][] = [];
  for (const parts of names.map(partsOf)) {
    const namespace = parts.slice(0, -1);
    const lacks = `${namespace.length > 0 ? `\`${namespace.join(".")}\`` : "the database"} has no table`;
    for (const { name } of select(await listed(namespace), parts.slice(-1), lacks))
      paths.push([...namespace, name]);
  }
  return paths;
}

class TableAnalysis {
  private readonly computes: AnalyzeRequest["computes"];
  /** Spark has refused to analyze it. */
  private isV2 = false;

  constructor(
    private readonly ask: Ask,
    private readonly name: string,
    /** Its name for statements, quoted. */
    private readonly relation: string,
    private readonly request: AnalyzeRequest,
  ) {
    this.computes = request.computes ?? "all";
  }

  async run(): Promise<TableEntry> {
    const { name, request } = this;
    const stored = sparkTable(name, await this.describe(""));
    const { columns, rows, partitionedBy = [] } = stored;
    const keys = partitionedBy.flatMap((key) => named(columns, key) ?? []);
    // Spark keeps no statistics for nested types or intervals.
    const measurable = select(columns, request.columns, `\`${name}\` has no column`).filter(
      ({ type }) => type === "blob" || (statisticsKind(type) ?? "interval") !== "interval",
    );
    if (stored.volatile) return this.view(stored, measurable);
    const partitions = await this.partitions(keys);
    if (request.partition) {
      const partitionCount = (await this.ask(`SHOW PARTITIONS ${this.relation}`)).length;
      const others = measurable.filter((column) => !keys.includes(column));
      return {
        name,
        partitionedBy,
        partitionCount,
        partitions: await this.within(partitions, keys, others),
        columns,
      };
    }

    const kept = this.computes !== "all" && rows !== undefined ? await this.columns(measurable) : [];
    const known = kept.filter(({ nulls }) => nulls !== undefined);
    const missing = measurable.filter((column) => !named(known, column.name));
    const isDue = missing.length > 0 || this.computes === "all" || rows === undefined;
    const computed =
      isDue && (await this.compute("", missing.length > 0 ? ` FOR COLUMNS ${list(missing)}` : ""));
    if (this.isV2) return this.scanned(stored, measurable);
    const measured = computed ? [...known, ...(await this.columns(missing))] : kept;
    return {
      ...(computed ? sparkTable(name, await this.describe("")) : stored),
      ...(partitions.length > 0 && { partitions }),
      columns: columns.map((column) => named(measured, column.name) ?? column),
    };
  }

  /** A view that cannot be read must not stop the analysis of the tables. */
  private async view(stored: TableEntry, columns: readonly ColumnEntry[]): Promise<TableEntry> {
    if (this.request.partition) return stored;
    try {
      if (this.computes !== "nothing") return await this.scanned(stored, columns);
      return { ...stored, ...(await estimate(this.ask, this.relation)) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.request.onWarning?.(`view \`${this.name}\` has no statistics: ${error.message}`);
      return stored;
    }
  }

  private async scanned(stored: TableEntry, wanted: readonly ColumnEntry[]): Promise<TableEntry> {
    const [found] = await measure(this.ask, this.relation, wanted);
    const columns = stored.columns.map((column) => ({
      ...column,
      ...named(found?.columns ?? [], column.name),
    }));
    return { ...stored, rows: found?.rows, columns };
  }

  /** The partitions with the statistics of these columns within each. */
  private async within(
    partitions: readonly PartitionEntry[],
    keys: readonly ColumnEntry[],
    columns: readonly ColumnEntry[],
  ): Promise<PartitionEntry[]> {
    const tests = pairsOf(this.request.partition).map(
      ([key, text]) => `${quote(key)} ${NULL_PARTITION.test(text) ? "IS NULL" : `= ${string(text)}`}`,
    );
    const source = `${this.relation} WHERE ${["true", ...tests].join(" AND ")}`;
    const found = new Map(
      (await measure(this.ask, source, columns, keys)).map((each) => [partitionKey(each.values), each]),
    );
    return partitions.map((partition) => ({ ...partition, ...found.get(partitionKey(partition.values)) }));
  }

  private async columns(columns: readonly ColumnEntry[]): Promise<ColumnEntry[]> {
    const read: ColumnEntry[] = [];
    for (const column of columns) {
      const described = await this.unlessV2(this.describe(quote(column.name)));
      if (described) read.push({ ...sparkColumn(described), ...column });
    }
    return read;
  }

  private async partitions(keys: readonly ColumnEntry[]): Promise<PartitionEntry[]> {
    const given = pairsOf(this.request.partition);
    select(keys, Object.keys(this.request.partition ?? {}), `\`${this.name}\` has no partition column`);
    if (keys.length === 0) return [];
    const only = given.length > 0 ? partitionClause(given) : "";
    const showing = this.ask(`SHOW PARTITIONS ${this.relation} ${only}`);
    const paths = ((await (only ? showing : this.unlessV2(showing))) ?? []).map(([path]) => path ?? "");
    if (only && paths.length === 0) throw new CostcError(`\`${this.name}\` has no ${only}`);
    if (!this.request.partition && paths.length > MAX_PARTITIONS) return [];

    const read = async (): Promise<PartitionEntry[]> => {
      const partitions: PartitionEntry[] = [];
      for (const path of paths) partitions.push(await this.partition(keys, path));
      return partitions;
    };
    const kept = this.computes !== "all" || paths.length === 0 ? await this.unlessV2(read()) : undefined;
    if (kept?.every(({ rows }) => rows !== undefined)) return kept;
    // Keys without values stand for every partition, in one scan. Spark takes values for leading keys only.
    const leading = keys.slice(0, given.length).every((key) => given.some(([name]) => named([key], name)));
    return (await this.compute(only && leading ? only : `PARTITION (${list(keys)})`)) ? read() : (kept ?? []);
  }

  /** `path` is as SHOW PARTITIONS prints it: `year=2020/city=a%2Fb`. */
  private async partition(keys: readonly ColumnEntry[], path: string): Promise<PartitionEntry> {
    const texts = path.split("/").map((part) => decodeURIComponent(part.slice(part.indexOf("=") + 1)));
    const pairs = keys.map((key, i) => ({ key, text: texts[i] ?? "" }));
    const described = await this.describe(partitionClause(pairs.map(({ key, text }) => [key.name, text])));
    const values = pairs.map(({ key, text }) =>
      NULL_PARTITION.test(text) ? null : literalOf(kindOfType(key.type), text),
    );
    return { values, ...sparkPartition(described) };
  }

  private describe(part: string): Promise<Rows> {
    return this.ask(`DESCRIBE TABLE EXTENDED ${this.relation} ${part}`);
  }

  /** Whether the statistics were computed. */
  private async compute(partition: string, columns = ""): Promise<boolean> {
    if (this.computes === "nothing" || this.isV2) return false;
    const analyzing = this.ask(`ANALYZE TABLE ${this.relation} ${partition} COMPUTE STATISTICS${columns}`);
    this.isV2 = !(await this.unlessV2(analyzing));
    return !this.isV2;
  }

  private unlessV2<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => {
      if (isRefusal(error) && NOT_FOR_V2.test(error.message)) return undefined;
      throw error;
    });
  }
}

function list(columns: readonly ColumnEntry[]): string {
  return columns.map(({ name }) => quote(name)).join(", ");
}

function partitionClause(values: readonly (readonly [string, string])[]): string {
  return `PARTITION (${values.map(([key, value]) => `${quote(key)} = ${string(value)}`).join(", ")})`;
}
