// `cargo xtask bench browser` runs this. It is no part of the tests: it reports, and asserts no time.

import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config.ts";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "*.bench.ts",
  outputDir: "../test-results",
  timeout: 240_000,
  reporter: "list",
});
