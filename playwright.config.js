import { defineConfig } from "@playwright/test";
import { installedBrowser } from "./scripts/browser.js";

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Generous, because these only end a test that hangs. Nothing is asserted about speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: installedBrowser() },
  },
});
