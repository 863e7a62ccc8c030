import { EngineError, type RunOptions, type Settings, unlessRefused } from "../../../engines/engine.js";
import { refusedSetting, unknownSetting } from "../../../engines/settings.js";
import type { Session } from "./session.js";
import { EXCLUDED_RULES, target } from "../target.js";

/** How Spark's own server and Kyuubi are told to give all clients one session. */
const SHARING = [
  "spark.sql.hive.thriftServer.singleSession",
  "kyuubi.engine.single.spark.session",
  "spark.kyuubi.engine.single.spark.session",
];

const ALWAYS: Settings = {
  // Otherwise the server would fill in a `${variable}` in a table's name or a user's own SQL.
  "spark.sql.variable.substitute": "false",
  // With lazy results a statement is finished before it has computed a row, and its time would mean nothing.
  "spark.sql.thriftServer.incrementalCollect": "false",
  "kyuubi.operation.incremental.collect": "false",
  "kyuubi.engine.spark.operation.incremental.collect": "false",
};

function notSpark(label: string, isHive: boolean): EngineError {
  return new EngineError(
    "lost",
    `the server at ${label} is ${isHive ? "Apache Hive, " : ""}not Spark, and costc runs queries only on Spark`,
    "to plan for Hive, read its DESCRIBE FORMATTED with `costc import`, and write SQL with --format sql --target hive",
  );
}

/** Spark's optimizer cannot be turned off, so `written` is `pinned`. */
export function settingsFor({ mode = "optimized", settings }: RunOptions): Settings {
  return { ...(mode !== "optimized" && target.pinning), ...settings };
}

/** Changes settings in one session only, and puts the server's own values back when they are no longer wanted. */
export class SessionSettings {
  private readonly original = new Map<string, string>();
  private readonly current = new Map<string, string>();

  constructor(private readonly session: Session) {}

  /** Refuses a server that costc cannot serve, before anything is changed on it, and then sets the session up. */
  async prepare(label: string): Promise<void> {
    for (const key of SHARING) {
      const answer = await unlessRefused(this.session.query(`SET ${key}`));
      // Spark answers with a key and a value, and Hive with one line.
      if (answer?.columns.length !== 2) throw notSpark(label, answer?.columns.length === 1);
      if (!/^true$/i.test(String(answer.rows[0]?.[1]))) continue;
      throw new EngineError(
        "lost",
        "this server shares one session among its clients, so costc's settings would change their queries too",
        `use a server with ${key}=false`,
      );
    }
    for (const [key, value] of Object.entries(ALWAYS)) await this.session.execute(`SET ${key}=${value}`);
  }

  async use(wanted: Settings): Promise<void> {
    for (const key of Object.keys(wanted).filter((key) => !this.original.has(key))) {
      const value = await this.read(key);
      this.original.set(key, value);
      this.current.set(key, value);
    }
    for (const [key, original] of this.original) {
      // Rules that the server excludes stay excluded.
      const kept = key === EXCLUDED_RULES ? [original] : [];
      const value = key in wanted ? [...kept, wanted[key]].filter(Boolean).join(",") : original;
      if (this.current.get(key) === value) continue;
      await this.session.execute(value === "" ? `RESET ${key}` : `SET ${key}=${value}`);
      this.current.set(key, value);
    }
  }

  /** Spark takes any name in silence. It lists those that are documented, and has a value for most others. */
  async check(settings: Settings): Promise<void> {
    const known = (await this.session.query("SET -v")).rows.map(([key]) => String(key));
    for (const [key, value] of Object.entries(settings)) {
      if (!known.includes(key) && !(/^[\w.]+$/.test(key) && (await this.read(key))))
        throw unknownSetting("Spark", key, known);
      if (Object.hasOwn(ALWAYS, key)) throw refusedSetting(key, value, "costc needs it off");
      await unlessRefused(this.use({ [key]: value }), (cause) => {
        throw refusedSetting(key, value, cause);
      });
    }
  }

  private async read(key: string): Promise<string> {
    const value = String((await this.session.query(`SET ${key}`)).rows[0]?.[1] ?? "");
    return value === "<undefined>" ? "" : value;
  }
}
