import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/**/*.test.ts", "tests/**/*.test.ts"],
    setupFiles: ["tests/support/setup.ts"],
    // These only catch a hang. No test measures speed.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // More than two cores can run, since some tests spend their time waiting for Slurm.
    maxWorkers: 3,
  },
});
