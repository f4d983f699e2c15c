import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));
const WIDE = ["tests/wide/**/*.test.ts", "tests/**/*.slow.test.ts"];

export default defineConfig({
  resolve: {
    alias: {
      "retick/math": source("math/index.ts"),
      "retick/arena": source("systems/index.ts"),
      "retick/node": source("node.ts"),
      "retick/vite": source("vite.ts"),
      retick: source("index.ts"),
    },
  },
  test: {
    // A cache of the run's own, so that no test depends on an earlier run.
    globalSetup: "tests/support/cache.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // What is quick, and needs only Node and npm.
      { extends: true, test: { name: "core", include: ["tests/**/*.test.ts"], exclude: WIDE } },
      // What is slow or needs other programs, which .ci/run installs.
      { extends: true, test: { name: "wide", include: WIDE } },
    ],
  },
});
