import { defineConfig } from "@playwright/test";
import { browserOptions, build } from "./tests/programs.js";

export default defineConfig({
  testDir: "tests",
  outputDir: `${build}/tests/page/results`,
  reporter: "dot",
  forbidOnly: true,
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1440, height: 900 }, launchOptions: browserOptions },
  projects: [
    { name: "served", use: { isOffline: false }, testIgnore: "offline.spec.js" },
    { name: "offline", use: { isOffline: true }, testIgnore: ["server.spec.js", "format.spec.js"] },
  ],
});
