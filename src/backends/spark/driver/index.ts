import type { TableEntry } from "../../../catalog/file.js";
import type { Plan } from "../../../runtime/physical.js";
import { backticked as quote } from "../../hive/lexis.js";
import {
  type AnalyzeRequest,
  type ComparisonSql,
  type Engine,
  EngineError,
  type ProfileNode,
  type Result,
  type RunOptions,
  type Settings,
} from "../../../engines/engine.js";
import { parseAddress } from "./address.js";
import { analyze, defaultSchemaOf } from "./analyze.js";
import { checkJoins, type JoinCheck } from "./departures.js";
import { COUNTERPARTS, treeOf } from "./explain.js";
import { Link, PATIENCE_MS } from "./link.js";
import { Session } from "./session.js";
import { SessionSettings, settingsFor } from "./settings.js";

/** Connects to a Spark Thrift server, as COSTC_SPARK_USER with COSTC_SPARK_PASSWORD where they are set. */
export async function openSpark(url: string, patienceMs = PATIENCE_MS): Promise<Spark> {
  const address = parseAddress(url);
  const link = new Link(address, patienceMs);
  await link.connect();
  try {
    const session = await Session.open(link);
    const settings = new SessionSettings(session);
    await settings.prepare(address.label);
    if (address.database) await session.execute(`USE ${address.database.split(".").map(quote).join(".")}`);
    const version = String((await session.query("SELECT version()")).rows[0]?.[0]).split(" ")[0];
    return new Spark(`Spark ${version} at ${address.label}`, session, settings);
  } catch (error) {
    link.close();
    throw error;
  }
}

const comparison: ComparisonSql = {
  textType: "STRING",
  doubleType: "DOUBLE",
  // xxhash64 skips a NULL, which would let it change places with its neighbour.
  hash: (texts) =>
    `CAST(xxhash64(${texts.map((text) => `${text} IS NULL, ${text}`).join(", ")}) AS DECIMAL(28,0))`,
  // Spark drops a subquery's ORDER BY unless what reads it is nondeterministic, as this id is.
  position: "row_number() OVER (ORDER BY monotonically_increasing_id())",
};

/** It has no `profile`: the Thrift protocol carries no operator's rows or time. */
export class Spark implements Engine {
  readonly target = "spark";
  readonly comparison = comparison;
  readonly counterparts = COUNTERPARTS;

  constructor(
    readonly description: string,
    private readonly session: Session,
    private readonly settings: SessionSettings,
  ) {}

  async execute(sql: string, options: RunOptions = {}): Promise<void> {
    await this.time(sql, options);
  }

  async query(sql: string, options: RunOptions = {}): Promise<Result> {
    await this.settings.use(settingsFor(options));
    return this.session.query(bare(sql), options);
  }

  async time(sql: string, options: RunOptions = {}): Promise<number> {
    await this.settings.use(settingsFor(options));
    return this.session.execute(bare(sql), options);
  }

  async columns(sql: string, options: RunOptions = {}): Promise<Result["columns"]> {
    return (await this.query(`SELECT * FROM (\n${bare(sql)}\n) AS result LIMIT 0`, options)).columns;
  }

  async departures(sql: string, plan: Plan, options: RunOptions = {}): Promise<readonly string[]> {
    const checks = await this.checkJoins(sql, plan, options);
    return [...new Set(checks.flatMap(({ departure }) => departure ?? []))];
  }

  /** Each join of the plan, held against Spark's EXPLAIN. */
  async checkJoins(sql: string, plan: Pick<Plan, "query">, options: RunOptions = {}): Promise<JoinCheck[]> {
    // A reused exchange would hide the joins and tables below it.
    const settings = { "spark.sql.exchange.reuse": "false" };
    return checkJoins(plan.query.root, await this.explained(sql, { ...options, mode: "pinned", settings }));
  }

  /** With adaptive execution, this is the plan that a query starts with. */
  async explain(sql: string, options: RunOptions = {}): Promise<ProfileNode> {
    return treeOf(await this.explained(sql, options));
  }

  checkSettings(settings: Settings): Promise<void> {
    return this.settings.check(settings);
  }

  async analyze(request: AnalyzeRequest = {}): Promise<readonly TableEntry[]> {
    await this.settings.use({
      "spark.sql.statistics.histogram.enabled": "true",
      // Otherwise EXPLAIN COST has no row counts.
      "spark.sql.cbo.enabled": "true",
      // By default DESCRIBE cuts a struct's type short after 25 fields.
      "spark.sql.debug.maxToStringFields": "1000000",
    });
    return analyze(this.session, request);
  }

  async environment(_: unknown, options: RunOptions = {}): Promise<{ defaultSchema: string | undefined }> {
    return { defaultSchema: await defaultSchemaOf(this.session, options) };
  }

  close(): Promise<void> {
    return this.session.close();
  }

  private async explained(sql: string, options: RunOptions): Promise<string> {
    const text = String((await this.query(`EXPLAIN ${bare(sql)}`, options)).rows[0]?.[0]);
    // EXPLAIN succeeds on a query that Spark cannot plan, with the error as its text.
    if (text.includes("== Physical Plan ==")) return text;
    throw new EngineError("failed", `Spark: ${text.split("\n", 2).join(" ")}`);
  }
}

function bare(sql: string): string {
  return sql.trimEnd().replace(/;$/, "");
}
