import config from "../../playwright.config.js";

export default {
  ...config,
  testDir: ".",
  testMatch: "*.shots.ts",
  outputDir: "../../test-results",
  use: { ...config.use, locale: "en-GB", timezoneId: "Europe/London" },
};
