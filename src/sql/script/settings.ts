import type { Dialect } from "../dialect.js";

export interface Assignment {
  readonly key: string;
  readonly value: string;
}

const SET =
  /^(?:set|pragma)\s+(?:(?:session|local|global)\s+)?(`[^`]+`|[^\s=]+)(?:\s*=|\s+to\s|(?<=schema)\s)\s*([^]*)$/i;
const SET_CONFIG = /\bset_config\s*\(\s*'([^']+)'\s*,\s*'([^']*)'/i;

/** The setting that a statement assigns, however it spells that. */
export function assignmentIn(statement: string): Assignment | undefined {
  const [, key, value = ""] = SET.exec(statement) ?? SET_CONFIG.exec(statement) ?? [];
  return key === undefined ? undefined : { key: key.replace(/["`]/g, ""), value };
}

/** A script's own settings. They are immutable, so each query keeps those that held where it stands. */
export class Settings {
  constructor(
    /** By key in lower case: the value, and the statement that gave it. */
    private readonly all: ReadonlyMap<
      string,
      { readonly value: string; readonly statement: string }
    > = new Map(),
  ) {}

  with({ key, value }: Assignment, statement: string): Settings {
    return new Settings(
      new Map(this.all).set(key.toLowerCase(), { value: value.replaceAll("'", "").trim(), statement }),
    );
  }

  /** After a RESET, or the end of a transaction. */
  after(statement: string): Settings {
    const key = /^reset\s*(\S*)/i.exec(statement)?.[1]?.toLowerCase();
    const ends = /^(commit|end|rollback|abort)\b/i.test(statement);
    const isGone = (each: string, own: string): boolean =>
      (ends && isLocal(own)) || key === "" || key === "all" || key === each;
    return new Settings(new Map([...this.all].filter(([each, { statement }]) => !isGone(each, statement))));
  }

  /** A setting under which SQL means something else than costc takes it to. */
  foreignTo({ assumes }: Dialect): string | undefined {
    return [...this.all].find(
      ([key, { value }]) => (assumes.get(key) ?? value.toLowerCase()) !== value.toLowerCase(),
    )?.[0];
  }

  /** The statement that gives a setting a plan's value. What the script's own list excludes stays excluded. */
  setting(key: string, value: string): string {
    const listed = value.includes(",") && this.all.get(key.toLowerCase())?.value;
    return `SET ${key}=${listed ? value.replace(/^'?/, (quote) => `${quote}${listed},`) : value}`;
  }

  /** The statements that undo `setting`. */
  restoring(key: string): string[] {
    const own = this.all.get(key.toLowerCase())?.statement;
    return own === undefined ? [`RESET ${key}`] : isLocal(own) ? [`RESET ${key}`, own] : [own];
  }
}

function isLocal(statement: string): boolean {
  return /^set\s+local\b/i.test(statement);
}
