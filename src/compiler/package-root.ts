import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of costc's own package.json, whether it runs from source or from the bundle. */
export const packageRoot: string = dirname(createRequire(import.meta.url).resolve("costc/package.json"));
