import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^costc$/, replacement: here("src/index.ts") },
      { find: /^costc\/runtime$/, replacement: here("src/runtime/index.ts") },
      { find: /^costc\/std\/(.*)$/, replacement: here("generated/std/$1.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    // Loading the compiler and warming the planners up anew for each file would take longer than the tests.
    isolate: false,
    maxWorkers: "100%",
    unstubEnvs: true,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
