import { DEFAULT_DIALECT, registerFunctions } from "../runtime/algebra/scalars/systems.js";
import { CostcError } from "../runtime/errors.js";
import type { System } from "../sql/system.js";
import { Translator } from "../sql/translate/index.js";
import type { Backend, Server } from "./backend.js";
import { duckdb } from "./duckdb/index.js";
import { hive } from "./hive/index.js";
import { postgres } from "./postgres/index.js";
import { spark } from "./spark/index.js";

/** The one list of the systems. */
export const BACKENDS = { duckdb, postgres, hive, spark };

export type DialectName = keyof typeof BACKENDS;

export const DIALECTS = Object.keys(BACKENDS) as DialectName[];

for (const name of DIALECTS) registerFunctions(name, BACKENDS[name].dialect.functions);

/** The system that runs local data. Every other has translations to it and from it. */
export const EMBEDDED: DialectName = "duckdb";

export function systemNamed(name: string = DEFAULT_DIALECT, role: "dialect" | "target"): Backend {
  if (Object.hasOwn(BACKENDS, name)) return BACKENDS[name as DialectName];
  throw new CostcError(`unknown ${role} \`${name}\``, { help: `choose from ${DIALECTS.join(", ")}` });
}

/** The system whose server a URL names. No message repeats the URL: it might hold a password. */
export function serverAt(url: string): Server & { readonly dialect: DialectName } {
  const servers = DIALECTS.flatMap((dialect) => {
    const backend: Backend = BACKENDS[dialect];
    return (backend.servers ?? []).map((server) => ({ ...server, dialect }));
  });
  const found = servers.find(({ scheme }) => scheme.test(url.trim()));
  if (found) return found;
  const help = `write it as ${servers.map(({ example }) => example).join(" or ")}`;
  throw new CostcError("the engine's URL is not valid", { help });
}

export function translatorBetween(source: System, target: System): Translator | undefined {
  return source === target ? undefined : new Translator(source, target, BACKENDS[EMBEDDED]);
}
