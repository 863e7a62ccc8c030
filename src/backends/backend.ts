import type { Engine, LocalData } from "../engines/engine.js";
import type { System } from "../sql/system.js";
import type { Configuration } from "./configuration.js";

/** A server that costc can connect to. Its driver is loaded when it is opened. */
export interface Server {
  /** The start of its URLs. */
  readonly scheme: RegExp;
  readonly example: string;
  /** It runs in costc's own process, and is loaded with local data. */
  readonly isEmbedded?: boolean;
  open(url: string, local: LocalData): Promise<Engine>;
  /** The schema in which it looks for a table that is named without one, where its URL says. */
  defaultSchema?(url: string): string;
}

/** Everything that is particular to one system. */
export interface Backend extends System {
  readonly configuration: Configuration;
  readonly servers?: readonly Server[];
}
