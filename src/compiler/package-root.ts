import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The folder of costc's own package.json, whether it runs from source or from the bundle. */
export const packageRoot: string = dirname(createRequire(import.meta.url).resolve("costc/package.json"));

/** The bundle's own folder. Source has none, since what lies in dist/ may have been built from other code. */
export const bundleRoot: string | undefined = import.meta.url.endsWith(".ts")
  ? undefined
  : join(packageRoot, "dist");
