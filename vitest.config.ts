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
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
