import { defineConfig } from "@playwright/test";
import { installedBrowser } from "./scripts/browser.js";

// Even when headless, Chromium renders its address bar's pop-ups as web pages in every new window. That takes almost a
// second of CPU per test.
const ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled"];

// Chromium reads only the last --disable-features, so ours must repeat the entries that we need from Playwright's.
const PLAYWRIGHT_DEFAULTS = [
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "ThirdPartyStoragePartitioning",
];

// `npm test` leaves out the tests tagged @slow or @cluster, and `.ci/run` runs them. Every screen keeps an untagged
// test. Tag a test @slow if it repeats a covered screen with a rarer case, or is a long journey across several.
export default defineConfig({
  testDir: "e2e",
  workers: 2,
  // Tests are independent, so both workers stay busy until the end.
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  // Generous, because these only end a test that hangs. Nothing is asserted about speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: installedBrowser(),
      args: [`--disable-features=${[...ADDRESS_BAR, ...PLAYWRIGHT_DEFAULTS].join(",")}`],
    },
  },
});
